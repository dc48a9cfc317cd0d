import { SEVERITIES, type Finding, type Severity } from "@/lib/checks/types";

export function countSeverities(findings: readonly Finding[]): Record<Severity, number> {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}

/** Keeps the given order among equals. */
export function worstFirst<T>(items: Iterable<T>, worstOf: (item: T) => Severity | undefined): T[] {
  const ranks: Record<Severity | "none", T[]> = { error: [], warning: [], info: [], none: [] };
  for (const item of items) ranks[worstOf(item) ?? "none"].push(item);
  return [...SEVERITIES.flatMap((severity) => ranks[severity]), ...ranks.none];
}
