import { entryOf, unique } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import { nameOf, oldestFirst, type ObjectRef } from "@/lib/snapshot/refs";
import {
  defineIndex,
  type Index,
  type Listing,
  type Lookup,
  type Snapshot,
} from "@/lib/snapshot/snapshot";

export type Gateway = ObjectOf<"Gateway">;
export type ListenerSet = ObjectOf<"ListenerSet">;

// Each implementation's default `controllerName`.
export const TRAEFIK_GATEWAY_CONTROLLER = "traefik.io/gateway-controller";
export const ENVOY_GATEWAY_CONTROLLER = "gateway.envoyproxy.io/gatewayclass-controller";
export const ISTIO_GATEWAY_CONTROLLER = "istio.io/gateway-controller";
export const CILIUM_GATEWAY_CONTROLLER = "io.cilium/gateway-controller";
export const KGATEWAY_CONTROLLER = "kgateway.dev/kgateway";
export const NGINX_GATEWAY_CONTROLLER = "gateway.nginx.org/nginx-gateway-controller";

type ParentKind = "Gateway" | "ListenerSet";

const BY_NAME = Object.fromEntries(
  (["Gateway", "ListenerSet"] as const).map((kind) => [
    kind,
    defineIndex({
      id: `${kind.toLowerCase()}-name`,
      kind,
      namespaced: true,
      ignoresStatus: true,
      keys: ({ metadata }) => [metadata.name],
    }),
  ]),
) as { [K in ParentKind]: Index<K> };

/**
 * Like `snapshot.get`, for readers that leave `status` alone. It changes with every route that
 * attaches, which must not make all the others be worked out again.
 */
export function parentSpecAt<K extends ParentKind>(
  snapshot: Snapshot,
  kind: K,
  { namespace, name }: Omit<ObjectRef, "kind">,
): Lookup<ObjectOf<K>> {
  const [value] = snapshot.find<K>(BY_NAME[kind], name, namespace).items;
  return value ? { state: "present", value } : snapshot.get(kind, namespace, name);
}

const everyGateway = defineIndex({
  id: "gateway-spec",
  kind: "Gateway",
  ignoresStatus: true,
  keys: () => [""],
});

/** For readers that leave `status` alone. */
export function allGateways(snapshot: Snapshot): Listing<Gateway> {
  return snapshot.find(everyGateway, "");
}

/** The class names that each implementation's chart or quick start creates. */
const USUAL_CLASSES: Record<string, string> = {
  traefik: TRAEFIK_GATEWAY_CONTROLLER,
  eg: ENVOY_GATEWAY_CONTROLLER,
  envoy: ENVOY_GATEWAY_CONTROLLER,
  "envoy-gateway": ENVOY_GATEWAY_CONTROLLER,
  istio: ISTIO_GATEWAY_CONTROLLER,
  cilium: CILIUM_GATEWAY_CONTROLLER,
  kgateway: KGATEWAY_CONTROLLER,
  nginx: NGINX_GATEWAY_CONTROLLER,
};

/** A guess from a class's name. */
export function usualControllerOf(className: string): string | undefined {
  return entryOf(USUAL_CLASSES, className);
}

export type GatewayClassChoice = { className: string } & (
  | { state: "present"; controllerName: string }
  /** `controllerName` is a guess from the class's name. */
  | { state: "unseen"; reason: string; controllerName?: string }
  | { state: "absent"; controllerName?: undefined }
);

export function classOf(snapshot: Snapshot, gateway: Gateway): GatewayClassChoice {
  const className = gateway.spec?.gatewayClassName ?? "";
  const found = snapshot.get("GatewayClass", undefined, className);
  if (found.state === "present")
    return { className, state: "present", controllerName: found.value.spec?.controllerName ?? "" };
  return found.state === "absent"
    ? { className, state: "absent" }
    : { className, ...found, controllerName: usualControllerOf(className) };
}

/** Traefik puts all its Gateways in one routing table, so it has a model of its own. */
export function isTraefikGateway(snapshot: Snapshot, gateway: Gateway): boolean {
  return classOf(snapshot, gateway).controllerName === TRAEFIK_GATEWAY_CONTROLLER;
}

/** Those in its status. Get the Gateway with `snapshot.get`. */
export function gatewayAddressesOf({ status }: Gateway): string[] {
  return unique((status?.addresses ?? []).flatMap(({ value }) => value || []));
}

/** The specification's tie-break: oldest first, then namespace/name. Unstored manifests come last. */
export function bySeniority(a: KubeObject, b: KubeObject): number {
  return oldestFirst(a, b) || compareText(nameOf(a), nameOf(b));
}
