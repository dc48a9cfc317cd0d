import { DASHBOARD_WARNING } from "@/lib/owners/kuberay";
import { rulesOf, type RouteObject } from "@/lib/route-kinds";
import { claimsOf, claimsOfUnstored } from "@/lib/routing/claims";
import { guardName, type Guard, type GuardKind } from "@/lib/routing/guards";
import { modelOf } from "@/lib/routing/models";
import { guardsAskedBy, isNginx, readIngress } from "@/lib/routing/models/nginx";
import { namespaceOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";

/** These keep strangers out over plain HTTP too. */
const RESTRICTING: GuardKind[] = ["allowlist", "password", "external-auth"];

/** For a fix that makes a Ray dashboard answer on these routes. It asks for no guard that all have. */
export function dashboardWarning(snapshot: Snapshot, ...routes: RouteObject[]): string {
  const restrictions = routes
    .flatMap((route) => guardsOfEachRule(snapshot, route))
    .map((guards) => guards.find(({ kind }) => RESTRICTING.includes(kind)));
  const [guard] = restrictions;
  return guard && restrictions.every(Boolean)
    ? `The ${guardName(guard.kind)} (${guard.setting}) restricts the dashboard. Anyone it lets in gets write access to the Ray cluster and can run code on it.`
    : DASHBOARD_WARNING;
}

function guardsOfEachRule(snapshot: Snapshot, route: RouteObject): (readonly Guard[])[] {
  const isPlanned =
    snapshot.get(route.kind, namespaceOf(route), route.metadata.name).state !== "present";
  const { controllers } = (isPlanned ? claimsOfUnstored : claimsOf)(snapshot, route);
  if (controllers.length === 0) return [[]];
  return controllers.flatMap((controller) => {
    if (!isPlanned)
      return rulesOf(route).map(
        (rule) => modelOf(controller).guards(snapshot, controller, route, rule)?.guards ?? [],
      );
    // No routing table holds it yet, so only its annotations can tell.
    if (route.kind !== "Ingress" || !isNginx(controller)) return [[]];
    const { settings } = controller;
    return [guardsAskedBy(settings, readIngress(snapshot, settings, route))];
  });
}
