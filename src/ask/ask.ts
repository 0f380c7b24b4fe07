import { NoteGate } from '../compile/gate';
import { ASK_PROMPT, NOT_IN_NOTES } from '../compile/request/prompts';
import type { Run } from '../compile/run';
import { takeSnapshot } from '../compile/snapshot';
import { RoomWikiError } from '../errors';
import type { Host } from '../host';
import { Postponed } from '../llm/model';
import type { Gate } from '../llm/sender';
import { openSession } from '../llm/session';
import { inWords, message, type Message } from '../messages/message';
import { searchEntries } from '../search/entries';
import { queryOf, rankPassages } from '../search/query';
import { indexNotes } from '../search/search';
import { loadGlossary } from '../search/search-terms';
import { type Answer, DRAFT, draftOf, type Hit, markdownOf } from './answer';
import { askRequest, type FoundNote } from './ask-request';

export type { Answer, Hit };

export interface Asker {
  /** The five best notes. It needs no model. */
  search(question: string): Hit[];
  /** `earlier` is the conversation so far, oldest first. A provider's failure is an outcome. */
  ask(question: string, earlier?: Answer[], signal?: AbortSignal): Promise<Answer>;
}

type Result = Omit<Answer, 'question' | 'hits' | 'message'> & { message?: Message | string };

const HITS = 5;
/** The model sees more notes than the user does, since it reads faster. */
const NOTES_SENT = 12;
const EXCERPT_LENGTH = 500;
const ANSWER_TOKENS = 400;

/** Reads and indexes the notes as they are now. Open another once they have changed. */
export async function openAsker(host: Host, run: Run): Promise<Asker> {
  const snapshot = await takeSnapshot(host, run);
  const entries = await searchEntries(snapshot, host.clock);
  const { pass: gate } = new NoteGate(host, snapshot);
  const glossary = await loadGlossary(host.clock);
  const search = await indexNotes([...entries.values()], glossary, host.clock);

  /** The last question may follow up or change the subject, so it is searched both ways. */
  const find = (questions: string[], count: number): FoundNote[] => {
    const query = queryOf(questions);
    const alone = questions.length > 1 ? search(queryOf(questions.slice(-1)), count) : [];
    const notes = new Set(search(query, count).flatMap((note, i) => [note, alone[i] ?? note]));
    return [...notes]
      .slice(0, count)
      .map((note) => ({ note, passages: rankPassages(note, query, glossary) }));
  };
  const hitOf = ({ note, passages: [best] }: FoundNote): Hit => ({
    note: note.path,
    title: note.title,
    passage: excerpt(best?.text ?? ''),
    heading: best?.headings.at(-1),
    page: entries.get(note.path)?.page,
  });
  /** A cited note may have opted out since. Without its draft, an answer's notes are unknown. */
  const mayQuote = (answer: Answer) =>
    answer[DRAFT] ? notesOf(answer).every((path) => entries.has(path)) : answer.markdown === '';

  return {
    search: (question) => find([question], HITS).map(hitOf),
    async ask(question, earlier = [], signal = run.signal) {
      if (question.trim() === '') throw new RoomWikiError('usage', message('question-empty'));
      const found = find([...earlier.map((turn) => turn.question), question], NOTES_SENT);
      const quotable = earlier.filter(mayQuote);
      const result = await askModel(host, { ...run, signal, gate }, question, quotable, found);
      return inWords({ question, ...result, hits: found.slice(0, HITS).map(hitOf) });
    },
  };
}

async function askModel(
  host: Host,
  { settings, apiKey, signal, gate }: Run & { gate: Gate },
  question: string,
  earlier: Answer[],
  found: FoundNote[],
): Promise<Result> {
  if (!settings.model) return { outcome: 'no-model', markdown: '' };
  if (found.length === 0) return notInNotes();
  const session = await openSession(host, settings, { apiKey, signal, gate, direct: true });
  try {
    await session.prepare();
    const notes = found.slice(0, settings.batchSize);
    const { user, ids } = askRequest(question, earlier, notes, session.budget);
    if (ids.size === 0) return failed(message('question-too-long'));

    const sent = [...ids.values()].map(({ note }) => note.path);
    const reply = await session.ask({
      step: 'ask',
      system: ASK_PROMPT,
      user,
      expectedTokens: ANSWER_TOKENS,
      notes: [...new Set([...sent, ...earlier.flatMap(notesOf)])],
      priority: 0,
      usable: (text) => text.includes(NOT_IN_NOTES) || !!draftOf(text, ids, settings).draft,
    });
    if (!reply.ok) {
      const { failure } = reply;
      return failed(failure.kind === 'unusable' ? message('answer-unsourced') : failure.message);
    }

    const { draft, dropped } = draftOf(reply.text, ids, settings);
    if (!draft) return notInNotes();
    return {
      outcome: 'answered',
      markdown: markdownOf(draft),
      model: session.name,
      message: dropped > 0 ? message('answer-shortened', { dropped }) : undefined,
      [DRAFT]: draft,
    };
  } catch (error) {
    if (!(error instanceof Postponed)) throw error;
    if (error.reason === 'kept-out') return failed(message('question-kept-out'));
    const cancelled = error.reason === 'cancelled';
    return failed(message(cancelled ? 'question-cancelled' : 'question-over-cap'));
  } finally {
    await session.close();
  }
}

function notInNotes(): Result {
  return { outcome: 'not-in-notes', markdown: '', message: message('not-in-notes') };
}

function failed(why: Message | string): Result {
  return { outcome: 'failed', markdown: '', message: why };
}

function notesOf(answer: Answer): string[] {
  return answer[DRAFT]?.alsoUses.map(({ note }) => note.path) ?? [];
}

function excerpt(text: string): string {
  if (text.length <= EXCERPT_LENGTH) return text;
  return `${text.slice(0, EXCERPT_LENGTH).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
