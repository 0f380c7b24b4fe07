/**
 * Remembers a result on its argument, in a property that copies leave behind. With a WeakMap of so
 * many entries, a full garbage collection stalls the interface several times as long.
 */
export function once<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const slot = Symbol();
  return (key) => {
    if (!(slot in key)) Object.defineProperty(key, slot, { value: compute(key) });
    return (key as Record<symbol, V>)[slot] as V;
  };
}
