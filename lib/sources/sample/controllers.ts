import type { Labels } from "@/lib/snapshot/objects";
import { ingressClass, manifest, node, service, workload, type Manifest } from "./builders";

export const CONTROLLER_ADDRESS = "192.0.2.10";

const WEB_PORTS = [
  { name: "http", port: 80, targetPort: "http" },
  { name: "https", port: 443, targetPort: "https" },
];

export interface NginxOptions {
  id?: string;
  version?: string;
  className?: string;
  isDefault?: boolean;
  args?: string[];
  config?: Labels;
  ready?: boolean;
  /** null leaves its LoadBalancer pending. */
  address?: string | null;
  /** Run on every node, holding ports 80 and 443 there. */
  onNodes?: boolean;
  /** The Helm release that installed it. */
  release?: string;
}

export function nginxController(options: NginxOptions = {}): Manifest[] {
  const {
    id = "ingress-nginx/ingress-nginx-controller",
    version = "1.15.1",
    className = "nginx",
    args = [],
    address = CONTROLLER_ADDRESS,
    onNodes,
    release,
    ready,
  } = options;
  const [namespace = "", name = ""] = id.split("/");
  const annotations = release
    ? { "meta.helm.sh/release-name": release, "meta.helm.sh/release-namespace": namespace }
    : undefined;
  const podLabels = { "app.kubernetes.io/name": name };
  const container = {
    name: "controller",
    image: `registry.test/ingress-nginx/controller:v${version}`,
    args: ["/nginx-ingress-controller", `--publish-service=${id}`, `--configmap=${id}`, ...args],
    ports: WEB_PORTS.map((port) => ({
      name: port.name,
      containerPort: port.port,
      hostPort: onNodes ? port.port : undefined,
    })),
  };
  return [
    ingressClass(className, "k8s.io/ingress-nginx", options.isDefault),
    manifest("v1", "ConfigMap", id, { data: options.config }, { annotations }),
    ...workload(id, {
      kind: onNodes ? "DaemonSet" : "Deployment",
      podLabels,
      container,
      replicas: 2,
      ready,
      annotations,
    }),
    ...service(id, {
      selector: podLabels,
      ports: WEB_PORTS,
      spec: { type: "LoadBalancer" },
      address: address ?? undefined,
      endpoints: 2,
      ready,
      annotations,
    }),
  ];
}

export function traefikController({
  args = [],
  isDefault = false,
}: { args?: string[]; isDefault?: boolean } = {}): Manifest[] {
  const podLabels = { "app.kubernetes.io/name": "traefik" };
  const container = {
    name: "traefik",
    image: "traefik:v3.7.1",
    args: [
      "--entryPoints.web.address=:8000/tcp",
      "--entryPoints.websecure.address=:8443/tcp",
      "--entryPoints.websecure.http.tls=true",
      "--providers.kubernetescrd",
      "--providers.kubernetesingress",
      "--providers.kubernetesingress.allowEmptyServices=true",
      "--providers.kubernetesingress.ingressendpoint.publishedservice=traefik/traefik",
      ...args,
    ],
    ports: [
      { name: "http", containerPort: 8000 },
      { name: "https", containerPort: 8443 },
    ],
  };
  return [
    ingressClass("traefik", "traefik.io/ingress-controller", isDefault),
    ...workload("traefik/traefik", { podLabels, container }),
    ...service("traefik/traefik", {
      selector: podLabels,
      ports: WEB_PORTS,
      spec: { type: "LoadBalancer" },
      address: "192.0.2.11",
    }),
  ];
}

/** Two bare-metal RKE2 nodes with the bundled ingress-nginx, whose LoadBalancer is pending. */
export function rke2Cluster(options: NginxOptions = {}): Manifest[] {
  return [
    node("node-1", "192.0.2.1", "rke2://node-1"),
    node("node-2", "192.0.2.2", "rke2://node-2"),
    manifest("helm.cattle.io/v1", "HelmChart", "kube-system/rke2-ingress-nginx", {
      spec: { chart: "rke2-ingress-nginx", failurePolicy: "retry" },
    }),
    ...nginxController({
      id: "kube-system/rke2-ingress-nginx-controller",
      release: "rke2-ingress-nginx",
      version: "1.14.5",
      onNodes: true,
      address: null,
      ...options,
    }),
  ];
}

export function helmChartConfig(valuesContent: string): Manifest {
  return manifest("helm.cattle.io/v1", "HelmChartConfig", "kube-system/rke2-ingress-nginx", {
    spec: { failurePolicy: "retry", valuesContent },
  });
}
