import type { Finding } from "@/lib/checks/types";
import { hostKeysOf, isRouteKind, routeAt, servicesOf, type RouteObject } from "@/lib/route-kinds";
import { allRoutes, routesOnHost, routesUsing } from "@/lib/route-kinds/lookups";
import { claimsOf } from "@/lib/routing/claims";
import { runningControllers } from "@/lib/routing/controllers";
import { isAlb, loadBalancerOf } from "@/lib/routing/models/aws";
import { parseRequest } from "@/lib/routing/request";
import type { Trace } from "@/lib/routing/types";
import { flatMap, unique } from "@/lib/shared/collections";
import type { Kind } from "@/lib/snapshot/kinds";
import type { KubeObject } from "@/lib/snapshot/objects";
import { keyOf, namespaceOf, refKey, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import {
  defineIndex,
  listAll,
  listHeld,
  objectAt,
  type Focus,
  type Listing,
  type Snapshot,
} from "@/lib/snapshot/snapshot";
import { CHECKS } from "@/lib/checks";

// Routes and Services are many, so only those near the question are checked. Controllers, classes,
// Gateways and operators' resources are few, and all are checked, since any may be the cause.

/** What a diagnosis checks, and which of its findings that is enough for. */
export interface Subjects {
  of(kind: Kind): Listing<KubeObject>;
  /** Whether the cluster has any of the kind, even if `of` gives none. */
  existBeyond(kind: Kind): boolean;
  /** Whether checking more objects could change the finding, or add one that the question needs. */
  reachesBeyond(finding: Finding, explainsOthers: boolean): boolean;
}

/** The objects that traces pass, and the routes that compete for their requests. */
export function focusOn(snapshot: Snapshot, traces: readonly Trace[]): Focus {
  const metBy = (trace: Trace): ObjectRef[] => [
    ...trace.steps.flatMap(({ object }) => object ?? []),
    ...[trace, ...trace.losers].flatMap(({ rule }) => rule?.source ?? []),
    ...routesOnHost(snapshot, parseRequest(trace.url).host).items.map(refOf),
    ...[...(trace.redirects ?? []), ...(trace.others ?? [])].flatMap(metBy),
  ];
  return { objects: traces.flatMap(metBy) };
}

/** Every subject. Of ConfigMaps, checks are about those that a controller or the scheduler reads. */
export function allSubjects(snapshot: Snapshot): Subjects {
  return {
    of(kind) {
      if (kind !== "ConfigMap" || !snapshot.focus) return listAll(snapshot, kind);
      runningControllers(snapshot);
      return listHeld(snapshot, kind);
    },
    // Every cluster has its API server's Service and ConfigMaps, read or not.
    existBeyond: (kind) =>
      snapshot.focus !== undefined &&
      (kind === "Service" || kind === "ConfigMap" || listHeld(snapshot, kind).items.length > 0),
    reachesBeyond: () => false,
  };
}

export function subjectsInFocus(snapshot: Snapshot): Subjects {
  const { namespace, objects } = snapshot.focus ?? {};
  const everything = allSubjects(snapshot);
  if (!namespace && !objects) return everything;

  const asked = namespace
    ? allRoutes(snapshot, namespace).items
    : unique((objects ?? []).flatMap((ref) => routeAt(snapshot, ref) ?? []));
  const routes = new Set([...asked, ...neighboursOf(snapshot, asked)].map(keyOf));
  const named = new Set([...(objects ?? []).map(refKey), ...asked.map(keyOf)]);
  const isAskedAbout = (ref: ObjectRef): boolean =>
    named.has(refKey(ref)) || (namespace !== undefined && ref.namespace === namespace);

  return {
    of(kind) {
      const isNear =
        kind === "Service"
          ? servicesNear(snapshot, routes, isAskedAbout)
          : isRouteKind(kind) && ((route: KubeObject) => routes.has(keyOf(route)));
      if (!isNear) return everything.of(kind);
      const { items, unseen } = listHeld(snapshot, kind);
      return { items: items.filter(isNear), unseen };
    },
    existBeyond: everything.existBeyond,
    reachesBeyond(finding, explainsOthers) {
      const { object, related, severity, check } = finding;
      const relatedRoutes = related.filter(({ kind }) => isRouteKind(kind));
      if (![object, ...relatedRoutes].some(isAskedAbout)) return false;
      if (severity === "info" && !explainsOthers) return false;
      // Any route may redirect into a loop, and is then reported with it.
      if (check === "redirect-loop") return true;
      if (isOfOneApp(finding)) return relatedRoutes.some((ref) => !routes.has(refKey(ref)));
      // Symptoms add to a finding's severity, objects and URLs. A trace shows only the first.
      return namespace !== undefined || severity !== "error";
    },
  };
}

const APP_KINDS: Kind[] = ["Service", "RayCluster", "RayService", "ArgoCD"];
const OF_LOAD_BALANCERS = new Set(
  CHECKS.filter(({ family }) => family === "Load balancers").map(({ id }) => id),
);

/** Unlike a controller's or a Gateway's, such a finding names every route that shows a symptom. */
function isOfOneApp({ object, check }: Finding): boolean {
  return (
    isRouteKind(object.kind) || (APP_KINDS.includes(object.kind) && !OF_LOAD_BALANCERS.has(check))
  );
}

/** The routes whose findings may name one of these: they share a host, a Service or an ALB. */
function neighboursOf(snapshot: Snapshot, routes: readonly RouteObject[]): RouteObject[] {
  const hosts = new Set(flatMap(routes, hostKeysOf));
  const wildcards = [...hosts].filter(isWide);
  const sharesHost = (host: string): boolean =>
    hosts.has(host) ||
    wildcards.some((wide) => covers(wide, host)) ||
    (isWide(host) && [...hosts].some((own) => covers(host, own)));
  const balancers = unique(
    routes.flatMap((route) =>
      route.kind === "Ingress" && claimsOf(snapshot, route).controllers.some(isAlb)
        ? loadBalancerOf(snapshot, route)
        : [],
    ),
  );
  return [
    ...allRoutes(snapshot).items.filter((other) => hostKeysOf(other).some(sharesHost)),
    ...flatMap(routes, servicesOf).flatMap(
      ({ ref }) => routesUsing(snapshot, ref.namespace ?? "", ref.name).items,
    ),
    ...balancers.flatMap(({ members }) => members.map(({ ingress }) => ingress)),
  ];
}

const isWide = (host: string): boolean => host === "" || host.startsWith("*");
const covers = (wide: string, host: string): boolean => host.endsWith(wide.slice(1));

const loadBalancers = defineIndex({
  id: "service-load-balancer",
  kind: "Service",
  keys: ({ spec }) => (spec?.type === "LoadBalancer" ? [""] : []),
  selections: () => [{ field: "spec.type=LoadBalancer" }],
});

/**
 * Tells the Services that are asked about, that these routes use, or that may be the way into a
 * controller. The routes' own checks ask for their Services; this asks for the others.
 */
function servicesNear(
  snapshot: Snapshot,
  routes: ReadonlySet<string>,
  isAskedAbout: (ref: ObjectRef) => boolean,
): (service: KubeObject) => boolean {
  const controllers = runningControllers(snapshot).items;
  const namespaces = unique([
    snapshot.focus?.namespace,
    ...controllers.map(({ workload }) => workload?.namespace),
  ]);
  const listed = new Set<KubeObject | undefined>([
    ...namespaces.flatMap((each) => (each ? listAll(snapshot, "Service", each).items : [])),
    ...controllers.map(({ publishedService: ref }) => ref && objectAt(snapshot, ref)),
    ...snapshot.find(loadBalancers, "").items,
  ]);
  return (service) =>
    listed.has(service) ||
    isAskedAbout(refOf(service)) ||
    routesUsing(snapshot, namespaceOf(service), service.metadata.name).items.some((route) =>
      routes.has(keyOf(route)),
    );
}
