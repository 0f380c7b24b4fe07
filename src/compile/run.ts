import type { Activity, JobProgress } from '../llm/model';
import type { Credentials } from '../llm/providers';
import type { Choice, Withheld } from '../reports';
import type { Settings } from '../settings';

/** What a host asks of one build or preview. */
export interface Run extends Credentials {
  settings: Settings;
  /** Limits this run, and removes nothing. `sources` takes the place of the saved source folders. */
  scope?: { sources?: string[]; exclude?: string[]; rooms?: string[] };
  /** Plans and writes the rooms in scope afresh, bypassing the cache. */
  rebuild?: boolean;
  /** Changes to the pages' shape, made in this order before anything is planned. */
  choices?: Choice[];
  /** Asks again for what the model failed to write within the last day. */
  retry?: boolean;
  /** Leaves a change of grouping to a build whose cost the user sees first. */
  keepsGrouping?: boolean;
  /** Allows removing the text of very many vanished notes, or of notes in the wiki folder. */
  confirmRemoval?: boolean;
  /** Confirms notes that were kept out until they moved: all, or those at or under these paths. */
  confirmMoved?: true | string[];
  /** Takes in the notes that are withheld for these reasons, to show them. The gate still holds. */
  including?: Withheld['reason'][];
  /** Awaited before each request leaves. */
  onRequest?: () => Promise<void>;
  /** Returns once batch jobs are submitted. */
  noWait?: boolean;
  /** Stops cleanly after this many requests. */
  maxRequests?: number;
  /** Aborting cancels the build and its batch jobs. With the reason `'detach'`, jobs run on. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Progress {
  phase: 'reading' | 'building' | 'waiting' | 'linking';
  /** The rooms that have work to do. */
  rooms: { room: string; state: 'building' | 'done' }[];
  /** The share of the work that is done, from 0 to 1. */
  done: number;
  /** Requests sent, and output tokens received, those of unfinished replies included. */
  requests: number;
  tokens: number;
  activity?: Activity;
  secondsLeft?: number;
  job?: JobProgress;
}
