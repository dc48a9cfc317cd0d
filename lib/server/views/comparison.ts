import { compareControllers, type Migration, type Provider } from "@/lib/diagnosis/migration";
import type { Diff } from "@/lib/diagnosis/diff";
import { pageOf } from "../http/paging";
import { groupBy, uniqueBy } from "@/lib/shared/collections";
import { refKey, type ObjectRef } from "@/lib/snapshot/refs";
import { defineQuery, listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { defineJob, hasManyIngresses } from "../jobs/job";
import { MOST_EFFECTS } from "./brief-effects";
import type { ListQuery } from "./queries";

export interface ComparedIngress extends Pick<
  Migration,
  "routeChanges" | "lostAnnotations" | "lostRestrictions"
> {
  object: ObjectRef;
}

export interface ComparisonView extends Pick<
  Migration,
  "target" | "ingresses" | "urls" | "assumptions" | keyof Diff
> {
  changedUrls: number;
  lostAnnotations: number;
  lostRestrictions: number;
  /** The Ingresses that would differ, first those left less guarded, then those with changed URLs. */
  rows: ComparedIngress[];
  total: number;
}

type WholeComparison = Omit<ComparisonView, "total">;

interface Choice {
  provider: Provider;
  namespace?: string;
}

function compareAll(snapshot: Snapshot, { provider, namespace }: Choice): WholeComparison {
  const { routeChanges, lostAnnotations, lostRestrictions, ...summary } = compareControllers(
    snapshot,
    provider,
    namespace,
  );
  const changes = groupBy(routeChanges, ({ object }) => refKey(object));
  const losses = groupBy(lostAnnotations, ({ object }) => refKey(object));
  const openings = groupBy(lostRestrictions, ({ object }) => refKey(object));
  const objects = uniqueBy(
    [...lostRestrictions, ...routeChanges, ...lostAnnotations].map(({ object }) => object),
    refKey,
  );
  return {
    ...summary,
    differences: summary.differences.slice(0, MOST_EFFECTS),
    unproven: summary.unproven.slice(0, MOST_EFFECTS),
    changedUrls: routeChanges.length,
    lostAnnotations: lostAnnotations.length,
    lostRestrictions: lostRestrictions.length,
    rows: objects.map((object) => ({
      object,
      routeChanges: changes.get(refKey(object)) ?? [],
      lostRestrictions: openings.get(refKey(object)) ?? [],
      lostAnnotations: losses.get(refKey(object)) ?? [],
    })),
  };
}

/** It walks every host, which turning a page must not repeat. */
const cachedComparison = defineQuery(
  "controller-comparison",
  ({ provider, namespace = "" }) => `${provider}/${namespace}`,
  compareAll,
);

export function comparisonView(
  snapshot: Snapshot,
  query: ListQuery & { provider: Provider },
): ComparisonView {
  const { provider, namespace } = query;
  // A caller can make up any number of namespaces, and each would stay in the cache.
  const hasIngresses = listAll(snapshot, "Ingress", namespace).items.length > 0;
  const whole = (hasIngresses ? cachedComparison : compareAll)(snapshot, { provider, namespace });
  return { ...whole, rows: pageOf(whole.rows, query), total: whole.rows.length };
}

export const comparisonJob = defineJob({
  name: "controller-comparison",
  run: comparisonView,
  // Whatever the namespace, every Ingress is moved.
  isHeavy: (snapshot) => hasManyIngresses(snapshot),
  onePass: true,
});
