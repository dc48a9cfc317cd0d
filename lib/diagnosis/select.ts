import { isRouteKind } from "@/lib/route-kinds";
import { append, perObject } from "@/lib/shared/collections";
import type { Finding, Severity } from "@/lib/checks/types";
import { qualifiedName, refKey, type FieldPath, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { diagnose } from "./diagnose";
import { tallyUnchecked } from "./not-checked";
import type { Diagnosis, FindingFilter, FindingList, PublicFinding } from "./types";
import { findingsOfUrl } from "./url-search";

export type Locate = (ref: ObjectRef, field?: FieldPath) => Finding["source"];

export function publicFinding(finding: Finding, locate?: Locate): PublicFinding {
  const source = locate?.(finding.object, finding.evidence[0]?.field);
  return {
    ...finding,
    ...(source && { source }),
    fixes: finding.fixes.map(({ changes: _previewed, ...fix }) => fix),
  };
}

/** A fault elsewhere counts too when it breaks something here, as a controller's does. */
function touchesNamespace({ object, related }: Finding, namespace: string): boolean {
  return (
    object.namespace === namespace ||
    related.some((ref) => ref.namespace === namespace && isRouteKind(ref.kind))
  );
}

const searchText = perObject(({ id, check, object, related, summary, urls }: Finding) =>
  [id, check, object.kind, summary, ...urls, ...[object, ...related].map(qualifiedName)]
    .join(" ")
    .toLowerCase(),
);

export function listFindings(
  snapshot: Snapshot,
  filter: FindingFilter = {},
  locate?: Locate,
  /** What a change introduces, which may include findings that the snapshot alone does not show. */
  introduced: readonly Finding[] = [],
): FindingList {
  const { namespace, severity, ignore = [], named = [] } = filter;
  const { findings, notChecked, unchecked, faultIds } = diagnose(snapshot);
  const inScope = [...introduced.filter(({ id }) => !faultIds.has(id)), ...findings]
    .filter(({ id, unlisted }) => !unlisted || named.includes(id))
    .filter((finding) => !namespace || touchesNamespace(finding, namespace))
    .map((finding) =>
      ignore.includes(finding.check) || ignore.includes(finding.id)
        ? { ...finding, silenced: "--ignore" }
        : finding,
    );

  const counts = countSeverities(inScope.filter(({ silenced }) => !silenced));
  const words = filter.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const byUrl = findingsOfUrl(snapshot, filter.q);
  const shown = inScope.filter(
    (finding) =>
      (filter.showSilenced || !finding.silenced) &&
      (!severity || finding.severity === severity) &&
      (byUrl.has(finding.id) || words.every((word) => searchText(finding).includes(word))),
  );
  return {
    version: 1,
    findings: shown.map((finding) => publicFinding(finding, locate)),
    notChecked: namespace ? tallyUnchecked(unchecked, namespace) : notChecked,
    counts,
    silenced: inScope.filter(({ silenced }) => silenced).length,
  };
}

const byObject = perObject(({ findings }: Diagnosis) => {
  const index = new Map<string, Finding[]>();
  for (const finding of findings) {
    if (!finding.silenced && !finding.unlisted)
      for (const ref of [finding.object, ...finding.related]) append(index, refKey(ref), finding);
  }
  return index;
});

/** The findings on an object or related to it, worst first, without silenced or unlisted ones. */
export function findingsAbout(snapshot: Snapshot, ref: ObjectRef): Finding[] {
  return byObject(diagnose(snapshot)).get(refKey(ref)) ?? [];
}

export function countSeverities(
  findings: readonly { severity: Severity }[],
): Record<Severity, number> {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}
