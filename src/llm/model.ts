import type { Host } from '../host';
import { inWords, message, type Message } from '../messages/message';

/** All that the pipeline knows of a language model. */
export interface Model {
  readonly name: string;
  /** How many tokens of input, by `estimateTokens`, one request may hold. Fixed by `prepare`. */
  readonly budget: number;
  /** Await it before reading `budget`. It may ask the server, once, and never rejects. */
  prepare(): Promise<void>;
  /**
   * Gets a reply from the cache or the provider, after any retries and continuations. A provider's
   * failure is a value. It rejects only with `Postponed`, or when the store cannot be written.
   */
  ask(request: Request): Promise<Reply>;
  /**
   * What the first release's batch jobs got for any of these notes. It throws `Postponed` while such
   * a job is pending.
   */
  firstReleaseReplies?(notes: ReadonlySet<string>): FirstReleaseReply[];
}

export interface FirstReleaseReply {
  /** Paths of the notes that its request carried, in their order there. */
  notes: string[];
  text: string;
}

export type StoreAndClock = Pick<Host, 'store' | 'clock'>;

export const STEPS = ['picture', 'plan', 'write', 'check', 'ask'] as const;
export type Step = (typeof STEPS)[number];

export interface Request {
  step: Step;
  /** Fixed instructions. They go first, so that providers' prompt caches hit. */
  system: string;
  user: string;
  /** Shown with `user`. Such a request never goes into a batch job. */
  picture?: RequestPicture;
  /** A strict JSON Schema. With one, the reply's text is bare JSON. */
  schema?: Record<string, unknown>;
  /** The likely length of the reply, in tokens. */
  expectedTokens: number;
  /** Paths of the notes whose text it carries. */
  notes: string[];
  /** Paths of other notes that it carries something of, such as a page's title or summary. */
  derivedFrom?: string[];
  /** Of the waiting requests, the highest goes first. */
  priority: number;
  /** A reply that fails this is an `unusable` failure, and is not cached. */
  usable(text: string): boolean | Promise<boolean>;
  /** What was wrong with the last reply that failed it, for the user. */
  whyUnusable?(): Message | undefined;
}

export interface RequestPicture {
  /** Stands for the picture in the cache's key. */
  hash: string;
  mediaType: string;
  base64: string;
}

/** What a typical picture counts as. Providers scale large ones down. */
export const PICTURE_TOKENS = 1500;

/** Paths of all the notes that a request carries anything of. */
export function notesIn({ notes, derivedFrom = [] }: Request): string[] {
  return [...notes, ...derivedFrom];
}

export type Reply = { ok: true; text: string } | { ok: false; failure: Failure };

export interface Failure {
  kind:
    | 'key'
    | 'credit'
    | 'model'
    | 'unreachable'
    | 'server'
    | 'rate-limit'
    | 'rejected'
    | 'timeout'
    | 'overflow'
    | 'cut'
    | 'empty'
    | 'refusal'
    | 'unusable';
  /** One sentence for the user. It never holds a key. */
  message: Message | string;
  /** Whether a smaller request might succeed. Never true once the provider is given up on. */
  halve: boolean;
}

/** There is no reply in this run, through no fault of the provider. Running again resumes. */
export class Postponed extends Error {
  constructor(readonly reason: 'cancelled' | 'cap' | 'batch-job' | 'dry-run' | 'kept-out') {
    super(inWords(message('postponed', { reason })));
  }
}

/** For `catch`: returns a postponement, and throws anything else again. */
export function asPostponed(error: unknown): Postponed {
  if (error instanceof Postponed) return error;
  throw error;
}

export const ZERO_USAGE = {
  /** Calls made to the provider, retries and continuations included. */
  requests: 0,
  retries: 0,
  continuations: 0,
  /** Requests answered from our own cache, at no cost. */
  cacheHits: 0,
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  reasoningTokens: 0,
  /** Output that was paid for and could not be used. */
  discardedTokens: 0,
  /** Summed over requests, so parallel ones count in full. */
  seconds: 0,
};
export type Usage = typeof ZERO_USAGE;

export interface JobProgress {
  state: 'submitted' | 'in-progress' | 'completed';
  done: number;
  total: number;
}

/** What the requests to the model are doing. */
export interface Activity {
  state: 'waiting' | 'receiving' | 'retrying' | 'rate-limited';
  /** By the host's clock: the last sign of life, or, if it lies ahead, the end of a pause. */
  time: number;
}
