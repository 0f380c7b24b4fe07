/** Adds a value to the list under a key. */
export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** Groups items by key, keeping their order. `Map.groupBy` needs a newer runtime. */
export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** For hot paths. V8's own `flatMap` calls its runtime for each result, which is many times slower. */
export function flatMap<T, R>(items: Iterable<T>, map: (item: T) => R | R[]): R[] {
  const all: R[] = [];
  for (const item of items) {
    const own = map(item);
    if (Array.isArray(own)) for (let i = 0; i < own.length; i++) all.push(own[i] as R);
    else all.push(own);
  }
  return all;
}

/** Each item once, in order. Lists of one item, the usual case, skip the Set. */
export function distinct<T>(items: T[]): T[] {
  return items.length < 2 ? items.slice() : [...new Set(items)];
}

export function sum<T>(items: Iterable<T>, valueOf: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += valueOf(item);
  return total;
}

/** Cuts a list into runs of at most `count` items that weigh at most `limit`, unless alone. */
export function chunkByWeight<T>(
  items: T[],
  limit: number,
  weightOf: (item: T) => number,
  count = Infinity,
): T[][] {
  const runs: T[][] = [];
  let weight = 0;
  for (const item of items) {
    const own = weightOf(item);
    const run = runs.at(-1);
    const fits = run !== undefined && run.length < count && weight + own <= limit;
    if (fits) run.push(item);
    else runs.push([item]);
    weight = fits ? weight + own : own;
  }
  return runs;
}

export function halves<T>(items: T[]): T[][] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

/** Like `Promise.all`, but it rejects only once all have ended, so that no work is left running. */
export async function settleAll<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** How often each item occurs, in the order of their first occurrence. Adds to `counts`. */
export function countsOf<T>(items: Iterable<T>, counts = new Map<T, number>()): Map<T, number> {
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Each item with its count, the commonest first. Of two equally common, the earlier leads. */
export function ranked<T>(items: T[]): [item: T, count: number][] {
  return [...countsOf(items)].sort((a, b) => b[1] - a[1]);
}
