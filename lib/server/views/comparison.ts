import { compareControllers, type Migration, type Provider } from "@/lib/diagnosis/migration";
import { pageOf } from "@/lib/server/paging";
import { groupBy, uniqueBy } from "@/lib/shared/collections";
import { refKey, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { ListQuery } from "./queries";

export interface ComparedIngress extends Pick<Migration, "routeChanges" | "lostAnnotations"> {
  object: ObjectRef;
}

export interface ComparisonView extends Pick<
  Migration,
  "target" | "ingresses" | "urls" | "assumptions"
> {
  changedUrls: number;
  lostAnnotations: number;
  /** The Ingresses that would differ, those with changed URLs first. */
  rows: ComparedIngress[];
  total: number;
}

export function comparisonView(
  snapshot: Snapshot,
  query: ListQuery & { provider: Provider },
): ComparisonView {
  const { routeChanges, lostAnnotations, ...summary } = compareControllers(
    snapshot,
    query.provider,
    query.namespace,
  );
  const changes = groupBy(routeChanges, ({ object }) => refKey(object));
  const losses = groupBy(lostAnnotations, ({ object }) => refKey(object));
  const objects = uniqueBy(
    [...routeChanges, ...lostAnnotations].map(({ object }) => object),
    refKey,
  );
  return {
    ...summary,
    changedUrls: routeChanges.length,
    lostAnnotations: lostAnnotations.length,
    rows: pageOf(objects, query).map((object) => ({
      object,
      routeChanges: changes.get(refKey(object)) ?? [],
      lostAnnotations: losses.get(refKey(object)) ?? [],
    })),
    total: objects.length,
  };
}
