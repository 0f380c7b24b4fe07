import type { Clock } from '../host';

/** Like `map`, but the interface gets its turns in between. */
export async function mapInTurns<T, R>(
  items: Iterable<T>,
  clock: Pick<Clock, 'breathe'>,
  map: (item: T) => R,
): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    await clock.breathe();
    results.push(map(item));
  }
  return results;
}
