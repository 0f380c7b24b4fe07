/**
 * Remembers a result on its argument, in a property that copies leave behind. With a WeakMap of so
 * many entries, a full garbage collection stalls the interface several times as long.
 */
export function once<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const slot = Symbol();
  return (key) => {
    if (!(slot in key))
      Object.defineProperty(key, slot, { value: compute(key), configurable: true });
    return (key as Record<symbol, V>)[slot] as V;
  };
}

/** Computes a value when it is first asked for. */
export function lazy<V extends object | string>(compute: () => V): () => V {
  let value: V | undefined;
  return () => (value ??= compute());
}

/** Frees all that `once` has kept on an object. */
export function forget(key: object): void {
  for (const slot of Object.getOwnPropertySymbols(key).reverse()) Reflect.deleteProperty(key, slot);
}

/** Remembers the results for up to `count` texts of at most `length`, and then starts afresh. */
export function memoized<V extends object | string>(
  { count, length }: { count: number; length: number },
  compute: (text: string) => V,
): (text: string) => V {
  const results = new Map<string, V>();
  return (text) => {
    if (text.length > length) return compute(text);
    let result = results.get(text);
    if (result === undefined) {
      if (results.size >= count) results.clear();
      results.set(text, (result = compute(text)));
    }
    return result;
  };
}
