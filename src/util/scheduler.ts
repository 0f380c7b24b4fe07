import type { Clock } from '../host';

/**
 * Like `map`, but the interface gets its turns between items. This is the only place that yields
 * to it, so that algorithms stay plain functions and generators.
 */
export async function mapInSlices<T, R>(
  items: Iterable<T>,
  clock: Pick<Clock, 'yieldToUi'>,
  map: (item: T) => R | Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    await clock.yieldToUi();
    results.push(await map(item));
  }
  // Or what the caller does next would add up with the last slice.
  await clock.yieldToUi();
  return results;
}

/** Runs a generator to its end, with turns for the interface between its results. */
export function collectInSlices<T>(
  items: Iterable<T>,
  clock: Pick<Clock, 'yieldToUi'>,
): Promise<T[]> {
  return mapInSlices(items, clock, (item) => item);
}

/** Returns a function that starts each task once the one before has ended, however that did. */
export function oneAtATime(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}
