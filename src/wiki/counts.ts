/** How often each item occurs, in the order of their first occurrence. */
export function countsOf<T>(items: T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Each item with its count, the commonest first. Of two equally common, the earlier leads. */
export function ranked<T>(items: T[]): [item: T, count: number][] {
  return [...countsOf(items)].sort((a, b) => b[1] - a[1]);
}
