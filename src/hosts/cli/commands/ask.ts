import { type Answer, asPlainText, RoomWikiError, withCitations } from '../../../index';
import { type CommandContext, EXIT, openConfigured } from './context';

export async function askCommand(context: CommandContext, words: string[]): Promise<number> {
  const { flags, io, terminal } = context;
  const questions = [words.join(' '), ...(flags.followUp ?? [])];
  if (questions.some((question) => question.trim() === '')) {
    throw new RoomWikiError('usage', 'The question is empty.');
  }
  const { wiki, scope, assertMaySend } = openConfigured(context);
  assertMaySend();

  terminal.status('Reading the notes…');
  const asker = await wiki.openAsker({ scope, confirmMoved: flags.yes || undefined });
  let answers: Answer[] = [];
  for (const question of questions) {
    terminal.status('Looking for the answer…');
    const answer = await asker.ask(question, {
      earlier: answers,
      today: flags.today,
      signal: io.signal,
    });
    if (io.signal.aborted) break;
    answers = [...answers, answer];

    const saving = flags.save && answer.outcome === 'answered';
    const saved = saving ? await wiki.saveAnswer(answer) : undefined;
    terminal.result({ ...answer, saved }, [
      ...(questions.length > 1 ? [`\n> ${question}\n`] : []),
      ...answerLines(answer),
      ...(flags.save ? ['', saved ? `Saved as ${saved}` : 'There is no answer to save.'] : []),
    ]);
    if (answer.outcome === 'failed') return EXIT.providerFailed;
  }
  io.signal.throwIfAborted();
  return EXIT.done;
}

function answerLines(answer: Answer): string[] {
  const { outcome, sources, message, hits } = answer;
  if (outcome === 'answered') {
    return [
      asPlainText(withCitations(answer, (number) => `[${number}]`)),
      '',
      ...sources.map(({ label, note }, i) => `[${i + 1}] ${label} · ${note}`),
      ...(message ? ['', message] : []),
    ];
  }
  return [
    message ?? (hits.length > 0 ? 'These notes come closest.' : 'No note matches the question.'),
    ...hits.flatMap(({ note, heading, passage, page }, i) => [
      '',
      `${i + 1}. ${note}${heading ? ` › ${heading}` : ''}`,
      ...passage.split('\n').map((line) => `   ${line}`),
      ...(page ? [`   Page: ${page}`] : []),
    ]),
  ];
}
