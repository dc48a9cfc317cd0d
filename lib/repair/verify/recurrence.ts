import type { Finding } from "@/lib/checks/types";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { checkSubject } from "@/lib/diagnosis/run-checks";
import { uniqueBy } from "@/lib/shared/collections";
import { isWithin, refKey, sameRef, type FieldPath, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { plainPath } from "../write/fields";
import type { RepairRecord } from "../history/record";
import type { RepairStep } from "../history/steps";

/** Also the faults that are folded into their cause. */
export function faultsOn(snapshot: Snapshot, refs: readonly ObjectRef[]): Finding[] {
  // After a whole diagnosis, each subject's result is cached.
  diagnose(snapshot);
  return uniqueBy(refs, refKey).flatMap((ref) => {
    const subject = objectAt(snapshot, ref);
    return subject ? checkSubject(snapshot, subject).faults.map(({ finding }) => finding) : [];
  });
}

function overlap(a: FieldPath, b: FieldPath): boolean {
  return isWithin(a, b) || isWithin(b, a);
}

function liesOn({ evidence: [at] }: Finding, { object, fields }: RepairStep): boolean {
  const path = at && sameRef(at.object, object) ? at.field : undefined;
  return path !== undefined && fields.some((field) => overlap(plainPath(field), path));
}

/**
 * The repaired fault under another id. An id often includes the wrong value, so a different wrong
 * value gives a different finding. Faults that the repair never set out to mend do not count.
 */
export function recurrenceOf(
  snapshot: Snapshot,
  { findings, steps, otherFaults }: RepairRecord,
): Finding | undefined {
  const known = new Set(otherFaults);
  const repaired = new Set(findings.map(({ check, object }) => `${check} ${refKey(object)}`));
  const lost = steps.filter(({ drift }) => drift);
  const objects = [...findings, ...steps].map(({ object }) => object);
  return faultsOn(snapshot, objects).find((fault) => {
    if (known.has(fault.id) || fault.awaited) return false;
    if (lost.some((step) => liesOn(fault, step))) return true;
    if (!repaired.has(`${fault.check} ${refKey(fault.object)}`)) return false;
    // An older record does not say which faults were there before, so any could be one of those.
    return (
      lost.some(({ object }) => sameRef(object, fault.object)) ||
      (otherFaults !== undefined && steps.some((step) => liesOn(fault, step)))
    );
  });
}
