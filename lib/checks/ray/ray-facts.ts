import { unique, uniqueBy } from "@/lib/shared/collections";
import { headServiceName, operatorLabels } from "@/lib/owners/kuberay";
import { isRayDashboard } from "@/lib/routing/ray-dashboard";
import type { RouteObject } from "@/lib/route-kinds";
import { routesUsing } from "@/lib/route-kinds/lookups";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import type { Rule } from "@/lib/route-kinds/types";
import type { Ingress, RayCluster } from "@/lib/snapshot/objects";
import { keyOf, namespaceOf, type FieldPath } from "@/lib/snapshot/refs";
import { servicesSelecting } from "@/lib/snapshot/services";
import { joinListings, type Listing, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Precondition } from "../define";

export const ENABLE_INGRESS: FieldPath = ["spec", "headGroupSpec", "enableIngress"];

export function isGeneratedByRay({ metadata }: Ingress): boolean {
  return metadata.ownerReferences?.some(({ kind }) => kind === "RayCluster") ?? false;
}

export function dashboardRulesOf(snapshot: Snapshot, ingress: Ingress): Rule[] {
  return pathRulesOf(ingress).filter(
    ({ backend }) => isGeneratedByRay(ingress) || isRayDashboard(snapshot, backend),
  );
}

export const reachesDashboard: Precondition<"Ingress"> = ({ snapshot, object }) =>
  dashboardRulesOf(snapshot, object).length > 0;

/** The head Service, and any other that selects the head: a RayService's, or one made by hand. */
export function servicesOfHead(snapshot: Snapshot, cluster: RayCluster): string[] {
  const labels = {
    ...operatorLabels(cluster),
    "ray.io/node-type": "head",
    "ray.io/group": "headgroup",
    "ray.io/is-ray-node": "yes",
    "ray.io/serve": "true",
    ...cluster.spec?.headGroupSpec?.template?.metadata?.labels,
  };
  return unique([
    headServiceName(snapshot, cluster),
    ...servicesSelecting(snapshot, namespaceOf(cluster), labels).map(
      ({ metadata }) => metadata.name,
    ),
  ]);
}

export function routesReaching(snapshot: Snapshot, cluster: RayCluster): Listing<RouteObject> {
  const { items, unseen } = joinListings(
    servicesOfHead(snapshot, cluster).map((name) =>
      routesUsing(snapshot, namespaceOf(cluster), name),
    ),
  );
  return { items: uniqueBy(items, keyOf), unseen };
}
