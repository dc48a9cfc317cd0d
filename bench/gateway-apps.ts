import type { RawObject } from "@/lib/snapshot/objects";
import {
  applied,
  appsOf,
  endpointSliceOf,
  EXTERNAL_IP,
  firstPortOf,
  serviceOf,
  type App,
  type Shape,
} from "./apps";
import type { Layout } from "./kept-cluster";

const API = "gateway.networking.k8s.io/v1";
const CONTROLLER = "gateway.envoyproxy.io/gatewayclass-controller";
const GATEWAY = { name: "edge", namespace: "default" };

const met = (...types: string[]): object[] =>
  types.map((type) => ({ type, status: "True", reason: type, observedGeneration: 1 }));

function* envoyGateway(): Generator<RawObject> {
  const labels = { "control-plane": "envoy-gateway" };
  const containers = [{ name: "envoy-gateway", image: "registry.test/envoyproxy/gateway:v1.9.0" }];
  yield {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "envoy-gateway", namespace: GATEWAY.namespace },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    },
    status: { observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1 },
  };
  yield {
    apiVersion: API,
    kind: "GatewayClass",
    metadata: { name: "eg" },
    spec: { controllerName: CONTROLLER },
    status: { conditions: met("Accepted") },
  };
  const allowedRoutes = { namespaces: { from: "All" } };
  yield {
    apiVersion: API,
    kind: "Gateway",
    metadata: GATEWAY,
    spec: {
      gatewayClassName: "eg",
      listeners: [{ name: "http", port: 80, protocol: "HTTP", allowedRoutes }],
    },
    status: { addresses: [{ value: EXTERNAL_IP }], conditions: met("Accepted", "Programmed") },
  };
}

function httpRouteOf(app: App): RawObject {
  const rule = (type: string, value: string, port = 80): object => ({
    matches: [{ path: { type, value } }],
    backendRefs: [{ name: app.name, port }],
  });
  const rules = [
    rule("PathPrefix", "/api", firstPortOf(app)),
    rule("Exact", "/status"),
    rule("PathPrefix", "/"),
  ];
  const parent = { parentRef: GATEWAY, controllerName: CONTROLLER, conditions: met("Accepted") };
  return {
    ...applied(API, "HTTPRoute", app, { parentRefs: [GATEWAY], hostnames: [app.host], rules }),
    status: { parents: [parent] },
  };
}

/** Plain apps, each with an HTTPRoute in place of its Ingress, on one Envoy Gateway. */
export const HTTP_ROUTES: Layout = {
  name: "httproute",
  crds: ["GatewayClass", "Gateway", "HTTPRoute", "GRPCRoute", "ReferenceGrant"],
  *objectsOf(shape: Shape): Generator<RawObject> {
    yield* envoyGateway();
    for (const app of appsOf(shape)) {
      yield httpRouteOf(app);
      yield serviceOf(app);
      yield endpointSliceOf(app);
    }
  },
};
