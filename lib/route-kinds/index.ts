import { flatMap, groupBy, perObject } from "@/lib/shared/collections";
import type { Kind } from "@/lib/snapshot/kinds";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import type { ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { grpcRouteKind } from "./grpc-route/adapter";
import { httpRouteKind } from "./http-route/adapter";
import { ingressRouteKind } from "./ingress-route/adapter";
import { ingressKind } from "./ingress/adapter";
import type { Reference, RouteKind, Rule } from "./types";

/** The registry: one line for each kind of route. */
const ADAPTERS = {
  Ingress: ingressKind,
  HTTPRoute: httpRouteKind,
  GRPCRoute: grpcRouteKind,
  IngressRoute: ingressRouteKind,
} satisfies { [K in Kind]?: RouteKind<K> };

export type RouteKindName = keyof typeof ADAPTERS;
export type RouteObject = ObjectOf<RouteKindName>;

export const ROUTE_KINDS = Object.keys(ADAPTERS) as RouteKindName[];

export function isRouteKind(kind: string): kind is RouteKindName {
  return Object.hasOwn(ADAPTERS, kind);
}

export function isRoute(object: KubeObject | undefined): object is RouteObject {
  return object !== undefined && isRouteKind(object.kind);
}

export function adapterOf({ kind }: { kind: RouteKindName }): RouteKind<RouteKindName> {
  return ADAPTERS[kind] as RouteKind<RouteKindName>;
}

export function routeAt(snapshot: Snapshot, ref: ObjectRef): RouteObject | undefined {
  const object = objectAt(snapshot, ref);
  return isRoute(object) ? object : undefined;
}

export function rulesOf(route: RouteObject): readonly Rule[] {
  return adapterOf(route).rules(route);
}

/** Up to so many rules, a search costs less than an index. */
const FEW_RULES = 32;

const rulesByHost = perObject((route: RouteObject) => groupBy(rulesOf(route), ({ host }) => host));

/** Those that are written for this very name. */
export function rulesNaming(route: RouteObject, host: string): readonly Rule[] {
  const rules = rulesOf(route);
  return rules.length > FEW_RULES
    ? (rulesByHost(route).get(host) ?? [])
    : rules.filter((rule) => rule.host === host);
}

export function hostsOf(route: RouteObject): readonly string[] {
  return adapterOf(route).hosts(route);
}

/** A route that names no host at all is filed under any host. */
export function hostKeysOf(route: RouteObject): readonly string[] {
  const hosts = hostsOf(route);
  return hosts.length > 0 ? hosts : [""];
}

export function servicesOf(route: RouteObject): Reference[] {
  return flatMap(rulesOf(route), ({ backends }) =>
    flatMap(backends, ({ service }): Reference[] => {
      if (!service) return [];
      const { namespace, name, port } = service;
      return [{ ref: { kind: "Service", namespace, name }, port }];
    }),
  );
}

/** Every object that a route names. */
export function referencesOf(route: RouteObject): Reference[] {
  return [...servicesOf(route), ...adapterOf(route).references(route)];
}
