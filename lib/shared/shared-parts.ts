import { perString } from "./collections";

/** Enough for many hosts, so that what they all repeat is seldom made again. */
const MOST_REMEMBERED = 3_000;

const parsedOnce = perString((json): unknown => {
  const value = JSON.parse(json) as Record<string, unknown>;
  for (const [key, part] of Object.entries(value))
    if (typeof part === "object" && part !== null) value[key] = withSharedParts(part);
  return value;
}, MOST_REMEMBERED);

/**
 * A JSON copy, never to be edited, that shares its parts with recent ones where they are equal. What
 * is kept for each host repeats so much that a whole cluster's would otherwise not fit in memory.
 */
export function withSharedParts<T extends object>(value: T): T {
  return parsedOnce(JSON.stringify(value)) as T;
}
