import type { Snapshot } from "./snapshot";

/** The items of a long loop, counted for whoever waits for it. */
export function withProgress<T>(
  snapshot: Snapshot,
  step: string,
  items: readonly T[],
): Iterable<T> {
  return snapshot.counted?.(step, items) ?? items;
}

/** `items.flatMap(each)`, counted in the same way. */
export function flatMapWithProgress<T, U>(
  snapshot: Snapshot,
  step: string,
  items: readonly T[],
  each: (item: T) => readonly U[],
): U[] {
  const results: U[] = [];
  for (const item of withProgress(snapshot, step, items))
    for (const result of each(item)) results.push(result);
  return results;
}
