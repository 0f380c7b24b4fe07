import type { Clock } from '../../host';
import { Embedder } from '../../llm/embeddings';
import type { Failure, Postponed } from '../../llm/model';
import type { Session } from '../../llm/session';
import { noUsage } from '../../llm/usage';
import { shortList } from '../../messages/amounts';
import { inWords, message, type Message } from '../../messages/message';
import { logEntry } from '../../messages/report';
import type { BuildReport, KindCount, RoomReport, Tally } from '../../reports';
import type { Note } from '../../sources/note';
import { countsOf, distinct, sum } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { timestamp } from '../../util/timestamp';
import { combine, kindOfChange } from '../../wiki/commit/changes';
import type { Staged } from '../../wiki/commit/stage';
import type { LogContext } from '../../wiki/compose/log-entry';
import { isDefused } from '../../wiki/render/render';
import type { Room } from '../read/rooms';
import type { Snapshot } from '../read/snapshot';
import { withheldNotices } from '../read/withheld';
import type { Run } from '../run';
import type { Dropped } from '../verify/checks';
import type { Writing } from '../write/write-work';
import { collisionNotices, noticesAbout, rejectedNotices } from './notices';
import { countKinds, roomStatus } from './status';

const MASKED_SHOWN = 20;

/** What happened to a room that was built to its end. */
export interface RoomResult {
  room: string;
  failure?: Failure;
  dropped: Dropped[];
  /** Paths of the notes whose code was altered, so that it cannot run. */
  defused: string[];
  masked: string[];
}

/** What a step has to tell the user. */
export interface StepNotices {
  notices: Message[];
  /** Paths of the notes in which it masked credentials. */
  masked: string[];
}

export interface BuildSoFar extends StepNotices {
  snapshot: Snapshot;
  results: RoomResult[];
  rooms: RoomReport[];
  kinds: KindCount[];
  toReview?: BuildReport['toReview'];
  /** Why requests were put off. */
  postponed: Postponed['reason'][];
}

/** `writing` is of all pages with the room's notes. `copied` are notes that went to merged pages. */
export async function roomResult(
  room: string,
  writing: Writing[],
  copied: Note[],
  clock: Clock,
): Promise<RoomResult> {
  const notes = [...writing.flatMap((each) => each.notes), ...copied].filter(
    (note) => note.room === room,
  );
  const defused = await mapInSlices(new Set(notes), clock, (note) =>
    note.passages.some(isDefused) ? [note.path] : [],
  );
  return {
    room,
    failure: writing.find((each) => each.failure)?.failure,
    dropped: writing.flatMap((each) => (each.room === room ? each.dropped : [])),
    defused: defused.flat(),
    masked: notes.flatMap((note) => (note.hasCredentials ? note.path : [])),
  };
}

/** What a report needs to know of the wiki as a round of the build leaves it. */
export async function sumUp(
  snapshot: Snapshot,
  results: RoomResult[],
  run: Run,
  clock: Clock,
): Promise<Pick<BuildSoFar, 'snapshot' | 'results' | 'rooms' | 'kinds'>> {
  const byRoom = new Map(results.map((result) => [result.room, result]));
  const rooms = await mapInSlices(snapshot.rooms, clock, (room) =>
    roomReport(room, snapshot, byRoom.get(room.name), run),
  );
  return { snapshot, results, rooms, kinds: await countKinds(snapshot) };
}

function roomReport(
  room: Room,
  snapshot: Snapshot,
  result: RoomResult | undefined,
  { rebuild }: Run,
): RoomReport {
  const status = roomStatus(room, snapshot);
  const { dropped = [], defused = [] } = result ?? {};
  // A failure that a second attempt made good is of no concern.
  const failure = rebuild || status.state !== 'current' ? result?.failure : undefined;
  return {
    ...status,
    state: failure ? 'failed' : status.state,
    failure: failure && inWords({ kind: failure.kind, message: failure.message }),
    dropped: Object.fromEntries(countsOf(dropped.map(({ reason }) => reason))),
    droppedStatements: dropped,
    defused,
  };
}

