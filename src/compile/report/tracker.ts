import type { Clock } from '../../host';
import type { JobProgress } from '../../llm/model';
import { sum } from '../../util/lists';
import type { Progress } from '../run';

/** Tells the host how far a build is. Each room counts by its number of changed notes. */
export class Tracker {
  private phase: Progress['phase'] = 'reading';
  private rooms = new Map<string, { weight: number; share: number; done: boolean }>();
  private started = 0;

  constructor(
    private readonly clock: Clock,
    private readonly requests: () => number,
    private readonly listener?: (progress: Progress) => void,
  ) {}

  enter(phase: Progress['phase'], job?: JobProgress): void {
    this.phase = phase;
    this.tell(job);
  }

  start(weights: (readonly [room: string, weight: number])[]): void {
    const busy = weights.filter(([, weight]) => weight > 0);
    this.rooms = new Map(busy.map(([room, weight]) => [room, { weight, share: 0, done: false }]));
    this.started = this.clock.now();
    this.enter('building');
  }

  advance(name: string, share: number): void {
    const room = this.rooms.get(name);
    if (!room) return;
    room.share = Math.min(1, room.share + share);
    this.tell();
  }

  finish(name: string): void {
    const room = this.rooms.get(name);
    if (room) room.done = true;
    this.advance(name, 1);
  }

  private tell(job?: JobProgress): void {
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
      requests: this.requests(),
      secondsLeft:
        this.phase === 'building' && done > 0 ? (elapsed * (1 - done)) / done : undefined,
      job,
    });
  }
}
