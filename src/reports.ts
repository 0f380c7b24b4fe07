import type { Failure, Step, Usage } from './llm/model';
import type { InWords } from './messages/message';
import type { Kind } from './sources/kinds';
import type { Skipped } from './sources/vault';
import type { DiffLine } from './text/diff';

/** The result of a build, and the CLI's `--json` output. Fields are only ever added. */
export interface BuildReport extends Pick<GroupingAdvice, 'suggestsSubjects'> {
  /** `fell-back`: the provider failed, and some notes are only in merged pages. */
  outcome: 'done' | 'fell-back' | 'cancelled' | 'capped' | 'waiting';
  /** Undefined when no model is set. */
  model?: string;
  rooms: RoomReport[];
  total: Tally;
  changes: ChangedPage[];
  /** The changes that wait for review, from this build or an earlier one. Unset if there are none. */
  toReview?: ChangedPage[];
  usage: Record<Step | 'total', Usage>;
  /** In US dollars, where the price is known. */
  cost?: number;
  seconds: number;
  skipped: InWords<Skipped>[];
  withheld: Withheld[];
  /** Paths of the notes in which this build masked credentials. */
  masked: string[];
  kinds: KindCount[];
  /** Whole sentences that the user should read. */
  notices: string[];
  /** The path of the index page. */
  index?: string;
}

export interface ChangedPage {
  path: string;
  kind: 'created' | 'updated' | 'removed';
}

/** A change that waits for review. */
export interface PageReview extends ChangedPage {
  /** Names the change as it is shown here. A later change to the page has another. */
  id: string;
  /** Paths of the notes of which the page gains or loses passages. */
  notes: string[];
  diff: DiffLine[];
}

/** Ids of changes that wait. Any other goes on waiting. */
export interface Decisions {
  accept?: string[];
  reject?: string[];
}

export interface ReviewReport {
  /** Paths of pages. */
  accepted: string[];
  rejected: string[];
  /** How many ids named no change that still waits. */
  outdated: number;
  /** How many changes still wait. */
  left: number;
  notices: string[];
}

/** How much there is of a kind that is read only if the wiki is told to. */
export interface KindCount {
  kind: Kind;
  /** Of files, or for `properties` of the notes that have some. */
  count: number;
  isRead: boolean;
}

export interface RoomReport extends RoomStatus, Tally {
  failure?: InWords<Pick<Failure, 'kind' | 'message'>>;
  /** The statements that `dropped` counts. */
  droppedStatements: { text: string; reason: string }[];
}

/** Notes that are not sent or copied for now. Their pages stay as they are. */
export interface Withheld {
  /** `moved`: they were kept out at the last build, under another path. */
  reason: 'unticked' | 'not-agreed' | 'moved';
  /** A note or a folder. */
  path: string;
  /** How many they are, and which rooms they are in. */
  notes: number;
  rooms: string[];
}

export interface WikiStatus {
  rooms: RoomStatus[];
  /** The changes that wait for review. Unset if there are none. */
  toReview?: ChangedPage[];
  withheld: Withheld[];
  /** The path of the index page. */
  index?: string;
}

export interface RoomStatus {
  room: string;
  /**
   * `changed`: the pages are behind the notes. `failed`: the provider failed in this build.
   * `review`: all that they lack waits for review.
   */
  state: 'current' | 'changed' | 'merged' | 'failed' | 'review';
  notes: number;
  /** Paths of its topic and merged pages. */
  pages: string[];
  passages: PassageCounts;
}

/** Where the passages stand: woven into topic pages, verbatim in their callouts, or merged. */
export interface PassageCounts {
  woven: number;
  verbatim: number;
  merged: number;
}

export interface Tally {
  passages: PassageCounts;
  /** Statements dropped in this build, by reason. */
  dropped: Record<string, number>;
  /** Paths of the notes whose code was altered in this build, so that it cannot run. */
  defused: string[];
}

