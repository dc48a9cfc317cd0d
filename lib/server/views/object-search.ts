import { servicesOfHead } from "@/lib/checks/ray/ray-facts";
import { parentsOfRule } from "@/lib/diagnosis/gateway-scope";
import { hostsOf, isRoute } from "@/lib/route-kinds";
import { urlSearchedFor } from "@/lib/routing/paste";
import { listRoutes } from "@/lib/routing/table";
import type { ObjectOf } from "@/lib/snapshot/objects";
import { nameOf, refKey, refOf } from "@/lib/snapshot/refs";
import { listAll, type Listing, type Snapshot } from "@/lib/snapshot/snapshot";
import type { ListedKind } from "./facts";
import type { ListQuery } from "./queries";

/** The routes that a URL finds, and their Gateways and Services. */
function keysOnTheWay(snapshot: Snapshot, q: string): Set<string> {
  const routes = urlSearchedFor(q) ? listRoutes(snapshot, { q }) : [];
  const refs = routes.flatMap(({ rule }) => [
    rule.source,
    ...parentsOfRule(snapshot, rule),
    ...rule.backends.flatMap(({ service }) =>
      service ? { kind: "Service" as const, ...service } : [],
    ),
  ]);
  return new Set(refs.map(refKey));
}

/** By name, by host, or by a URL that leads through them. */
export function objectsMatching(
  snapshot: Snapshot,
  kinds: readonly ListedKind[],
  { namespace, q = "" }: ListQuery,
): Listing<ObjectOf<ListedKind>> {
  const text = q.trim().toLowerCase();
  const onTheWay = keysOnTheWay(snapshot, q);
  const isOnTheWay = (object: ObjectOf<ListedKind>): boolean =>
    object.kind === "RayCluster"
      ? servicesOfHead(snapshot, object).some((name) =>
          onTheWay.has(refKey({ ...refOf(object), kind: "Service", name })),
        )
      : onTheWay.has(refKey(refOf(object)));
  const listings = kinds.map((kind) =>
    listAll(snapshot, kind, kind === "IngressClass" ? undefined : namespace),
  );
  return {
    items: listings.flatMap(({ items }) =>
      items.filter(
        (object) =>
          nameOf(object).includes(text) ||
          (isRoute(object) && hostsOf(object).some((host) => host.includes(text))) ||
          (onTheWay.size > 0 && isOnTheWay(object)),
      ),
    ),
    unseen: listings.find(({ unseen }) => unseen)?.unseen,
  };
}
