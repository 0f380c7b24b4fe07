import type { Fault } from './exchange';
import { isFatal } from './faults';

const MOST_STRIKES = 8;

/** Decides when to give up on a provider. */
export class Breaker {
  /** Why it was given up on. */
  cause: Fault | undefined;
  private succeeded = false;
  private strikes: { fault: Fault; notes: Set<string> }[] = [];

  /** The last word from the provider was a success. */
  get healthy(): boolean {
    return this.succeeded && this.strikes.length === 0;
  }

  /** Nothing more should start, though a call that is under way may still save the day. */
  get doubtful(): boolean {
    return this.strikes.length >= MOST_STRIKES;
  }

  succeed(): void {
    this.succeeded = true;
    this.strikes = [];
  }

  strike(fault: Fault, notes: string[]): void {
    if (isFatal(fault)) return this.open(fault);
    // Halving closes in on one bad note. Its failures have one cause, so they count as one.
    if (this.succeeded) {
      this.strikes = this.strikes.filter(
        (earlier) =>
          earlier.notes.size <= notes.length || !notes.every((note) => earlier.notes.has(note)),
      );
    }
    this.strikes.push({ fault, notes: new Set(notes) });
  }

  /** Called whenever no call is under way. */
  decide(): void {
    const last = this.strikes.at(-1)?.fault;
    if (!last || !this.doubtful) return;
    const message = `${last.message} Room Wiki stopped asking after ${MOST_STRIKES} failures in a row.`;
    this.open({ kind: last.kind, message });
  }

  open(cause: Fault): void {
    this.cause ??= cause;
  }
}
