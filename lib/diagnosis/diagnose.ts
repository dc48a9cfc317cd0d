import { append, flatMap, unique, uniqueBy } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import { CHECKS } from "@/lib/checks";
import type { Check } from "@/lib/checks/define";
import { kindsOf } from "@/lib/checks/reads";
import { CAUSE } from "@/lib/checks/causes";
import { SEVERITIES, type Finding, type Fix } from "@/lib/checks/types";
import { isEarly, STILL_BEING_READ } from "@/lib/snapshot/coverage";
import type { Kind } from "@/lib/snapshot/kinds";
import type { KubeObject } from "@/lib/snapshot/objects";
import { refKey, refOf, sameRef } from "@/lib/snapshot/refs";
import { flatMapInChunks } from "@/lib/snapshot/chunks";
import { defineQuery, type Listing, type Snapshot } from "@/lib/snapshot/snapshot";
import { invalidObjects } from "@/lib/snapshot/validation";
import { CHECKS_BY_KIND } from "./choose-checks";
import { allSubjects, subjectsInFocus, type Subjects } from "./focus";
import { tallyUnchecked } from "./not-checked";
import { checkSubject, CLEAN, type SeenFault, type SubjectResult } from "./run-checks";
import { withSafetyConfirmed } from "./safety";
import type { Diagnosis, Unchecked } from "./types";

const MOST_URLS = 8;

export const diagnose = defineQuery(
  "diagnosis",
  () => "",
  (snapshot: Snapshot): Diagnosis => {
    const subjects = subjectsInFocus(snapshot);
    const near = checkAll(snapshot, subjects);
    const causes = new Set(
      near.faults.flatMap(({ finding, explains }) => (explains.length > 0 ? finding.id : [])),
    );
    const isEnough = !near.findings.some((each) =>
      subjects.reachesBeyond(each, causes.has(each.id)),
    );
    const { faults, findings, unchecked } = isEnough
      ? near
      : checkAll(snapshot, allSubjects(snapshot));
    return {
      findings,
      unchecked,
      notChecked: tallyUnchecked(unchecked),
      faultIds: new Set(faults.map(({ finding }) => finding.id)),
    };
  },
);

function checkAll(
  snapshot: Snapshot,
  subjects: Subjects,
): { faults: SeenFault[]; findings: Finding[]; unchecked: Unchecked[] } {
  const faults: SeenFault[] = [];
  const unchecked: Unchecked[] = [];
  const byKind = subjectsByKind(snapshot, subjects).map(({ kind, checks, items, unseen }) => ({
    checks,
    unseen,
    hasSubjects: items.length > 0 || (checks.length > 0 && subjects.existBeyond(kind)),
    remarks: flatMapInChunks(snapshot, "subjects", items, remarksOn),
  }));
  // Fixes are tried last: V8 would otherwise compile the pass above for overlays too, and slowly.
  for (const { checks, unseen, hasSubjects, remarks } of byKind) {
    for (const check of checks) {
      const reason = unseen ?? (hasSubjects ? whyIncomplete(snapshot, check) : undefined);
      if (reason) unchecked.push({ check: check.id, reason });
    }
    for (const { subject, result, hasSafeFix } of remarks) {
      for (const fault of (hasSafeFix ? withSafetyConfirmed(snapshot, subject) : result).faults)
        faults.push(fault);
      for (const { check, reason } of result.notChecked)
        unchecked.push({ check, reason, object: refOf(subject) });
    }
  }
  return { faults, findings: foldSymptoms(faults).sort(worstFirst), unchecked };
}

function subjectsByKind(
  snapshot: Snapshot,
  subjects = allSubjects(snapshot),
): (Listing<KubeObject> & { kind: Kind; checks: Check[] })[] {
  return [...CHECKS_BY_KIND].map(([kind, all]) => {
    const checks = all.filter(({ checksInvalid }) => !checksInvalid);
    return {
      kind,
      checks,
      ...(checks.length > 0 ? subjects.of(kind) : invalidObjects(snapshot, kind)),
    };
  });
}

/**
 * Fills the cache that `diagnose` reads, an object at a time, and yields the share that is done.
 * The snapshot may change between two steps, since every subject is looked up again.
 */
export function* diagnosisSteps(snapshot: Snapshot): Generator<number> {
  const subjects = flatMap(subjectsByKind(snapshot), ({ items }) => items);
  for (const [index, subject] of subjects.entries()) {
    if (remarksOn(snapshot, subject)[0]?.hasSafeFix) withSafetyConfirmed(snapshot, subject);
    yield index / subjects.length;
  }
}

function whyIncomplete(
  { coverage }: Snapshot,
  { needs = [], checksEarly }: Check,
): string | undefined {
  if (isEarly(coverage) && !checksEarly) return STILL_BEING_READ;
  return kindsOf(needs).flatMap((kind) => coverage[kind]?.reason ?? [])[0];
}

interface Remark {
  subject: KubeObject;
  result: SubjectResult;
  hasSafeFix: boolean;
}

/** Nothing for a clean subject. */
function remarksOn(snapshot: Snapshot, subject: KubeObject): Remark[] {
  const result = checkSubject(snapshot, subject);
  if (result === CLEAN) return [];
  const hasSafeFix = result.faults.some(({ finding }) => finding.fixes.some(({ safe }) => safe));
  return [{ subject, result, hasSafeFix }];
}

/** One cause, one finding: a symptom adds its objects and URLs to the fault that explains it. */
function foldSymptoms(faults: readonly SeenFault[]): Finding[] {
  const explainers = new Map<string, SeenFault>();
  for (const fault of faults) {
    // Silencing a cause must not hide its symptoms.
    const { silenced, severity, check, object, related } = fault.finding;
    if (silenced) continue;
    const named = severity === "info" ? [] : [object, ...related];
    for (const key of [...fault.explains, ...named.map((ref) => CAUSE.finding(check, ref))])
      if (!explainers.has(key)) explainers.set(key, fault);
  }
  const causeOf = (fault: SeenFault, path: SeenFault[] = [fault]): SeenFault => {
    const cause = fault.symptomOf
      .map((key) => explainers.get(key))
      .find((other) => other && !path.includes(other));
    return cause ? causeOf(cause, [...path, cause]) : fault;
  };

  const roots = new Set(faults);
  const symptoms = new Map<SeenFault, Finding[]>();
  for (const fault of faults) {
    const cause = causeOf(fault);
    if (cause === fault || !roots.has(cause)) continue;
    roots.delete(fault);
    append(symptoms, cause, withSymptoms(fault.finding, symptoms.get(fault)));
  }
  return [...roots].map((root) => withSymptoms(root.finding, symptoms.get(root)));
}

function withSymptoms(root: Finding, symptoms: readonly Finding[] | undefined): Finding {
  if (!symptoms) return root;
  const related = [
    ...root.related,
    ...symptoms.flatMap(({ object, related }) => [object, ...related]),
  ];
  return {
    ...root,
    severity: symptoms.reduce(
      (worst, { severity, silenced }) =>
        !silenced && rank(severity) < rank(worst) ? severity : worst,
      root.severity,
    ),
    related: uniqueBy(related, refKey).filter((ref) => !sameRef(ref, root.object)),
    urls: unique([root, ...symptoms].flatMap(({ urls }) => urls)).slice(0, MOST_URLS),
  };
}

function rank(severity: Finding["severity"]): number {
  return SEVERITIES.indexOf(severity);
}

const CHECK_ORDER = new Map(CHECKS.map(({ id }, position) => [id, position]));

export function worstFirst(a: Finding, b: Finding): number {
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
