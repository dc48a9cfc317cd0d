import type { Finding } from "@/lib/checks/types";
import { listFindings } from "@/lib/diagnosis/select";
import { listRoutes } from "@/lib/routing/table";
import { unique } from "@/lib/shared/collections";
import { refOf, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { pageOf } from "../http/paging";
import { LISTED_KINDS } from "./facts";
import { objectsMatching } from "./object-search";
import type { ListQuery } from "./queries";

/** The first few of everything that a text finds. */
export interface SearchView {
  hosts: string[];
  objects: ObjectRef[];
  findings: Pick<Finding, "id" | "severity" | "summary">[];
}

const MOST_OF_EACH = 6;

export function searchView(
  snapshot: Snapshot,
  { namespace, q = "", limit = MOST_OF_EACH }: ListQuery,
  ignore: readonly string[],
): SearchView {
  const wanted = q.trim().toLowerCase();
  // What has the very name comes first, then what holds it.
  const best = <T>(items: readonly T[], nameOf: (item: T) => string): T[] => {
    const rankOf = (item: T): number =>
      nameOf(item) === wanted ? 0 : nameOf(item).includes(wanted) ? 1 : 2;
    return pageOf(
      items.toSorted((a, b) => rankOf(a) - rankOf(b)),
      { limit },
    );
  };
  const hosts = unique(
    listRoutes(snapshot, { namespace, q }).flatMap(({ rule }) => rule.host || []),
  );
  const objects = objectsMatching(snapshot, LISTED_KINDS, { namespace, q }).items;
  const { findings } = listFindings(snapshot, { namespace, q, ignore });
  return {
    hosts: best(hosts, (host) => host),
    objects: best(objects, ({ metadata }) => metadata.name).map(refOf),
    findings: pageOf(findings, { limit }).map(({ id, severity, summary }) => ({
      id,
      severity,
      summary,
    })),
  };
}
