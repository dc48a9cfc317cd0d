import { append, perObject } from "@/lib/shared/collections";
import { CHECKS as DEFINED } from "@/lib/checks";
import type { Check, Subject } from "@/lib/checks/define";
import type { Kind } from "@/lib/snapshot/kinds";
import { withinLimits } from "./within-limits";

const CHECKS = DEFINED.map(withinLimits);

function byKind(checks: readonly Check[]): ReadonlyMap<Kind, readonly Check[]> {
  const groups = new Map<Kind, Check[]>();
  for (const check of checks) for (const kind of check.subjects) append(groups, kind, check);
  return groups;
}

const SNAPSHOT_CHECKS = CHECKS.filter(({ checksChange }) => !checksChange);

export const CHECKS_BY_KIND = byKind(SNAPSHOT_CHECKS);
export const CHANGE_CHECKS = CHECKS.filter(({ checksChange }) => checksChange);
export const PLANNED_CHECKS = CHECKS.filter(({ checksPlanned }) => checksPlanned);

const FOR_DELETED = byKind(CHECKS.filter(({ checksDeleted }) => checksDeleted));
const FOR_LIVING = byKind(SNAPSHOT_CHECKS.filter(({ checksDeleted }) => !checksDeleted));
const EARLY = byKind(SNAPSHOT_CHECKS.filter(({ checksEarly }) => checksEarly));

export function checksOf(kind: Kind, isDeleted: boolean, isEarly: boolean): readonly Check[] {
  if (isEarly) return (isDeleted ? undefined : EARLY.get(kind)) ?? [];
  return (isDeleted ? FOR_DELETED : FOR_LIVING).get(kind) ?? [];
}

/** For each check, the position of the first in the list with the same precondition. */
const withFirstAskers = perObject((checks: readonly Check[]) =>
  checks.map((check) => ({
    check,
    when: check.when,
    first: checks.findIndex((other) => other.when === check.when),
  })),
);

/** The checks whose precondition holds, in their order. */
export function applicable(checks: readonly Check[], subject: Subject): Check[] {
  const holds: boolean[] = [];
  const chosen: Check[] = [];
  for (const { check, when, first } of withFirstAskers(checks)) {
    const applies = holds[first] ?? when?.(subject) ?? true;
    holds.push(applies);
    if (applies) chosen.push(check);
  }
  return chosen;
}
