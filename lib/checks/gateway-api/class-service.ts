import { closest } from "@/lib/shared/text";
import { parseImage } from "@/lib/shared/version";
import {
  CILIUM_GATEWAY_CONTROLLER,
  ENVOY_GATEWAY_CONTROLLER,
  ISTIO_GATEWAY_CONTROLLER,
  KGATEWAY_CONTROLLER,
  NGINX_GATEWAY_CONTROLLER,
  TRAEFIK_GATEWAY_CONTROLLER,
} from "@/lib/routing/gateway-api";
import type { ObjectOf, Workload } from "@/lib/snapshot/objects";
import { whyControllerMayCome } from "@/lib/snapshot/producers";
import type { Listing, Snapshot } from "@/lib/snapshot/snapshot";
import { containersOf, defineWorkloadIndex, findWorkloads } from "@/lib/snapshot/workloads";
import { isNew } from "./gateway-facts";

/** By its usual controllerName, the images of each implementation's control plane. */
const IMAGES = new Map([
  [TRAEFIK_GATEWAY_CONTROLLER, /traefik/],
  [ENVOY_GATEWAY_CONTROLLER, /envoyproxy[/-]gateway|envoy-gateway/],
  [ISTIO_GATEWAY_CONTROLLER, /(^|\/)pilot|istio-pilot|istiod/],
  [CILIUM_GATEWAY_CONTROLLER, /cilium/],
  [KGATEWAY_CONTROLLER, /kgateway/],
  [NGINX_GATEWAY_CONTROLLER, /nginx-gateway-fabric/],
]);

const implementations = defineWorkloadIndex(
  "gateway-control-plane",
  (workload) => {
    const images = containersOf(workload).map(({ image }) => parseImage(image).repository);
    return [...IMAGES].flatMap(([name, pattern]) =>
      images.some((image) => pattern.test(image)) ? name : [],
    );
  },
  { ignoresStatus: true },
);

export function runs(snapshot: Snapshot, controllerName: string): Listing<Workload> {
  return findWorkloads(snapshot, implementations, controllerName);
}

export interface Unserved {
  reason: string;
  /** Its status proves it. Otherwise a controller that we do not recognise may serve it. */
  isCertain: boolean;
}

/** Undefined when a controller has answered for the class, or may. */
export function whyUnserved(
  snapshot: Snapshot,
  gatewayClass: ObjectOf<"GatewayClass">,
): Unserved | undefined {
  const { controllerName = "" } = gatewayClass.spec ?? {};
  const accepted = gatewayClass.status?.conditions?.find(({ type }) => type === "Accepted");
  if (accepted && accepted.status !== "Unknown") return undefined;

  const isKnown = IMAGES.has(controllerName);
  const { items, unseen } = runs(snapshot, controllerName);
  const isAbsent = isKnown && items.length === 0 && !unseen && !whyControllerMayCome(snapshot);
  const meant = isKnown
    ? undefined
    : closest(controllerName, [...IMAGES.keys()]).find(
        (name) => runs(snapshot, name).items.length > 0,
      );
  const isWaiting = accepted !== undefined && !isNew(snapshot, gatewayClass);
  const reason = [
    isWaiting &&
      `Its status still says Accepted=Unknown (${accepted.reason}: ${accepted.message}).`,
    isAbsent && `No workload runs the controller ${controllerName}.`,
    meant &&
      `Its controllerName is ${controllerName}, and the controller that runs is usually called ${meant}. That field cannot be changed, so make the class again.`,
  ]
    .filter(Boolean)
    .join(" ");
  return reason ? { reason, isCertain: isWaiting } : undefined;
}
