import { hostKeysOf, isRoute, isRouteKind, servicesOf, type RouteObject } from "@/lib/route-kinds";
import { ingressesUsing } from "@/lib/route-kinds/ingress/lookups";
import { routesOnHost, routesUsing } from "@/lib/route-kinds/lookups";
import { claimsOf } from "@/lib/routing/claims";
import { runningControllers, workloadOf } from "@/lib/routing/controllers";
import { modelOf } from "@/lib/routing/models";
import type { Side } from "@/lib/routing/models/nginx";
import { unique } from "@/lib/shared/collections";
import type { Kind } from "@/lib/snapshot/kinds";
import type { KubeObject } from "@/lib/snapshot/objects";
import { namespaceOf, refKey, type ObjectRef } from "@/lib/snapshot/refs";
import { SERVICE_NAME_LABEL, servicesSelecting } from "@/lib/snapshot/services";
import { defineIndex, listAll, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { templateLabels } from "@/lib/snapshot/workloads";

/** No controller reads these. What their operators make of them is overlaid too. */
const OWNER_KINDS: Kind[] = ["RayCluster", "RayService", "ArgoCD"];

const REACHES_OTHER_HOSTS = /\/(canary|server-alias|from-to-www-redirect)$/;
const NAMES_OTHER_HOSTS = /\/(server-alias|from-to-www-redirect)$/;

const byNamedService = defineIndex({
  id: "ingress-annotated-service",
  kind: "Ingress",
  ignoresStatus: true,
  keys: ({ metadata: { annotations = {} } }) =>
    Object.entries(annotations).flatMap(([key, value]) =>
      key.endsWith("/default-backend") ? value.trim().split("/").slice(-1) : [],
    ),
});

function actionsOf({ metadata: { annotations = {} } }: KubeObject): string[] {
  return Object.entries(annotations).flatMap(([key, value]) =>
    key.includes("/actions.") ? value : [],
  );
}

const withActions = defineIndex({
  id: "ingress-actions",
  kind: "Ingress",
  namespaced: true,
  ignoresStatus: true,
  keys: (ingress) => (actionsOf(ingress).length > 0 ? [""] : []),
});

export interface Nearby {
  hosts: string[];
  sides: [before: Side, after: Side];
}

/**
 * The hosts whose answers an everyday change can alter, found without tracing the whole cluster.
 * Undefined when it may reach further, as through a controller, a wildcard or a canary.
 */
export function nearbyHosts(
  before: Snapshot,
  after: Snapshot,
  changed: readonly ObjectRef[],
): Nearby | undefined {
  const [was, is] = [sideOf(before, changed), sideOf(after, changed)];
  if (!was || !is) return undefined;

  const touched = [...was.touched, ...is.touched];
  const hosts = unique(touched.flatMap(hostKeysOf));
  const neighbours = [before, after].flatMap((snapshot) =>
    hosts.flatMap((host) => routesOnHost(snapshot, host).items),
  );
  // Only routes decide where a canary attaches, so one next door carries no Service's change away.
  const spreading = changed.some(({ kind }) => isRouteKind(kind))
    ? REACHES_OTHER_HOSTS
    : NAMES_OTHER_HOSTS;
  return touched.every((route) => staysOnItsHosts(route, REACHES_OTHER_HOSTS)) &&
    neighbours.every((route) => staysOnItsHosts(route, spreading))
    ? { hosts, sides: [was, is] }
    : undefined;
}

function sideOf(snapshot: Snapshot, refs: readonly ObjectRef[]): Side | undefined {
  const touched = new Set<RouteObject>();
  const followed = new Set<string>();
  for (const object of refs.flatMap((ref) => objectAt(snapshot, ref) ?? [])) {
    const routes = routesTouchedBy(snapshot, object, followed);
    if (!routes || routes.some((route) => couplesHosts(snapshot, route))) return undefined;
    for (const route of routes) touched.add(route);
  }
  return { snapshot, touched: [...touched] };
}

function couplesHosts(snapshot: Snapshot, route: RouteObject): boolean {
  return claimsOf(snapshot, route).controllers.some(
    (controller) => modelOf(controller).couplesHosts,
  );
}

/** Whether a TraefikService or an ALB action may lead to it. */
function isReachedIndirectly(snapshot: Snapshot, namespace: string, service: string): boolean {
  const actions = snapshot.find(withActions, "", namespace).items.flatMap(actionsOf);
  const splits = listAll(snapshot, "TraefikService").items.map(({ spec }) =>
    JSON.stringify(spec ?? {}),
  );
  return [...actions, ...splits].some((text) => text.includes(service));
}

function shapesUpstream({ metadata: { annotations = {} } }: KubeObject): boolean {
  return Object.keys(annotations).some((key) => /\/(service-upstream|canary)$/.test(key));
}

/** `followed` holds the Services whose other users are known already, since thousands may share one. */
function routesTouchedBy(
  snapshot: Snapshot,
  object: KubeObject,
  followed: Set<string>,
): RouteObject[] | undefined {
  if (object.kind === "Ingress") {
    // The oldest Ingress that names a Service can set how the others reach it.
    const sharers = servicesOf(object).map(({ ref }) => {
      if (followed.has(refKey(ref))) return [];
      followed.add(refKey(ref));
      return ingressesUsing(snapshot, namespaceOf(object), ref.name).items;
    });
    return [object, ...sharers.filter((users) => users.some(shapesUpstream)).flat()];
  }
  if (isRoute(object)) return [object];
  if (object.kind !== "Service" && object.kind !== "EndpointSlice")
    return OWNER_KINDS.includes(object.kind) ? [] : undefined;

  const namespace = namespaceOf(object);
  const name =
    object.kind === "Service"
      ? object.metadata.name
      : (object.metadata.labels?.[SERVICE_NAME_LABEL] ?? "");
  if (
    isReachedIndirectly(snapshot, namespace, name) ||
    belongsToController(snapshot, namespace, name)
  )
    return undefined;
  return [
    ...routesUsing(snapshot, namespace, name).items,
    ...snapshot.find(byNamedService, name).items,
  ];
}

/** A controller's settings may name it as the backend for every host, or it leads to its ports. */
function belongsToController(snapshot: Snapshot, namespace: string, service: string): boolean {
  const { items } = runningControllers(snapshot);
  return (
    JSON.stringify(items).includes(service) ||
    items.some((controller) => {
      const workload =
        controller.workload?.namespace === namespace && workloadOf(snapshot, controller);
      const own = workload ? servicesSelecting(snapshot, namespace, templateLabels(workload)) : [];
      return own.some(({ metadata }) => metadata.name === service);
    })
  );
}

function staysOnItsHosts(route: RouteObject, spreading: RegExp): boolean {
  return (
    (route.kind !== "Ingress" || route.spec?.defaultBackend === undefined) &&
    hostKeysOf(route).every((host) => host !== "" && !host.startsWith("*")) &&
    !Object.keys(route.metadata.annotations ?? {}).some((key) => spreading.test(key))
  );
}
