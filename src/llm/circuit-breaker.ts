import { message } from '../messages/message';
import type { Fault } from './call';
import { isFatal } from './faults';

const MAX_FAILURES = 8;

/** Decides when to give up on a provider. */
export class CircuitBreaker {
  /** Why the breaker is open. Undefined while it is closed. */
  cause: Fault | undefined;
  private succeeded = false;
  private failures: { fault: Fault; notes: Set<string> }[] = [];

  /** The latest call succeeded. */
  get healthy(): boolean {
    return this.succeeded && this.failures.length === 0;
  }

  /** No call should start, though a running one may still succeed and reset the count. */
  get atLimit(): boolean {
    return this.failures.length >= MAX_FAILURES;
  }

  recordSuccess(): void {
    this.succeeded = true;
    this.failures = [];
  }

  recordFailure(fault: Fault, notes: string[]): void {
    if (isFatal(fault)) return this.open(fault);
    // Halving closes in on one bad note. Its failures have one cause, so they count as one.
    if (this.succeeded) {
      this.failures = this.failures.filter(
        (earlier) =>
          earlier.notes.size <= notes.length || !notes.every((note) => earlier.notes.has(note)),
      );
    }
    this.failures.push({ fault, notes: new Set(notes) });
  }

  /** Call it whenever no call is running. */
  openIfAtLimit(): void {
    const last = this.failures.at(-1)?.fault;
    if (!last || !this.atLimit) return;
    const gaveUp = message('gave-up', { cause: last.message, failures: MAX_FAILURES });
    this.open({ kind: last.kind, message: gaveUp });
  }

  open(cause: Fault): void {
    this.cause ??= cause;
  }
}
