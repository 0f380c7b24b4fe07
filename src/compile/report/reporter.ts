import type { Clock } from '../../host';
import type { Postponed } from '../../llm/model';
import type { Session } from '../../llm/session';
import { noUsage } from '../../llm/usage';
import { inWords } from '../../messages/message';
import type { BuildReport, RoomReport, RoomStatus } from '../../reports';
import type { Note } from '../../sources/note';
import { countsOf } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { combine } from '../../wiki/commit/changes';
import type { Publisher } from '../../wiki/commit/publisher';
import { isDefused } from '../../wiki/render/render';
import type { Run } from '../run';
import type { Room, Snapshot } from '../snapshot';
import type { Woven } from '../weave';
import { collisionNotices, noticesAbout, skippedNotice } from './notices';
import { roomStatus, totalOf } from './status';

/** How many of a room's dropped statements the report quotes. */
const MAX_QUOTED = 50;

/** Gathers what happens in one build, and makes its report. */
export class Reporter {
  /** Why requests of the latest round were put off. */
  readonly postponed = new Set<Postponed['reason']>();
  private readonly started: number;
  private rooms: RoomReport[] = [];
  private readonly notices = new Set<string>();
  /** The rooms that are through, with what they have to report. */
  private readonly results = new Map<string, Omit<RoomReport, keyof RoomStatus>>();

  constructor(
    private readonly clock: Clock,
    private readonly run: Run,
    private readonly session: Session | undefined,
    private readonly publisher: Publisher,
  ) {
    this.started = clock.now();
  }

  addNotices(notices: string[]): void {
    for (const notice of notices) this.notices.add(notice);
  }

  /** Records a room that is through. `copied` are the notes that went to its merged page. */
  async addRoom(room: Room, snapshot: Snapshot, woven: Woven, copied: Note[]): Promise<void> {
    const defused = await mapInSlices(new Set([...woven.notes, ...copied]), this.clock, (note) =>
      note.passages.some(isDefused) ? note.path : [],
    );
    // A failure that a second attempt made good is of no concern.
    const { failure } = woven;
    const matters = failure && (this.run.rebuild || roomStatus(room, snapshot).state !== 'current');
    this.results.set(room.name, {
      failure: matters ? inWords({ kind: failure.kind, message: failure.message }) : undefined,
      dropped: Object.fromEntries(countsOf(woven.dropped.map(({ reason }) => reason))),
      droppedStatements: woven.dropped.slice(0, MAX_QUOTED),
      defused: defused.flat(),
    });
  }

  hasRoom(room: Room): boolean {
    return this.results.has(room.name);
  }

  requests(): number {
    return this.usage().total.requests;
  }

  /** Notes where each room stands at the end of a round. Links and listings do not change that. */
  async takeStock(snapshot: Snapshot): Promise<void> {
    this.rooms = await mapInSlices(snapshot.rooms, this.clock, (room): RoomReport => {
      const result = this.results.get(room.name) ?? {
        dropped: {},
        droppedStatements: [],
        defused: [],
      };
      return {
        ...roomStatus(room, snapshot),
        ...result,
        ...(result.failure && { state: 'failed' }),
      };
    });
  }

  /** The build so far. */
  report(snapshot: Snapshot): BuildReport {
    const { publisher, session, rooms } = this;
    const changes = combine(publisher.applied);
    return {
      outcome: this.outcome(),
      model: session?.name,
      rooms,
      total: totalOf(rooms),
      changes: changes.map(({ path, before, after }) => ({
        path,
        kind: before === undefined ? 'created' : after === undefined ? 'removed' : 'updated',
      })),
      usage: this.usage(),
      cost: session?.cost(),
      seconds: (this.clock.now() - this.started) / 1000,
      skipped: inWords(snapshot.skipped),
      notices: [
        ...this.notices,
        ...noticesAbout(snapshot),
        ...[...publisher.skipped].map(skippedNotice),
        ...collisionNotices(changes),
      ],
      index: snapshot.wiki.index?.path,
    };
  }

  private usage(): BuildReport['usage'] {
    return this.session?.usage() ?? noUsage();
  }

  private outcome(): BuildReport['outcome'] {
    if (this.run.signal?.aborted && this.postponed.size > 0) return 'cancelled';
    if (this.postponed.has('batch-job')) return 'waiting';
    if (this.postponed.has('cap')) return 'capped';
    return this.rooms.some((room) => room.failure) ? 'fell-back' : 'done';
  }
}
