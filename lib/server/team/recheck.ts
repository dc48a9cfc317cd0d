import { LRUCache } from "lru-cache";
import type { Source } from "@/lib/sources/types";

/** Past this age an answer is renewed in the background. */
const FRESH_MS = 10_000;
/** Past this age it is no longer used, so a right that is taken away ends within a minute. */
const USABLE_MS = 40_000;

interface Entry<T> {
  known?: { value: T; askedAt: number };
  asking?: Promise<T>;
}

/** Remembers the API server's answers about users, for a short while. */
export function rechecked<T>(
  source: Pick<Source, "status">,
): (key: string, ask: () => Promise<T>) => Promise<T> {
  const entries = new LRUCache<string, Entry<T>>({ max: 5_000 });
  return async (key, ask) => {
    const entry = entries.get(key) ?? {};
    entries.set(key, entry);
    const { known } = entry;
    const askedAt = Date.now();
    const { connection, currentAt = askedAt } = source.status();
    // In an outage the cache stands still, so an answer from its time uncovers nothing new.
    const age = known ? (connection === "stale" ? currentAt : askedAt) - known.askedAt : Infinity;
    if (known && age < FRESH_MS) return known.value;

    entry.asking ??= ask()
      .then((value) => (entry.known = { value, askedAt }).value)
      .finally(() => (entry.asking = undefined));
    if (!known || age >= USABLE_MS) return entry.asking;
    // A failure shows once the answer in hand is too old.
    entry.asking.catch(() => {});
    return known.value;
  };
}
