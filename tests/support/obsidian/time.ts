/** Tracks the window's timers, so that a test can skip a wait and see what is left running. */
export function controlTime() {
  const { setTimeout, clearTimeout } = window;
  const { now } = Date;
  const timers = new Map<number, { due: number; run: () => void }>();
  let skipped = 0;

  Date.now = () => now() + skipped;
  Object.assign(window, {
    setTimeout(callback, ms = 0) {
      const run = () => {
        window.clearTimeout(id);
        callback();
      };
      const id = setTimeout.call(window, run, ms);
      timers.set(id, { due: Date.now() + ms, run });
      return id;
    },
    clearTimeout(id) {
      timers.delete(id);
      clearTimeout.call(window, id);
    },
  });

  return {
    timers,
    skip(ms) {
      skipped += ms;
      for (const { due, run } of [...timers.values()]) if (due <= Date.now()) run();
    },
    restore: () => void (Date.now = now),
  };
}
