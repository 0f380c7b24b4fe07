import type { Clock } from '../../host';
import type { JobProgress } from '../../llm/model';
import type { Session } from '../../llm/session';
import { sum } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import type { Room } from '../read/rooms';
import type { Progress } from '../run';

/** Tells the host how far a build is. Each room counts by its number of changed notes. */
export class ProgressTracker {
  private phase: Progress['phase'] = 'reading';
  private rooms = new Map<string, { weight: number; share: number; done: boolean }>();
  private started = 0;

  constructor(
    private readonly clock: Clock,
    private readonly session: Session | undefined,
    private readonly listener?: (progress: Progress) => void,
  ) {
    session?.onTraffic(() => this.report());
  }

  enter(phase: Progress['phase'], job?: JobProgress): void {
    this.phase = phase;
    this.report(job);
  }

  async start(rooms: Room[], weightOf: (room: Room) => number): Promise<void> {
    const weights = await mapInSlices(
      rooms,
      this.clock,
      (room) => [room.name, weightOf(room)] as const,
    );
    const busy = weights.filter(([, weight]) => weight > 0);
    this.rooms = new Map(busy.map(([room, weight]) => [room, { weight, share: 0, done: false }]));
    this.started = this.clock.now();
    this.enter('building');
  }

  advance(name: string, share: number): void {
    const room = this.rooms.get(name);
    if (!room) return;
    room.share = Math.min(1, room.share + share);
    this.report();
  }

  finish(name: string): void {
    const room = this.rooms.get(name);
    if (room) room.done = true;
    this.advance(name, 1);
  }

  private report(job?: JobProgress): void {
    if (!this.listener) return;
    const total = sum(this.rooms.values(), (room) => room.weight);
    const done = sum(this.rooms.values(), (room) => room.weight * room.share) / (total || 1);
    const elapsed = (this.clock.now() - this.started) / 1000;
    this.listener({
      phase: this.phase,
      rooms: [...this.rooms].map(([room, own]) => ({
        room,
        state: own.done ? 'done' : 'building',
      })),
      done,
      ...(this.session?.traffic() ?? { requests: 0, tokens: 0 }),
      secondsLeft:
        this.phase === 'building' && done > 0 ? (elapsed * (1 - done)) / done : undefined,
      job,
    });
  }
}
