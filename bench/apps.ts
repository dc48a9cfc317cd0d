import type { RawObject } from "@/lib/snapshot/objects";

/** How a generated cluster is laid out. */
export interface Shape {
  apps: number;
  appsPerNamespace: number;
  /** All Ingresses share this host, each under its own path. */
  sharedHost?: string;
  podsPerApp?: number;
}

export interface App {
  serial: number;
  name: string;
  namespace: string;
  host: string;
  /** Empty unless the host is shared. */
  prefix: string;
  labels: Record<string, string>;
}

export const evenShape = (apps: number): Shape => ({ apps, appsPerNamespace: 50 });

export const MISSING_PORT = 9090;

/** Every hundredth Ingress names a port that its Service lacks. All else is healthy. */
export const isFaulty = ({ serial }: App): boolean => serial % 100 === 0;

export const firstPortOf = (app: App): number => (isFaulty(app) ? MISSING_PORT : 80);

const ROLES = ["checkout", "inventory", "accounts", "reviews", "shipping", "images", "pricing"];
const NGINX = "nginx.ingress.kubernetes.io";
export const EXTERNAL_IP = "192.0.2.10";
const ADDRESS = { loadBalancer: { ingress: [{ ip: EXTERNAL_IP }] } };

/**
 * Each block of this many apps repeats the first, with other numbers of the same width in its names
 * and addresses. That lets a stored block be copied byte for byte.
 */
export const BLOCK = 100;

const placeInBlock = (serial: number): number => (serial - 1) % BLOCK;
const padded = (number: number, width: number): string => String(number).padStart(width, "0");
const lastOctets = ({ serial }: App): string =>
  `${100 + Math.floor((serial - 1) / BLOCK)}.${100 + placeInBlock(serial)}`;

const NUMBERED = new RegExp(`(${ROLES.join("|")})-(\\d{5})`, "g");

/** Turns the names, addresses and uids of the first block into those of another. */
export function movedToBlock(text: string, block: number, shape: Shape): string {
  const namespaces = (block * BLOCK) / shape.appsPerNamespace;
  return text
    .replace(NUMBERED, (_, role, serial) => `${role}-${padded(Number(serial) + block * BLOCK, 5)}`)
    .replace(/team-(\d{4})/g, (_, team) => `team-${padded(Number(team) + namespaces, 4)}`)
    .replace(/(10\.\d+)\.100\.(?=1\d\d)/g, `$1.${100 + block}.`)
    .replace(/-[\da-f]{4}-4(?=[\da-f]{3}-)/g, `-${padded(block, 4)}-4`);
}

export function appOf(shape: Shape, serial: number): App {
  const role = ROLES[placeInBlock(serial) % ROLES.length] ?? "";
  const name = `${role}-${padded(serial, 5)}`;
  const namespace = `team-${padded(Math.ceil(serial / shape.appsPerNamespace), 4)}`;
  return {
    serial,
    name,
    namespace,
    host: shape.sharedHost ?? `${name}.${namespace}.example.com`,
    prefix: shape.sharedHost ? `/${name}` : "",
    labels: {
      "app.kubernetes.io/name": role,
      "app.kubernetes.io/instance": name,
      "app.kubernetes.io/part-of": namespace,
      "app.kubernetes.io/version": `2.${placeInBlock(serial) % 17}.1`,
    },
  };
}

export function appsOf(shape: Shape): App[] {
  return Array.from({ length: shape.apps }, (_, index) => appOf(shape, index + 1));
}

/** As `kubectl apply` leaves it, which about doubles an object's size. */
export function applied(
  apiVersion: string,
  kind: string,
  { name, namespace, labels }: App,
  spec: object,
  annotations = {},
): RawObject {
  const object = { apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec };
  const record = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(object) };
  return {
    ...object,
    metadata: { ...object.metadata, annotations: { ...annotations, ...record } },
  };
}

/** A third of the Ingresses rewrite with regular expressions, and on a shared host all do. */
export function ingressOf(
  app: App,
  firstPort = firstPortOf(app),
  more: { annotations?: object; spec?: object } = {},
): RawObject {
  const rewrites = app.prefix !== "" || placeInBlock(app.serial) % 3 === 2;
  const routes = rewrites
    ? ["/api", "/v[1-3]", "/assets"].map((path) => [`${path}(/|$)(.*)`, "ImplementationSpecific"])
    : [
        ["/api", "Prefix"],
        ["/status", "Exact"],
        ["/", "Prefix"],
      ];
  const ports = [{ number: firstPort }, { name: "http" }, { number: 80 }];
  const paths = routes.map(([path, pathType], index) => ({
    path: app.prefix + path,
    pathType,
    backend: { service: { name: app.name, port: ports[index] } },
  }));
  const annotations = {
    [`${NGINX}/proxy-read-timeout`]: "120",
    ...more.annotations,
    ...(rewrites && { [`${NGINX}/use-regex`]: "true", [`${NGINX}/rewrite-target`]: "/$2" }),
  };
  const spec = {
    ingressClassName: "nginx",
    rules: [{ host: app.host, http: { paths } }],
    ...more.spec,
  };
  return { ...applied("networking.k8s.io/v1", "Ingress", app, spec, annotations), status: ADDRESS };
}

