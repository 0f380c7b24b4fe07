import type { Clock } from '../host';

/** Like `map`, but the interface gets its turns in between. */
export async function mapInSlices<T, R>(
  items: Iterable<T>,
  clock: Pick<Clock, 'yieldToUi'>,
  map: (item: T) => R,
): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    await clock.yieldToUi();
    results.push(map(item));
  }
  return results;
}
