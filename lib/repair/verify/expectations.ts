import { isRoute, ROUTE_KINDS } from "@/lib/route-kinds";
import { uniqueBy } from "@/lib/shared/collections";
import { hashOf } from "@/lib/shared/hash";
import type { KubeObject } from "@/lib/snapshot/objects";
import { refKey } from "@/lib/snapshot/refs";
import { objectAt } from "@/lib/snapshot/snapshot";
import type { RepairContext } from "../context";
import { summaryOf, type RepairPlan } from "../preview/build-preview";
import type { RepairRecord } from "../history/record";
import { faultsOn } from "./recurrence";
import { releasesRerunBy } from "./releases";

/** Pods and EndpointSlices come and go by themselves, so an undo need not account for them. */
const LASTING_KINDS = [...ROUTE_KINDS, "Gateway", "Service", "Secret", "Certificate"];

/** Changes when an owner writes the route again. */
export function routingHash(object: KubeObject | undefined): string | undefined {
  return isRoute(object) ? hashOf([object.metadata.annotations ?? {}, object.spec], 16) : undefined;
}

/** What must happen before a plan that is about to be written counts as verified. */
export function expectationsOf(
  { source, snapshot }: RepairContext,
  { proposal, preview, predicted, introduced }: RepairPlan,
): Pick<
  RepairRecord,
  | "findings"
  | "setting"
  | "isMigration"
  | "awaited"
  | "generated"
  | "releases"
  | "contested"
  | "otherFaults"
> {
  const targets = preview.changes.map(({ object }) => object);
  const written = new Set(targets.map(refKey));
  const byOwners = predicted.filter(({ ref, object }) => object && !written.has(refKey(ref)));
  const objects = [...targets, ...proposal.findings.map(({ object }) => object)];
  const meant = new Set(proposal.findings.map(({ id }) => id));
  return {
    otherFaults: [...faultsOn(source.snapshot, objects).map(({ id }) => id), ...introduced].filter(
      (id) => !meant.has(id),
    ),
    findings: proposal.findings.map((finding) => ({
      ...summaryOf(finding),
      check: finding.check,
      url: finding.urls[0],
      mentions: uniqueBy(
        [...finding.related, ...finding.evidence.map(({ object }) => object)],
        ({ kind, namespace }) => `${kind}/${namespace}`,
      ),
    })),
    setting: proposal.setting,
    isMigration: proposal.isMigration,
    awaited: byOwners.flatMap(({ ref, object }) => {
      const was = routingHash(objectAt(snapshot, ref));
      return was === routingHash(object) ? [] : [{ object: ref, was }];
    }),
    generated: byOwners
      .map(({ ref }) => ref)
      .filter((ref) => LASTING_KINDS.includes(ref.kind) && !objectAt(snapshot, ref)),
    releases: releasesRerunBy(source, targets),
    contested:
      source.type === "live" &&
      preview.owners.some(({ managers }) => managers.some(({ reverts }) => reverts === "soon")),
  };
}
