import type { Snapshot } from "./snapshot";

/** The items of a long loop, counted for whoever waits for it. */
export function withProgress<T>(
  snapshot: Snapshot,
  step: string,
  items: readonly T[],
): Iterable<T> {
  return snapshot.counted?.(step, items) ?? items;
}