export function serviceOf(app: App, type = "ClusterIP"): RawObject {
  const ports = [{ name: "http", port: 80, targetPort: 8080, protocol: "TCP" }];
  const clusterIP = app.serial > 0 ? `10.96.${lastOctets(app)}` : undefined;
  return applied("v1", "Service", app, { type, selector: app.labels, ports, clusterIP });
}

const podName = (app: App, replica: number, revision = 0): string =>
  `${app.name}-6d4b7c9f8${revision}-r${replica}`;

const podAddress = (app: App, replica: number, revision = 0): string =>
  `10.${128 + (revision % 2) * 64 + replica}.${lastOctets(app)}`;

const nodeOf = (app: App, replica: number): string => `node-${placeInBlock(app.serial) + replica}`;

/** `revision` gives the endpoints of a later rollout. */
export function endpointSliceOf(app: App, replicas = 2, revision = 0): RawObject {
  const { name, namespace } = app;
  const labels = {
    ...app.labels,
    "kubernetes.io/service-name": name,
    "endpointslice.kubernetes.io/managed-by": "endpointslice-controller.k8s.io",
  };
  return {
    apiVersion: "discovery.k8s.io/v1",
    kind: "EndpointSlice",
    metadata: { name: `${name}-x7k2p`, namespace, labels },
    addressType: "IPv4",
    ports: [{ name: "http", port: 8080, protocol: "TCP" }],
    endpoints: Array.from({ length: replicas }, (_, replica) => ({
      addresses: [podAddress(app, replica, revision)],
      conditions: { ready: true, serving: true, terminating: false },
      nodeName: nodeOf(app, replica),
      targetRef: {
        kind: "Pod",
        namespace,
        name: podName(app, replica, revision),
        uid: `5f0c1e7a-0000-4000-8000-${String(app.serial * 64 + replica).padStart(12, "0")}`,
      },
    })),
  };
}

export function podOf(app: App, replica: number, spec: object = {}): RawObject {
  const owner = {
    apiVersion: "apps/v1",
    kind: "ReplicaSet",
    name: `${app.name}-6d4b7c9f80`,
    uid: `${app.namespace}-${app.name}`,
    controller: true,
  };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: podName(app, replica),
      namespace: app.namespace,
      labels: { ...app.labels, "pod-template-hash": "6d4b7c9f80" },
      ownerReferences: [owner],
    },
    spec: {
      nodeName: nodeOf(app, replica),
      containers: [
        { name: "app", image: `registry.test/${app.name}:2`, ports: [{ containerPort: 8080 }] },
      ],
      ...spec,
    },
    status: {
      phase: "Running",
      podIP: podAddress(app, replica),
      conditions: ["Initialized", "Ready", "ContainersReady", "PodScheduled"].map((type) => ({
        type,
        status: "True",
      })),
      containerStatuses: [{ name: "app", ready: true, restartCount: 0, state: { running: {} } }],
    },
  };
}

export function* ingressNginx(): Generator<RawObject> {
  const labels = {
    "app.kubernetes.io/name": "ingress-nginx",
    "app.kubernetes.io/component": "controller",
  };
  const app = {
    serial: 0,
    name: "ingress-nginx-controller",
    namespace: "ingress-nginx",
    host: "",
    prefix: "",
    labels,
  };
  const container = {
    name: "controller",
    image: "registry.test/ingress-nginx/controller:v1.15.1",
    args: ["/nginx-ingress-controller", `--publish-service=${app.namespace}/${app.name}`],
    ports: [{ name: "http", containerPort: 8080 }],
  };
  const template = { metadata: { labels }, spec: { containers: [container] } };
  yield {
    apiVersion: "networking.k8s.io/v1",
    kind: "IngressClass",
    metadata: { name: "nginx" },
    spec: { controller: "k8s.io/ingress-nginx" },
  };
  yield {
    ...applied("apps/v1", "Deployment", app, {
      replicas: 2,
      selector: { matchLabels: labels },
      template,
    }),
    status: {
      observedGeneration: 1,
      replicas: 2,
      updatedReplicas: 2,
      readyReplicas: 2,
      availableReplicas: 2,
    },
  };
  yield { ...serviceOf(app, "LoadBalancer"), status: ADDRESS };
  yield endpointSliceOf(app);
}

export function namespacesOf(shape: Shape): RawObject[] {
  const names = new Set(["ingress-nginx", ...appsOf(shape).map(({ namespace }) => namespace)]);
  return [...names].map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } }));
}

/** Everything but the namespaces: one ingress-nginx, and each app's objects. */
export function* objectsOf(shape: Shape): Generator<RawObject> {
  yield* ingressNginx();
  for (const app of appsOf(shape)) {
    yield ingressOf(app);
    yield serviceOf(app);
    yield endpointSliceOf(app, shape.podsPerApp);
    for (let replica = 0; replica < (shape.podsPerApp ?? 0); replica++) yield podOf(app, replica);
  }
}
