import * as z from 'zod/mini';
import { NoteGate } from '../compile/gate';
import type { Run } from '../compile/run';
import { takeSnapshot } from '../compile/read/snapshot';
import { RoomWikiError } from '../errors';
import type { Clock, Host } from '../host';
import { Embedder } from '../llm/embeddings';
import { ProviderError } from '../llm/faults';
import { asPostponed, type Model, Postponed } from '../llm/model';
import { openSession } from '../llm/session';
import { sentences } from '../messages/amounts';
import { inWords, message, type Message } from '../messages/message';
import type { Withheld } from '../reports';
import { readLibrary } from '../search/entries';
import { questionReader } from '../search/lookup';
import { searchByMeaning } from '../search/meaning';
import { type Nearness, retrieve, type Retrieved } from '../search/retrieve';
import { indexNotes } from '../search/search';
import type { Settings } from '../settings';
import { groupBy } from '../util/lists';
import { today } from '../util/timestamp';
import { byPassage, pathsOf } from '../wiki/render/draft';
import { type Answer, DRAFT, draftOf, type Hit, renderAnswer } from './answer';
import { askRequest } from './ask-request';
import { ASK_PROMPT, NOT_IN_NOTES } from './prompts';
import { rewriteQuestion } from './rewrite';

export type { Answer, Hit };

export interface Asker {
  /** What it leaves out by the user's choices. */
  withheld: Withheld[];
  /** The best notes: five, or `limit`. It needs no model. */
  search(question: string, options?: Omit<Asking, 'earlier'> & { limit?: number }): Promise<Hit[]>;
  /** A provider's failure is an outcome. */
  ask(question: string, options?: Asking): Promise<Answer>;
}

export interface Asking {
  /** The conversation so far, oldest first. */
  earlier?: Answer[];
  /** The day that "last month" counts from, as YYYY-MM-DD. */
  today?: string;
  signal?: AbortSignal;
}

type Result = Pick<Answer, 'outcome' | 'model' | 'dropped' | typeof DRAFT> & {
  message?: Message | string;
};

const HITS = 5;
/** In a vault of up to this many notes, a question's own words are enough to find them. */
const SMALL_VAULT = 25;
const EXCERPT_LENGTH = 500;
const ANSWER_TOKENS = 400;

/** Reads and indexes the notes as they are now. Open another once they have changed. */
export async function openAsker(host: Host, run: Run): Promise<Asker> {
  const { clock } = host;
  const snapshot = await takeSnapshot(host, run);
  const { pass: gate } = new NoteGate(host, snapshot);
  const library = await readLibrary(snapshot, clock);
  const { entries, subjects } = library;
  const search = await indexNotes([...entries.values()], clock);
  const readQuestions = await questionReader(
    library,
    snapshot.rooms.flatMap((room) => room.notes),
    clock,
  );

  const nearnessTo = searchByMeaning(host, snapshot, library);

  /** If the embedding model fails, words alone decide, and `why` tells the user. */
  async function meaningOf(
    text: string,
    signal?: AbortSignal,
  ): Promise<{ nearness?: Nearness; why?: Message }> {
    if (!run.settings.embeddingModel) return {};
    try {
      return {
        nearness: await nearnessTo(
          text,
          new Embedder(host, run.settings, { ...run, gate, signal }),
        ),
      };
    } catch (error) {
      if (error instanceof Postponed) return {};
      if (!(error instanceof ProviderError)) throw error;
      return { why: message('vectors-failed', { cause: error.fault.message }) };
    }
  }

  const hitsOf = ({ sources }: Retrieved, limit = HITS): Hit[] =>
    [...groupBy(sources, ({ note }) => note)].slice(0, limit).map(([note, [best]]) => ({
      note: note.path,
      title: note.title,
      passage: excerpt(best?.passage.text ?? ''),
      heading: best?.passage.headings.at(-1),
      page: entries.get(note.path)?.page,
    }));
  /** A cited note may have opted out since. Without its draft, an answer's notes are unknown. */
  const mayQuote = (answer: Answer) =>
    answer[DRAFT] ? notesOf(answer).every((path) => entries.has(path)) : answer.markdown === '';

  async function ask(question: string, options: Asking = {}): Promise<Answer> {
    if (question.trim() === '') throw new RoomWikiError('usage', message('question-empty'));
    const { settings, apiKey, headers } = run;
    const { earlier = [], signal = run.signal } = options;
    const today = dayToCountFrom(options, clock);
    const questions = [...earlier.map((turn) => turn.question), question];
    const lookup = readQuestions(questions, today);
    const { nearness, why } = await meaningOf(questions.slice(-2).join('\n'), signal);
    let found = retrieve(lookup, library, search, nearness);

    let result: Result = { outcome: 'no-model' };
    if (settings.model) {
      const model = await openSession(host, settings, {
        apiKey,
        headers,
        signal,
        gate,
        direct: true,
      });
      const answer = async () => {
        if (entries.size > SMALL_VAULT) {
          await model.prepare();
          const rewritten = await rewriteQuestion(lookup, questions, { subjects, today, model });
          found = retrieve(rewritten, library, search, nearness);
        }
        return answerFrom(
          found,
          { question, earlier: earlier.filter(mayQuote), today },
          model,
          settings,
        );
      };
      result = await answer()
        .catch(whyPostponed)
        .finally(() => model.close());
    }
    const draft = result[DRAFT];
    return inWords({
      question,
      ...result,
      message: sentences(result.message, why) || undefined,
      ...(draft ? renderAnswer(draft) : { markdown: '', sources: [] }),
      hits: hitsOf(found),
      follows: earlier.length > 0 ? questions.slice(0, -1) : undefined,
    });
  }

  return {
    ask,
    withheld: snapshot.withheld,
    async search(question, options = {}) {
      const lookup = readQuestions([question], dayToCountFrom(options, clock));
      const { nearness } = await meaningOf(question, options.signal);
      return hitsOf(retrieve(lookup, library, search, nearness), options.limit);
    },
  };
}

