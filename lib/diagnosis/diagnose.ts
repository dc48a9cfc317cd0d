import { unique, uniqueBy } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import { CHECKS } from "@/lib/checks";
import { SEVERITIES, type Finding, type Fix, type NotChecked } from "@/lib/checks/types";
import { refKey, refOf, sameRef, type ObjectRef } from "@/lib/snapshot/refs";
import { defineQuery, listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { CHECKS_BY_KIND, checkSubject, type SeenFault } from "./run-checks";
import { withSafetyConfirmed } from "./safety";
import type { Diagnosis } from "./types";

const MOST_NAMED_PER_GAP = 5;
const MOST_URLS = 8;

export const diagnose = defineQuery(
  "diagnosis",
  () => "",
  (snapshot: Snapshot): Diagnosis => {
    const faults: SeenFault[] = [];
    const gaps = new Map<string, NotChecked>();
    const noteGap = (check: string, reason: string, object?: ObjectRef): void => {
      const gap = gaps.get(`${check} ${reason}`) ?? { check, reason, count: 0, objects: [] };
      gaps.set(`${check} ${reason}`, gap);
      if (!object || gap.objects.some((named) => sameRef(named, object))) return;
      if (gap.count++ < MOST_NAMED_PER_GAP) gap.objects.push(object);
    };

    for (const [kind, checks] of CHECKS_BY_KIND) {
      const { items, unseen } = listAll(snapshot, kind);
      if (unseen) for (const { id } of checks) noteGap(id, unseen);
      for (const subject of items) {
        const result = checkSubject(snapshot, subject);
        const hasSafeFix = result.faults.some(({ finding }) =>
          finding.fixes.some(({ safe }) => safe),
        );
        faults.push(...(hasSafeFix ? withSafetyConfirmed(snapshot, subject) : result).faults);
        for (const { check, reason } of result.gaps) noteGap(check, reason, refOf(subject));
      }
    }
    return {
      findings: foldSymptoms(faults).sort(worstFirst),
      notChecked: [...gaps.values()],
      faultIds: new Set(faults.map(({ finding }) => finding.id)),
    };
  },
);

/** One cause, one finding: a symptom adds its objects and URLs to the fault that explains it. */
function foldSymptoms(faults: readonly SeenFault[]): Finding[] {
  const explainers = new Map<string, SeenFault>();
  for (const fault of faults) {
    // Silencing a cause must not hide its symptoms.
    if (!fault.finding.silenced)
      for (const key of fault.explains) if (!explainers.has(key)) explainers.set(key, fault);
  }
  const causeOf = (fault: SeenFault, path: SeenFault[] = [fault]): SeenFault => {
    const cause = fault.symptomOf
      .map((key) => explainers.get(key))
      .find((other) => other && !path.includes(other));
    return cause ? causeOf(cause, [...path, cause]) : fault;
  };

  const findings = new Map(faults.map((fault) => [fault, fault.finding]));
  for (const fault of faults) {
    const cause = causeOf(fault);
    const root = findings.get(cause);
    if (cause === fault || !root) continue;
    const { object, related, urls, severity, silenced } = fault.finding;
    findings.delete(fault);
    findings.set(cause, {
      ...root,
      severity: !silenced && rank(severity) < rank(root.severity) ? severity : root.severity,
      related: uniqueBy([...root.related, object, ...related], refKey).filter(
        (ref) => !sameRef(ref, root.object),
      ),
      urls: unique([...root.urls, ...urls]).slice(0, MOST_URLS),
    });
  }
  return [...findings.values()];
}

function rank(severity: Finding["severity"]): number {
  return SEVERITIES.indexOf(severity);
}

const CHECK_ORDER = new Map(CHECKS.map(({ id }, position) => [id, position]));

function worstFirst(a: Finding, b: Finding): number {
  return (
    rank(a.severity) - rank(b.severity) ||
    (CHECK_ORDER.get(a.check) ?? 0) - (CHECK_ORDER.get(b.check) ?? 0) ||
    compareText(refKey(a.object), refKey(b.object)) ||
    compareText(a.id, b.id)
  );
}

export function findFix(
  snapshot: Snapshot,
  fixId: string,
): { finding: Finding; fix: Fix } | undefined {
  const finding = diagnose(snapshot).findings.find(({ id }) => fixId.startsWith(`${id}-`));
  const fix = finding?.fixes.find(({ id }) => id === fixId);
  return finding && fix && { finding, fix };
}
