import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../src/host';

interface Timer {
  at: number;
  wake(): void;
}

/** Time stands still while anything can run, and then jumps to the next timer. */
export class VirtualClock implements Clock {
  private time = Date.now();
  private readonly timers = new Set<Timer>();

  now = () => this.time;
  yieldToUi = () => Promise.resolve();

  sleep = (ms: number, signal?: AbortSignal) =>
    new Promise<void>((resolve) => {
      if (signal?.aborted) return resolve();
      const wake = () => {
        this.timers.delete(timer);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const timer = { at: this.time + Math.max(0, ms), wake };
      this.timers.add(timer);
      signal?.addEventListener('abort', wake);
    });

  /** Moves time until the work settles. The work must wait for nothing but this clock. */
  async run<T>(work: Promise<T>): Promise<T> {
    let settled = false;
    const settle = () => (settled = true);
    work.then(settle, settle);
    for (;;) {
      await setImmediate();
      await setImmediate();
      if (settled) return work;
      if (this.timers.size === 0) throw new Error('The work waits for something else than time.');
      const next = [...this.timers].reduce((a, b) => (b.at < a.at ? b : a));
      this.time = next.at;
      next.wake();
    }
  }
}
