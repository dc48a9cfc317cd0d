import { hashOf } from "@/lib/shared/hash";
import type { Labels, RawObject } from "@/lib/snapshot/objects";

export interface Manifest extends RawObject {
  apiVersion: string;
  kind: string;
  metadata: RawObject & { name: string; namespace?: string; uid: string };
}

export interface Meta {
  labels?: Labels;
  annotations?: Labels;
  owner?: Manifest;
  created?: string;
}

/** A stored object, named `namespace/name` or just `name`. Keys that hold undefined are left out. */
export function manifest(
  apiVersion: string,
  kind: string,
  id: string,
  body: RawObject = {},
  meta: Meta = {},
): Manifest {
  const [name = "", namespace] = id.split("/").reverse();
  const { labels, annotations, owner, created = "2026-01-05T09:00:00Z" } = meta;
  const uid = hashOf([kind, id], 32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const ownerReferences = owner && [
    {
      apiVersion: owner.apiVersion,
      kind: owner.kind,
      name: owner.metadata.name,
      uid: owner.metadata.uid,
      controller: true,
    },
  ];
  const metadata = {
    name,
    namespace,
    uid,
    creationTimestamp: created,
    labels,
    annotations,
    ownerReferences,
  };
  return JSON.parse(JSON.stringify({ apiVersion, kind, metadata, ...body })) as Manifest;
}

/** Gives short annotation names ingress-nginx's prefix. */
export function nginx(annotations: Labels): Labels {
  return Object.fromEntries(
    Object.entries(annotations).map(([name, value]) => [
      `nginx.ingress.kubernetes.io/${name}`,
      value,
    ]),
  );
}

export interface PathOptions {
  path?: string;
  pathType?: string;
  service?: string;
  port?: number | string;
}

export interface IngressOptions extends Meta, PathOptions {
  /** null for none. */
  className?: string | null;
  /** null for any host. By default `<name>.example.test`. */
  host?: string | null;
  paths?: PathOptions[];
  tlsSecret?: string;
  address?: string;
}

export function ingress(id: string, options: IngressOptions = {}): Manifest {
  const name = id.split("/").at(-1);
  const {
    className = "nginx",
    host = `${name}.example.test`,
    paths = [options],
    tlsSecret,
    address,
  } = options;
  const http = {
    paths: paths.map(
      ({
        path = "/",
        pathType = /[(*[]/.test(path) ? "ImplementationSpecific" : "Prefix",
        service = name,
        port = 80,
      }) => ({
        path,
        pathType,
        backend: {
          service: {
            name: service,
            port: typeof port === "number" ? { number: port } : { name: port },
          },
        },
      }),
    ),
  };
  const spec = {
    ingressClassName: className ?? undefined,
    tls: tlsSecret && [{ hosts: host ? [host] : [], secretName: tlsSecret }],
    rules: [{ host: host ?? undefined, http }],
  };
  return manifest(
    "networking.k8s.io/v1",
    "Ingress",
    id,
    { spec, status: { loadBalancer: { ingress: address && [{ ip: address }] } } },
    options,
  );
}

export function ingressClass(name: string, controller: string, isDefault = false): Manifest {
  const annotations = isDefault
    ? { "ingressclass.kubernetes.io/is-default-class": "true" }
    : undefined;
  return manifest(
    "networking.k8s.io/v1",
    "IngressClass",
    name,
    { spec: { controller } },
    { annotations },
  );
}

export interface ServiceOptions extends Meta {
  selector?: Labels;
  ports: { name?: string; port: number; targetPort?: number | string; appProtocol?: string }[];
  spec?: RawObject;
  address?: string;
  /** How many endpoints its slice lists, and whether they are ready. */
  endpoints?: number;
  ready?: boolean;
}

/** A Service and its EndpointSlice. The addresses are reserved for documentation. */
export function service(id: string, options: ServiceOptions): Manifest[] {
  const { selector, ports, spec, address, endpoints = 1, ready = true } = options;
  const status = { loadBalancer: { ingress: address && [{ ip: address }] } };
  const object = manifest(
    "v1",
    "Service",
    id,
    { spec: { type: "ClusterIP", selector, ports, ...spec }, status },
    options,
  );
  const slice = {
    addressType: "IPv4",
    ports: ports.map(({ name = "", port, targetPort }) => ({
      name,
      port: typeof targetPort === "number" ? targetPort : port,
      protocol: "TCP",
    })),
    endpoints: Array.from({ length: endpoints }, (_, index) => ({
      addresses: [`198.51.100.${index + 1}`],
      conditions: { ready, serving: ready },
    })),
  };
  return [
    object,
    manifest("discovery.k8s.io/v1", "EndpointSlice", `${id}-slice`, slice, {
      labels: { "kubernetes.io/service-name": object.metadata.name },
    }),
  ];
}

export function pod(id: string, spec: RawObject, ready: boolean, meta: Meta): Manifest {
  return manifest(
    "v1",
    "Pod",
    id,
    {
      spec,
      status: {
        phase: "Running",
        conditions: [{ type: "Ready", status: ready ? "True" : "False" }],
      },
    },
    meta,
  );
}

export interface WorkloadOptions extends Meta {
  kind?: "Deployment" | "DaemonSet";
  podLabels?: Labels;
  container?: RawObject;
  podSpec?: RawObject;
  replicas?: number;
  ready?: boolean;
}

/** A workload and its pods. */
export function workload(id: string, options: WorkloadOptions = {}): Manifest[] {
  const name = id.split("/").at(-1) ?? "";
  const {
    kind = "Deployment",
    podLabels = { app: name },
    container,
    podSpec,
    replicas = 1,
    ready = true,
  } = options;
  const spec = {
    containers: [{ name: "app", image: `registry.test/${name}:1.0`, ...container }],
    ...podSpec,
  };
  const readyCount = ready ? replicas : 0;
  const status =
    kind === "Deployment"
      ? { observedGeneration: 1, replicas, updatedReplicas: replicas, readyReplicas: readyCount }
      : {
          observedGeneration: 1,
          desiredNumberScheduled: replicas,
          currentNumberScheduled: replicas,
          updatedNumberScheduled: replicas,
          numberMisscheduled: 0,
          numberReady: readyCount,
        };
  const body = {
    spec: {
      replicas: kind === "Deployment" ? replicas : undefined,
      selector: { matchLabels: podLabels },
      template: { metadata: { labels: podLabels }, spec },
    },
    status,
  };
  const owner = manifest("apps/v1", kind, id, body, options);
  const pods = Array.from({ length: replicas }, (_, index) =>
    pod(`${id}-${index}`, { ...spec, nodeName: `node-${index + 1}` }, ready, {
      labels: podLabels,
      owner,
    }),
  );
  return [owner, ...pods];
}

export interface AppOptions extends WorkloadOptions {
  service?: Partial<ServiceOptions>;
}

/** A healthy app: port 80 of a Service in front of port 8080 of a Deployment's pods. */
export function app(id: string, options: AppOptions = {}): Manifest[] {
  const { podLabels = { app: id.split("/").at(-1) ?? "" }, replicas = 1, ready } = options;
  return [
    ...workload(id, {
      ...options,
      podLabels,
      container: { ports: [{ name: "http", containerPort: 8080 }], ...options.container },
    }),
    ...service(id, {
      selector: podLabels,
      ports: [{ name: "http", port: 80, targetPort: 8080 }],
      endpoints: replicas,
      ready,
      ...options.service,
    }),
  ];
}

export function node(
  name: string,
  address: string,
  providerID?: string,
  labels?: Labels,
): Manifest {
  return manifest(
    "v1",
    "Node",
    name,
    { spec: { providerID }, status: { addresses: [{ type: "InternalIP", address }] } },
    { labels },
  );
}
