import type { Finding } from "@/lib/checks/types";
import { diagnose, findFix } from "@/lib/diagnosis/diagnose";
import { listFindings } from "@/lib/diagnosis/select";
import { UserError } from "@/lib/shared/errors";
import { count } from "@/lib/shared/text";
import { manifestOf, type Change } from "@/lib/snapshot/changes";
import { refKey } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { rebase } from "./rebase";
import { ALL_SAFE, type FixRequest } from "./types";

/** Keeps a combined preview readable, and its record within a Secret's size. */
export const MOST_FIXES_AT_ONCE = 200;

/** What a fix or an undo sets out to do. It changes each object once. */
export interface Proposal {
  title: string;
  safe: boolean;
  consequence?: string;
  changes: Change[];
  /** What it is meant to resolve. */
  findings: Finding[];
  warnings: string[];
}

/** Undefined when the snapshot offers no such fix. */
export function propose(
  snapshot: Snapshot,
  request: FixRequest,
  ignore?: readonly string[],
): Proposal | undefined {
  if (request.fix === ALL_SAFE) return proposeAllSafe(snapshot, request.namespace, ignore);
  const found = findFix(snapshot, request.fix);
  if (!found) return undefined;
  const { title, safe, consequence, changes } = found.fix;
  return { title, safe, consequence, changes, findings: [found.finding], warnings: [] };
}

export function noSuchFix({ fix }: FixRequest): UserError {
  return new UserError(
    "not-found",
    fix === ALL_SAFE
      ? "No finding has a safe fix."
      : `There is no fix "${fix}". Its finding may have gone: list the findings again.`,
  );
}

function proposeAllSafe(
  snapshot: Snapshot,
  namespace: string | undefined,
  ignore: readonly string[] | undefined,
): Proposal | undefined {
  const listed = new Set(
    listFindings(snapshot, { namespace, ignore }).findings.map(({ id }) => id),
  );
  const merged = new Map<string, Change>();
  const findings: Finding[] = [];
  let left = 0;
  for (const finding of diagnose(snapshot).findings) {
    const fix = listed.has(finding.id) && finding.fixes.find(({ safe }) => safe);
    if (!fix) continue;
    if (findings.length < MOST_FIXES_AT_ONCE && mergeInto(merged, fix.changes, snapshot))
      findings.push(finding);
    else left++;
  }
  if (findings.length === 0) return undefined;
  const leftOut = `Left out: ${count(left, "safe fix", "safe fixes")} touching the same fields as these, or beyond the limit of ${MOST_FIXES_AT_ONCE}. Fix all again afterwards.`;
  return {
    title: `Apply ${count(findings.length, "safe fix", "safe fixes")}`,
    safe: true,
    changes: [...merged.values()],
    findings,
    warnings: left > 0 ? [leftOut] : [],
  };
}

/** Takes all of the changes, or none when one of them collides with what is there. */
function mergeInto(merged: Map<string, Change>, changes: Change[], snapshot: Snapshot): boolean {
  const joined = changes.map((change): Change | undefined => {
    const earlier = merged.get(refKey(change.object));
    if (!earlier) return change;
    const object = objectAt(snapshot, change.object);
    if (!object || !("patch" in earlier) || !("patch" in change)) return undefined;
    const both = rebase([...earlier.patch, ...change.patch], manifestOf(object));
    return both && { object: change.object, patch: both.patch };
  });
  if (!joined.every((change) => change !== undefined)) return false;
  for (const change of joined) merged.set(refKey(change.object), change);
  return true;
}
