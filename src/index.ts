// The core's one entry. Hosts import nothing else of it, and hosts/library.ts publishes a part.
import { type Answer, type Asker, type Asking, type Hit, openAsker } from './ask/ask';
import { saveAnswer } from './ask/save';
import { check, type CheckReport } from './check/check';
import { auditMeaning } from './check/meaning';
import { build } from './compile/build';
import { decide } from './compile/operations/decide';
import { kindOffers } from './compile/operations/offer-kinds';
import { outline } from './compile/operations/outline';
import { planOutline } from './compile/operations/plan-outline';
import {
  findIndex,
  pagesUsing,
  peekRemembered,
  proposeWikiFolder,
  sentRooms,
  shapeOf,
} from './compile/operations/queries';
import { activity, status } from './compile/operations/status';
import { removeWiki, undo, undoTrashesAll } from './compile/operations/undo';
import { discardOutline } from './compile/plan/saved-outline';
import { preview } from './compile/preview';
import { takeSnapshot } from './compile/read/snapshot';
import { showWaiting } from './compile/review/show';
import { readWaiting } from './compile/review/waiting';
import type { Run } from './compile/run';
import { pageShapes } from './compile/steer/choices';
import { editOutline } from './compile/steer/outline-edits';
import { steer } from './compile/steer/steer';
import type { Host } from './host';
import { listModels, lookUpPrice, testConnection } from './llm/connection';
import { findDestination } from './llm/destination';
import { hasPendingJobs } from './llm/jobs/record';
import type { Credentials } from './llm/providers';
import type {
  BuildReport,
  Choice,
  Decisions,
  Outline,
  OutlineEdit,
  PageReview,
  Preview,
  ReviewReport,
  UndoReport,
  WikiStatus,
} from './reports';
import { sharedPages } from './search/pages';
import { parseSettings, type Settings } from './settings';
import { ignoredByGit, readOnly } from './stored';

/** A setting that is left out has its default. */
export interface WikiSettings extends Partial<Settings>, Credentials {}

export type BuildOptions = Omit<Run, 'settings' | keyof Credentials>;
export type ScopeOptions = Pick<Run, 'scope' | 'including'>;

export type AskOptions = ScopeOptions & Asking;

export interface CheckOptions extends Pick<Run, 'scope' | 'signal'> {
  /** Also has the model compare each statement with its notes. Only then is anything sent. */
  doubleCheck?: boolean;
}

/** The wiki of one vault. Every call reads the notes as they are then. */
export interface RoomWiki {
  /** Brings the pages up to date. A provider's failure is an outcome, not an error. */
  build(options?: BuildOptions): Promise<BuildReport>;
  /** What that build would send and cost. It sends and writes nothing. */
  preview(options?: BuildOptions): Promise<Preview>;
  /** Where each room stands. */
  status(options?: ScopeOptions): Promise<WikiStatus>;
  /** Which page each passage has its home on, without a model. */
  outline(options?: ScopeOptions): Promise<Outline>;
  /** Compares the pages' text with the notes, without a model. */
  check(options?: CheckOptions): Promise<CheckReport>;
  /** The five notes that match best. It uses no model but the embedding model, if one is set. */
  search(query: string, options?: Omit<AskOptions, 'earlier'>): Promise<Hit[]>;
  ask(question: string, options?: AskOptions): Promise<Answer>;
  /** Writes an answer from `ask` as a page, and returns its path. */
  saveAnswer(answer: Answer): Promise<string>;
  /** With the setting `review`: the changes that wait, each with its diff. */
  toReview(): Promise<PageReview[]>;
  /** Writes the accepted changes. A rejected one is not asked for again. It sends nothing. */
  decide(
    decisions: Decisions,
    options?: Pick<Run, 'scope' | 'confirmRemoval'>,
  ): Promise<ReviewReport>;
  /** Restores the pages as they were before the last build. */
  undo(): Promise<UndoReport>;
}

