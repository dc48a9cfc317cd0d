import { parentsOf, type GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import { routesOfKindOnHost } from "@/lib/route-kinds/lookups";
import { flatMap } from "@/lib/shared/collections";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import { refKey, type ObjectRef } from "@/lib/snapshot/refs";
import { defineIndex, type Index, type Listing, type Snapshot } from "@/lib/snapshot/snapshot";
import type { AttachingRoute } from "./attachment";

type AttachingKind = AttachingRoute["kind"];

export const GATEWAY_ROUTE_KINDS = ["HTTPRoute", "GRPCRoute"] as const;
export const STREAM_ROUTE_KINDS = ["TLSRoute", "TCPRoute"] as const;

export function isGatewayRoute(object: KubeObject | undefined): object is GatewayRoute {
  return object?.kind === "HTTPRoute" || object?.kind === "GRPCRoute";
}

/** Those that write this very hostname. "" gives those with none. */
export function gatewayRoutesOnHost(snapshot: Snapshot, host: string): GatewayRoute[] {
  return flatMap(
    GATEWAY_ROUTE_KINDS,
    (kind): readonly GatewayRoute[] => routesOfKindOnHost(snapshot, kind, host).items,
  );
}

const BY_PARENT = Object.fromEntries(
  [...GATEWAY_ROUTE_KINDS, ...STREAM_ROUTE_KINDS].map((kind) => [
    kind,
    defineIndex({
      id: `${kind.toLowerCase()}-parent`,
      kind,
      ignoresStatus: true,
      keys: (route) => parentsOf(route).map(refKey),
    }),
  ]),
) as { [K in AttachingKind]: Index<K> };

/** The routes whose parentRefs name this Gateway or ListenerSet, whether or not they attach. */
export function routesNamingParent<K extends AttachingKind>(
  snapshot: Snapshot,
  kind: K,
  parent: ObjectRef,
): Listing<ObjectOf<K>> {
  return snapshot.find<K>(BY_PARENT[kind], refKey(parent));
}

/** The HTTPRoutes and GRPCRoutes among them. */
export function gatewayRoutesNaming(snapshot: Snapshot, parent: ObjectRef): GatewayRoute[] {
  return GATEWAY_ROUTE_KINDS.flatMap((kind) => routesNamingParent(snapshot, kind, parent).items);
}
