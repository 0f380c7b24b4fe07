/** How often each item occurs, in the order of their first occurrence. Adds to `counts`. */
export function countsOf<T>(items: Iterable<T>, counts = new Map<T, number>()): Map<T, number> {
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Each item with its count, the commonest first. Of two equally common, the earlier leads. */
export function ranked<T>(items: T[]): [item: T, count: number][] {
  return [...countsOf(items)].sort((a, b) => b[1] - a[1]);
}
