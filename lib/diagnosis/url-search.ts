import { urlSearchOf } from "@/lib/routing/search";
import { listRoutes } from "@/lib/routing/table";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { findingsOnPath } from "./on-path";

/** The ids of the findings that a searched URL meets, or any URL of a searched host. */
export function findingsOfUrl(snapshot: Snapshot, q: string | undefined): Set<string> {
  const search = urlSearchOf(snapshot, q);
  if (!search) return new Set();
  const rules = search.isWholeHost ? listRoutes(snapshot).map(({ rule }) => rule) : [];
  const paths = [
    ...search.traces.flatMap((first) => [first, ...(first.redirects ?? [])]),
    ...rules.filter(search.finds),
  ];
  return new Set(
    paths.flatMap((path) => findingsOnPath(snapshot, path).map(({ finding }) => finding.id)),
  );
}