export function buildReport(
  staged: Staged,
  build: BuildSoFar,
  run: Run,
  session: Session | undefined,
  seconds: number,
): BuildReport {
  const { rooms, results, toReview } = build;
  const { withheld, skipped } = build.snapshot;
  const masked = distinct([build, ...results].flatMap((each) => each.masked)).sort();
  const changes = combine(staged.changes);
  const notices = [
    ...(toReview ? [message('review-waits', { count: toReview.length })] : []),
    ...build.notices,
    ...(toReview ? [] : rejectedNotices(build.snapshot)),
    ...withheldNotices(withheld),
    ...(masked.length > 0
      ? [message('credentials-masked', { paths: shortList(masked, MASKED_SHOWN) })]
      : []),
    ...noticesAbout(staged.wiki),
    ...[...staged.conflicts].map((path) => message('edited-during-build', { path })),
    ...collisionNotices(changes),
  ];
  return {
    outcome: outcomeOf(build, run),
    model: session?.name,
    rooms,
    total: totalOf(rooms),
    changes: changes.map((change) => ({ path: change.path, kind: kindOfChange(change) })),
    ...(toReview && { toReview }),
    usage: session?.usage() ?? noUsage(),
    cost: session?.cost(),
    seconds,
    skipped: inWords(skipped),
    withheld,
    masked,
    kinds: build.kinds,
    notices: distinct(inWords(notices)),
    index: staged.wiki.index?.path,
  };
}

/** The log's entry for a build, unless it did nothing. */
export function entryFor(
  report: BuildReport,
  results: RoomResult[],
  { pages, language }: LogContext,
  clock: Clock,
): string | undefined {
  if (report.changes.length + report.usage.total.requests === 0) return undefined;
  const failures = new Map(results.map(({ room, failure }) => [room, failure]));
  const failed = report.rooms.flatMap(({ room, failure }) =>
    failure ? { room, failure: failures.get(room) } : [],
  );
  return logEntry(report, { time: timestamp(clock), pages, failed, language });
}

function outcomeOf({ rooms, postponed }: BuildSoFar, run: Run): BuildReport['outcome'] {
  if (run.signal?.aborted && postponed.length > 0) return 'cancelled';
  if (postponed.includes('batch-job')) return 'waiting';
  if (postponed.includes('cap')) return 'capped';
  return rooms.some((room) => room.failure) ? 'fell-back' : 'done';
}

function totalOf(rooms: Tally[]): Tally {
  const dropped: Tally['dropped'] = {};
  for (const [reason, count] of rooms.flatMap((room) => Object.entries(room.dropped))) {
    dropped[reason] = (dropped[reason] ?? 0) + count;
  }
  return {
    passages: {
      woven: sum(rooms, (room) => room.passages.woven),
      verbatim: sum(rooms, (room) => room.passages.verbatim),
      merged: sum(rooms, (room) => room.passages.merged),
    },
    dropped,
    defused: rooms.flatMap((room) => room.defused),
  };
}

export interface BuiltRooms {
  /** A room has none if any of its work was put off. */
  results: RoomResult[];
  postponed: Postponed['reason'][];
  notices?: Message[];
}

/** The report, with the embedder's requests and cost in its totals. */
export function withEmbeddings(report: BuildReport, embedder: Embedder | undefined): BuildReport {
  if (!embedder?.used.requests) return report;
  const { total } = report.usage;
  const { requests, inputTokens } = embedder.used;
  return {
    ...report,
    usage: {
      ...report.usage,
      total: {
        ...total,
        requests: total.requests + requests,
        inputTokens: total.inputTokens + inputTokens,
      },
    },
    cost: report.model === undefined ? embedder.cost : addCost(report.cost, embedder.cost),
  };
}

/** An unknown cost stays unknown, but an unknown addition is left out. */
export function addCost(cost: number | undefined, more = 0): number | undefined {
  return cost === undefined ? undefined : cost + more;
}