async function answerFrom(
  { sources, asked }: Retrieved,
  turn: { question: string; earlier: Answer[]; today: string },
  model: Model,
  settings: Settings,
): Promise<Result> {
  if (sources.length === 0) return { outcome: 'not-in-notes', message: message('not-in-notes') };
  await model.prepare();
  const { user, ids } = askRequest(turn, sources, {
    tokens: model.budget,
    notes: settings.batchSize,
  });
  if (ids.size === 0) return failed(message('question-too-long'));

  const reply = await model.ask({
    step: 'ask',
    system: ASK_PROMPT,
    user,
    expectedTokens: ANSWER_TOKENS,
    notes: pathsOf([...ids.values()]),
    derivedFrom: turn.earlier.flatMap(notesOf),
    priority: 0,
    usable: (text) => text.includes(NOT_IN_NOTES) || !!draftOf(text, ids, settings).draft,
  });
  if (!reply.ok) {
    const { failure } = reply;
    return failed(failure.kind === 'unusable' ? message('answer-unsourced') : failure.message);
  }

  const { draft, dropped } = draftOf(reply.text, ids, settings);
  const sent = byPassage([...ids.values()]);
  const matched = pathsOf(asked).length;
  const unread = pathsOf(asked.filter(({ passage }) => !sent.has(passage))).length;
  if (!draft) return { outcome: 'not-in-notes', message: message('not-in-notes') };
  return {
    outcome: 'answered',
    model: model.name,
    message: sentences(
      unread > 0 && message('answer-unread', { unread, matched }),
      dropped.length > 0 && message('answer-dropped', { count: dropped.length }),
    ),
    dropped: dropped.length > 0 ? dropped : undefined,
    [DRAFT]: draft,
  };
}

function dayToCountFrom({ today: given }: Asking, clock: Clock): string {
  if (given === undefined || z.iso.date().safeParse(given).success) return given ?? today(clock);
  throw new RoomWikiError('usage', message('not-a-day', { given }));
}

function whyPostponed(error: unknown): Result {
  const { reason } = asPostponed(error);
  if (reason === 'kept-out') return failed(message('question-kept-out'));
  return failed(message(reason === 'cancelled' ? 'question-cancelled' : 'question-over-cap'));
}

function failed(why: Message | string): Result {
  return { outcome: 'failed', message: why };
}

function notesOf(answer: Answer): string[] {
  return pathsOf(answer[DRAFT]?.alsoUses ?? []);
}

function excerpt(text: string): string {
  if (text.length <= EXCERPT_LENGTH) return text;
  return `${text.slice(0, EXCERPT_LENGTH).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
