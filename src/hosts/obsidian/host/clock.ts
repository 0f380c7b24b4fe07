import type { Clock } from '../../../index';

/** How long we hold the main thread before the interface gets a turn. */
const SLICE_MS = 20;

export function windowClock(): Clock {
  let sliceStart = Date.now();
  let queue = Promise.resolve();

  return {
    now: () => Date.now(),

    sleep: (ms, signal) =>
      new Promise((resolve) => {
        if (signal?.aborted) return resolve();
        const wake = () => {
          window.clearTimeout(timer);
          signal?.removeEventListener('abort', wake);
          resolve();
        };
        const timer = window.setTimeout(wake, ms);
        signal?.addEventListener('abort', wake);
      }),

    yieldToUi() {
      const turn = queue.then(async () => {
        if (Date.now() - sliceStart < SLICE_MS) return;
        await nextTask();
        sliceStart = Date.now();
      });
      // Each caller's work runs before the next one looks at the time. Otherwise parallel rooms
      // would all find time left, and their work would add up in one task.
      queue = turn.then(() => Promise.resolve());
      return turn;
    },
  };
}

/** A window in the background runs timers once a second at best, but delivers messages at once. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