/** Reads nothing yet. Throws a `RoomWikiError` if a setting is invalid or unknown. */
export function openWiki(bare: Host, { apiKey, headers, ...given }: WikiSettings = {}) {
  const host = { ...bare, store: ignoredByGit(bare.store) };
  const settings = parseSettings(given);
  const credentials = { apiKey, headers };
  const run = (options?: BuildOptions): Run => ({ ...options, settings, ...credentials });
  const asker = (options?: BuildOptions): Promise<Asker> => openAsker(host, run(options));

  const published: RoomWiki = {
    build: (options) => build(host, run(options)),
    preview: (options) => preview(host, run(options)),
    status: (options) => status(host, run(options)),
    outline: (options) => outline(host, run(options)),
    check: async ({ doubleCheck, ...options } = {}) =>
      check(
        host,
        settings,
        options.scope,
        doubleCheck ? await auditMeaning(host, run(options)) : [],
      ),
    search: async (query, options) => (await asker(options)).search(query, options),
    ask: async (question, options) => (await asker(options)).ask(question, options),
    saveAnswer: (answer) => saveAnswer(host, settings, answer),
    toReview: () => showWaiting(host, run()),
    decide: (decisions, options) => decide(host, run(options), decisions),
    undo: () => undo(host, settings),
  };
  return {
    ...published,
    /** Indexes the notes once, for several questions. */
    openAsker: asker,
    sharedPages: async (options?: ScopeOptions) =>
      sharedPages(await takeSnapshot(host, run(options)), host.clock),
    planOutline: (options?: BuildOptions) => planOutline(host, run(options)),
    editOutline: (edits: OutlineEdit[], { dryRun = false } = {}) =>
      editOutline(dryRun ? readOnly(host.store) : host.store, edits),
    discardOutline: () => discardOutline(host.store),
    pageShapes: async () => pageShapes(await takeSnapshot(host, run()), host.clock),
    /** Throws if a build would refuse them. */
    tryChoices: async (choices: Choice[]) =>
      void (await steer(await takeSnapshot(host, run()), choices, host.clock)),
    shape: () => shapeOf(host, run()),
    peekRemembered: () => peekRemembered(host, settings),
    undoTrashesAll: () => undoTrashesAll(host),
    remove: () => removeWiki(host, settings),
    offerKinds: ({ measure = false } = {}) => kindOffers(host, settings, measure),
    activity: (options?: ScopeOptions) => activity(host, run(options)),
    sentRooms: () => sentRooms(host, settings),
    findIndex: () => findIndex(host, settings),
    pagesUsing: (note: string) => pagesUsing(host, settings, note),
    proposeFolder: () => proposeWikiFolder(host, settings),
    /** It reads no note, and so counts a change that has lapsed since the last build. */
    countToReview: async () => (await readWaiting(host.store)).length,
    hasPendingJobs: () => hasPendingJobs(host.store),
    findDestination: (signal?: AbortSignal) => findDestination(host, settings, credentials, signal),
    listModels: (signal: AbortSignal) => listModels(host, settings, credentials, signal),
    lookUpPrice: (signal?: AbortSignal) => lookUpPrice(host, settings, credentials, signal),
    testConnection: (signal: AbortSignal) => testConnection(host, settings, credentials, signal),
  };
}

/** A `RoomWiki`, with the calls that only our own hosts use. */
export type HostWiki = ReturnType<typeof openWiki>;

// What goes in and comes out.
export type { Answer, Asker, CheckReport, Hit, Settings };
export type { Progress } from './compile/run';
export { EncodingError, type ErrorCode, messageOf, RoomWikiError } from './errors';
export type * from './host';
export { STORE_FOLDER } from './host';
export type * from './reports';

// For editing the settings.
export type { ModelChoice } from './llm/model-list';
export { costsOf } from './llm/prices';
export {
  endpointOf,
  keyWarning,
  parseHeaders,
  PROVIDER_IDS,
  PROVIDERS,
  withoutLogin,
} from './llm/providers';
export { namedDestination } from './llm/destination';
export { costOfKind, type KindOffer } from './compile/operations/offer-kinds';
export { type Kind, kindOf, KINDS } from './sources/kinds';
export { readSettings, type Remembered, REMEMBERED_DEFAULTS, settingsSchema } from './settings';
export { pathMatcher, sourceMatcher } from './sources/globs';
export { roomOfFolder } from './sources/read';

// For showing results and pages.
export { asPlainText, withCitations } from './ask/answer';
export {
  dollars,
  duration,
  formatNumber,
  parseDollars,
  percent,
  plural,
  shortList,
} from './messages/amounts';
export {
  inWords,
  type Message,
  message,
  type PlainCode,
  say,
  setUserLanguage,
  userLanguage,
} from './messages/message';
export { withheldNotices } from './compile/read/withheld';
export {
  doubleCheckLine,
  droppedLines,
  failureLines,
  reviewLines,
  summarize,
  unreadLine,
} from './messages/report';
export { trafficInWords } from './messages/traffic';
export { type DiffLine, diffLines, type DiffText } from './text/diff';
export { kindOfChange } from './wiki/commit/changes';
export { roomName } from './wiki/names';
export { type Citation, displayOf } from './wiki/page/display';
export { withoutState } from './wiki/page/state-line';

// Helpers that hosts share with the core.
export { maskCredentials } from './text/credentials';
export { ignoredByGit, readOnly } from './stored';
export { hash } from './util/hash';
export { jsonWithEscapes, parseJson } from './util/json';
export { sum } from './util/lists';
export { oneAtATime } from './util/scheduler';
export { clip, compareText, folderOf, foldersAbove, isBinary, withoutBom } from './util/strings';
