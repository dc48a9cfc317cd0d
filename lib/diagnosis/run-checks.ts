import { uniqueBy } from "@/lib/shared/collections";
import { hashOf } from "@/lib/shared/hash";
import type { Check, Fault, FixDraft } from "@/lib/checks/define";
import type { Evidence, Finding, Fix } from "@/lib/checks/types";
import { controllerOwnerOf } from "@/lib/owners/generated";
import { plannedIngresses } from "@/lib/owners/planned";
import { isEarly } from "@/lib/snapshot/coverage";
import type { KubeObject } from "@/lib/snapshot/objects";
import { keyOf, refKey, refOf, sameRef } from "@/lib/snapshot/refs";
import { defineQuery, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { applicable, CHANGE_CHECKS, checksOf, PLANNED_CHECKS } from "./choose-checks";
import { unlessPlaceholder } from "./placeholders";

const IGNORE_ANNOTATION = "ingress-doctor/ignore";

export interface SeenFault {
  finding: Finding;
  explains: string[];
  symptomOf: string[];
}

export interface SubjectResult {
  faults: readonly SeenFault[];
  notChecked: readonly { check: string; reason: string }[];
}

export const CLEAN: SubjectResult = { faults: [], notChecked: [] };

/** Every check of one object. It runs again only when something that it read has changed. */
export const checkSubject = defineQuery(
  "subject",
  keyOf,
  (snapshot: Snapshot, given: KubeObject): SubjectResult => {
    const subject = objectAt(snapshot, refOf(given));
    if (!subject) return CLEAN;
    const isDeleted = subject.metadata.deletionTimestamp !== undefined;
    const faults: SeenFault[] = [];
    const notChecked: SubjectResult["notChecked"][number][] = [];
    const runChecks = (checks: readonly Check[], object: KubeObject): void => {
      const context = { snapshot, object };
      for (const check of applicable(checks, context)) {
        for (const yielded of check.run(context)) {
          const result = unlessPlaceholder(snapshot, check.id, object, yielded);
          if (result.type === "not-checked")
            notChecked.push({ check: check.id, reason: result.reason });
          else
            faults.push({
              finding: findingFrom(snapshot, check, subject, object, result),
              explains: result.explains ?? [],
              symptomOf: result.symptomOf ?? [],
            });
        }
      }
    };

    const early = isEarly(snapshot.coverage);
    runChecks(checksOf(subject.kind, isDeleted, early), subject);
    for (const planned of isDeleted || early ? [] : plannedIngresses(snapshot, subject))
      runChecks(PLANNED_CHECKS, planned);
    return faults.length + notChecked.length === 0
      ? CLEAN
      : { faults: uniqueBy(faults, ({ finding }) => finding.id), notChecked };
  },
);

/** What only the comparison with an earlier snapshot shows of one object. */
export function checkChange(before: Snapshot, snapshot: Snapshot, object: KubeObject): Finding[] {
  return CHANGE_CHECKS.filter(({ subjects }) => subjects.includes(object.kind)).flatMap((check) =>
    [...check.run({ snapshot, object, before })].flatMap((result) =>
      result.type === "not-checked" ? [] : findingFrom(snapshot, check, object, object, result),
    ),
  );
}

/** `checked` differs from `subject` for an Ingress that the subject's operator has yet to make. */
function findingFrom(
  snapshot: Snapshot,
  check: Check,
  subject: KubeObject,
  checked: KubeObject,
  fault: Fault,
): Finding {
  // The id follows the checked object, so it stays the same once a planned Ingress exists.
  const id = hashOf([check.id, keyOf(checked), fault.key ?? ""], 12);
  const object = refOf(subject);
  const owner = controllerOwnerOf(snapshot, checked);
  const evidence: Evidence[] = [
    { object, field: checked === subject ? fault.at : undefined },
    ...(fault.evidence ?? []),
  ];
  const related = [
    ...(owner.state === "present" ? [refOf(owner.value)] : []),
    ...evidence.map((entry) => entry.object),
    ...(fault.related ?? []),
  ];
  const ignored = subject.metadata.annotations?.[IGNORE_ANNOTATION]?.split(",").map((entry) =>
    entry.trim(),
  );
  return {
    id,
    check: check.id,
    severity: fault.severity ?? check.severity,
    object,
    related: uniqueBy(related, refKey).filter((ref) => !sameRef(ref, object)),
    summary: checked === subject ? fault.summary : `Once the operator makes it: ${fault.summary}`,
    detail: fault.detail,
    evidence,
    urls: fault.urls ?? [],
    fixes: uniqueBy(
      (fault.fixes ?? []).flatMap((draft) => fixFrom(id, draft)),
      (fix) => fix.id,
    ),
    ...(fault.command && { command: fault.command }),
    ...(fault.blocking && { incurable: true }),
    ...(fault.transient && { awaited: true }),
    ...(fault.unlisted && { unlisted: true }),
    ...((ignored?.includes(check.id) || ignored?.includes(id)) && {
      silenced: `the ${IGNORE_ANNOTATION} annotation`,
    }),
  };
}

function fixFrom(
  findingId: string,
  { slug, title, plan, safe = false, consequence }: FixDraft,
): Fix[] {
  if (!plan?.changes.length) return [];
  const stated = [consequence, plan.caveat].filter(Boolean).join(" ");
  const id = `${findingId}-${slug.toLowerCase().replace(/[^a-z0-9.]+/g, "-")}`;
  return [
    {
      id,
      title,
      safe: safe && !stated,
      ...(stated && { consequence: stated }),
      changes: plan.changes,
    },
  ];
}
