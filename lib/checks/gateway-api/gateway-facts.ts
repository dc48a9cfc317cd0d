import { uniqueBy } from "@/lib/shared/collections";
import {
  allGateways,
  attachedListenersOf,
  attachmentsOf,
  certificatesOf,
  gatewayOfSet,
  gatewayRoutesNaming,
  intersectHostnames,
  listenersOf,
  type Gateway,
  type Listener,
} from "@/lib/routing/gateway-api";
import type { GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import type { Rule } from "@/lib/route-kinds/types";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import { keyOf, refKey, refOf, sameRef, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";

export const LISTENER_OWNER_KINDS = ["Gateway", "ListenerSet"] as const;

export type ListenerOwner = ObjectOf<(typeof LISTENER_OWNER_KINDS)[number]>;

/** Controllers, and the clouds behind them, take minutes to set up something new. */
const GRACE_MS = 5 * 60_000;

export function isNew(snapshot: Snapshot, { metadata }: KubeObject): boolean {
  const created = Date.parse(metadata.creationTimestamp ?? "");
  return created > 0 && !snapshot.hasPassed(created + GRACE_MS);
}

export function gatewayOf(owner: ListenerOwner): ObjectRef {
  return owner.kind === "Gateway" ? refOf(owner) : gatewayOfSet(owner);
}

/** None for a ListenerSet that its Gateway does not admit. */
export function ownListenersOf(snapshot: Snapshot, owner: ListenerOwner): readonly Listener[] {
  return listenersOf(snapshot, gatewayOf(owner)).byOwner.get(keyOf(owner)) ?? [];
}

/** The routes that ask for any of these parents. Call it only once a fault is found. */
export function routesNaming(snapshot: Snapshot, parents: readonly ObjectRef[]): GatewayRoute[] {
  const routes = uniqueBy(parents, refKey).flatMap((parent) =>
    gatewayRoutesNaming(snapshot, parent),
  );
  return uniqueBy(routes, keyOf);
}

export function routesOfGateways(
  snapshot: Snapshot,
  gateways: readonly ObjectRef[],
): GatewayRoute[] {
  const sets = gateways.flatMap((ref) =>
    listenersOf(snapshot, ref).items.map(({ owner }) => owner),
  );
  return routesNaming(snapshot, [...gateways, ...sets]);
}

export function routesOnListeners(
  snapshot: Snapshot,
  listeners: readonly Listener[],
): GatewayRoute[] {
  const keys = new Set(listeners.map(({ key }) => key));
  return routesNaming(
    snapshot,
    listeners.map(({ owner }) => owner),
  ).filter((route) =>
    attachedListenersOf(snapshot, route).some(({ listener }) => keys.has(listener.key)),
  );
}

/** Whether a listener without a fault takes the rule's host, on this Gateway or on any. */
export function hasWorkingListener(
  snapshot: Snapshot,
  route: GatewayRoute,
  rule: Rule,
  gateway: ObjectRef | undefined,
): boolean {
  return attachedListenersOf(snapshot, route).some(
    ({ listener }) =>
      (!gateway || sameRef(gateway, listener.gateway)) &&
      intersectHostnames(rule.host, listener.hostname) !== undefined &&
      !listener.conflict &&
      certificatesOf(snapshot, listener).every(({ state }) => state !== "invalid"),
  );
}

/** The faults of its parents that a route's own trouble may be a symptom of. */
export function gatewayCausesOf(snapshot: Snapshot, route: GatewayRoute): string[] {
  return attachmentsOf(snapshot, route).flatMap(({ parent, gateway, listeners }) => [
    CAUSE.attachment(parent),
    CAUSE.reported(parent),
    ...(gateway ? [CAUSE.class(gateway)] : []),
    ...listeners.map(({ listener }) => CAUSE.listener(listener)),
  ]);
}

export function gatewaysOfClass(
  snapshot: Snapshot,
  { metadata }: ObjectOf<"GatewayClass">,
): Gateway[] {
  return allGateways(snapshot).items.filter(({ spec }) => spec?.gatewayClassName === metadata.name);
}
