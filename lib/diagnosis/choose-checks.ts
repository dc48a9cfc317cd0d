import { append } from "@/lib/shared/collections";
import { CHECKS } from "@/lib/checks";
import type { Check, Subject } from "@/lib/checks/define";
import type { Kind } from "@/lib/snapshot/kinds";

function byKind(checks: readonly Check[]): ReadonlyMap<Kind, readonly Check[]> {
  const groups = new Map<Kind, Check[]>();
  for (const check of checks) for (const kind of check.subjects) append(groups, kind, check);
  return groups;
}

export const CHECKS_BY_KIND = byKind(CHECKS);
export const PLANNED_CHECKS = CHECKS.filter(({ judgesPlanned }) => judgesPlanned);

const FOR_DELETED = byKind(CHECKS.filter(({ judgesDeleted }) => judgesDeleted));
const FOR_LIVING = byKind(CHECKS.filter(({ judgesDeleted }) => !judgesDeleted));

export function checksOf(kind: Kind, isDeleted: boolean): readonly Check[] {
  return (isDeleted ? FOR_DELETED : FOR_LIVING).get(kind) ?? [];
}

/** The checks whose precondition holds, in their order. */
export function applicable(checks: readonly Check[], subject: Subject): Check[] {
  const asked: Check["when"][] = [];
  const answers: boolean[] = [];
  return checks.filter(({ when }) => {
    if (!when) return true;
    const position = asked.includes(when) ? asked.indexOf(when) : asked.push(when) - 1;
    return (answers[position] ??= when(subject));
  });
}
