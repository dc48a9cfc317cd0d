import { perString } from "./collections";

/** Enough for many hosts, so that what they all repeat is seldom made again. */
const MOST_REMEMBERED = 3_000;

const slotFor = perString((): { shared?: object } => ({}), MOST_REMEMBERED);

/** Edits a fresh copy in place. */
function shareParts(copy: Record<string, unknown>): object {
  for (const key of Object.keys(copy)) {
    const part = copy[key] as Record<string, unknown> | null;
    if (typeof part === "object" && part !== null)
      copy[key] = slotFor(JSON.stringify(part)).shared ??= shareParts(part);
  }
  return copy;
}

/**
 * A JSON copy, never to be edited, that shares its parts with recent ones where they are equal. What
 * is kept for each host repeats so much that a whole cluster's would otherwise not fit in memory.
 */
export function withSharedParts<T extends object>(value: T): T {
  const json = JSON.stringify(value);
  return (slotFor(json).shared ??= shareParts(JSON.parse(json) as Record<string, unknown>)) as T;
}
