import { SEVERITIES, type Severity } from "@/lib/checks/types";

/** Keeps the given order among equals. */
export function worstFirst<T>(items: Iterable<T>, worstOf: (item: T) => Severity | undefined): T[] {
  const ranks: Record<Severity | "none", T[]> = { error: [], warning: [], info: [], none: [] };
  for (const item of items) ranks[worstOf(item) ?? "none"].push(item);
  return [...SEVERITIES.flatMap((severity) => ranks[severity]), ...ranks.none];
}