/** What a build would do, and the CLI's `--dry-run --json` output. Nothing is sent or written. */
export interface Preview extends GroupingAdvice {
  model?: string;
  /** The host that notes would go to. */
  destination?: string;
  rooms: RoomPreview[];
  total: Estimate;
  /** Set if the build places new passages: the part of the total that buys its outline. */
  planning?: Pick<Estimate, 'requests' | 'cost'>;
  /** A sentence on each of the run's `choices`. */
  choices: string[];
  /** What the double check adds, or would add. If it is on, the other estimates include that. */
  doubleCheck?: Pick<Estimate, 'requests' | 'cost'> & { isOn: boolean; model: string };
  /** As given, or else as the wiki remembers it. */
  roomDepth: number;
  /** How many vanished notes need `confirmRemoval`. 0 if none do. */
  vanished: number;
  /** How many notes need it because the wiki folder now holds them. */
  inWikiFolder: number;
  withheld: Withheld[];
  skipped: InWords<Skipped>[];
  kinds: KindCount[];
  notices: string[];
  index?: string;
}

export interface GroupingAdvice {
  /** Set if a build would plan and write the pages anew, because they have the other grouping. */
  regroupsBy?: 'folders' | 'subjects';
  /** Set while no grouping has been chosen, if the notes are dated or link across rooms. */
  suggestsSubjects?: boolean;
}

export interface RoomPreview extends RoomStatus, Estimate {}

export interface Estimate {
  /** Notes that are new, edited, gone, or waiting for a model. */
  changedNotes: number;
  requests: number;
  inputTokens: number;
  /** Thinking included. */
  outputTokens: number;
  seconds: number;
  /** In US dollars, where the price is known. */
  cost?: number;
  /** The same through batch jobs, where the provider has them. */
  batchCost?: number;
}

/** The CLI's `outline --json` output: each passage under the page that answers for it. */
export interface Outline {
  pages: { path: string; title: string; passages: { note: string; text: string }[] }[];
}

/** A change that the owner makes to the pages' shape. Pages are named by title or by path. */
export type Choice =
  /** A new page for the passages that name the subject, or any of its other `words`. */
  | { subject: string; words?: string[]; room?: string }
  /** Splits off the sections with these headings as a new page. */
  | { page: string; sections: string[]; title: string }
  /** Moves them to another page. Without `sections`, merges the whole page into it. */
  | { page: string; sections?: string[]; into: string }
  /** Sets the page's own instruction. An empty one removes it. */
  | { page: string; instruction: string }
  /** Hands a page that the owner shaped back to the planner. */
  | { page: string; release: true };

/** A written page, as far as choices concern it. */
export interface PageShape {
  path: string;
  title: string;
  /** Unset if it spans rooms. */
  room?: string;
  sections: string[];
  instruction: string;
  /** The owner shaped it, so a rebuild keeps it. */
  isKept: boolean;
}

/** The pages that a build will write, once it has been planned. */
export interface ProposedOutline {
  rebuild: boolean;
  grouping: 'folders' | 'subjects';
  pages: ProposedPage[];
  /** What planning took in this call. */
  requests: number;
  cost?: number;
  notices: string[];
}

export interface ProposedPage {
  /** Names it in an edit. So does its title, where no other page has that. */
  name: string;
  title: string;
  /** Unset if it spans rooms. */
  room?: string;
  /** Paths of the notes that it gets passages from. */
  notes: string[];
  /** It is in the wiki and stays there, so it can only take in other pages. */
  exists: boolean;
  /** It holds what has no other page in its room, and so cannot be dropped. */
  isForOtherNotes: boolean;
}

/** A dropped page's passages go to their rooms' pages of other notes. */
export type OutlineEdit =
  { page: string; title: string } | { page: string; into: string } | { page: string; drop: true };

export interface UndoReport {
  restored: string[];
  /** Pages left as they are, because they were edited since. */
  kept: string[];
}
