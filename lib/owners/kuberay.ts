import { only, unique } from "@/lib/shared/collections";
import { atLeast, parseVersion } from "@/lib/shared/version";
import type { Ingress, Labels, ObjectOf, RayCluster, Service } from "@/lib/snapshot/objects";
import { namespaceOf, type FieldPath } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION, RAY_DASHBOARD_PORT } from "@/lib/snapshot/well-known";
import { containersOf, podsOwnedBy } from "@/lib/snapshot/workloads";
import {
  controllerOwnerOf,
  ingressesGeneratedBy,
  operatorVersion,
  ownerReferenceTo,
} from "./generated";

export const DASHBOARD_WARNING =
  "Anyone who can reach the dashboard's URL gets write access to the Ray cluster and can run code on it. Restrict it first, with authentication or a source range.";

/** Where a RayService names the class of the Gateway `<name>-gateway` that it generates. */
export const RAY_GATEWAY_CLASS: FieldPath = [
  "spec",
  "upgradeStrategy",
  "clusterUpgradeOptions",
  "gatewayClassName",
];

/** The last release of each way of making the Ingress: up to 0.3, up to 1.6, and from 1.7. */
export type IngressStyle = "0.3" | "1.6" | "1.7";

/** The operator's version: its image first, then the marks that it leaves on pods. */
export function kubeRayVersion(snapshot: Snapshot, cluster: RayCluster): string | undefined {
  const fromImage = operatorVersion(snapshot, "kuberay", namespaceOf(cluster));
  if (fromImage) return fromImage;
  const fromPods = podsOwnedBy(snapshot, cluster).items.flatMap((pod) => {
    const tags = containersOf(pod)[0]?.env?.find(
      ({ name }) => name === "RAY_USAGE_STATS_EXTRA_TAGS",
    )?.value;
    return (
      parseVersion(
        pod.metadata.annotations?.["ray.io/kuberay-version"] ??
          tags?.match(/kuberay_version=([^;]+)/)?.[1],
      ) ?? []
    );
  });
  return (
    only(unique(fromPods)) ?? parseVersion(cluster.metadata.annotations?.["ray.io/kuberay-version"])
  );
}

export function ingressStyleOf(snapshot: Snapshot, cluster: RayCluster): IngressStyle | undefined {
  const version = kubeRayVersion(snapshot, cluster);
  if (version) return atLeast(version, "1.7.0") ? "1.7" : atLeast(version, "0.4.0") ? "1.6" : "0.3";
  const path = ingressesGeneratedBy(snapshot, cluster)[0]?.spec?.rules?.[0]?.http?.paths?.[0];
  const { name } = cluster.metadata;
  if (path?.path === `/${name}/(.*)` && !cluster.spec?.headGroupSpec?.ingressOptions) return "1.6";
  if (
    path?.path === `/${name}` &&
    path.pathType === "Exact" &&
    !cluster.spec?.headGroupSpec?.ingressOptions
  )
    return "0.3";
  return path?.path === "/" || cluster.spec?.headGroupSpec?.ingressOptions ? "1.7" : undefined;
}

/**
 * The RayService that would delete this cluster for a change of its spec, and make it again from
 * the template. Up to 1.2 it does so while the cluster is pending. Later releases mark their
 * clusters with a version, so an unknown one is old.
 */
export function replacerOf(
  snapshot: Snapshot,
  cluster: RayCluster,
): ObjectOf<"RayService"> | undefined {
  const owner = present(controllerOwnerOf(snapshot, cluster));
  if (owner?.kind !== "RayService") return undefined;
  if (owner.status?.pendingServiceStatus?.rayClusterName !== cluster.metadata.name)
    return undefined;
  const version = kubeRayVersion(snapshot, cluster);
  return version && atLeast(version, "1.3.0") ? undefined : owner;
}

/** The operator keeps the end of a long name, and puts an "r" in place of a bad first character. */
function shortened(name: string): string {
  return name.slice(-50).replace(/^[\d.-]/, "r");
}

export function headServiceName(snapshot: Snapshot, cluster: RayCluster): string {
  const chosen = cluster.spec?.headGroupSpec?.headService?.metadata?.name;
  const full = `${cluster.metadata.name}-head-svc`;
  const short = shortened(full);
  if (chosen || short === full) return chosen || full;
  const version = kubeRayVersion(snapshot, cluster);
  const isShortened = version
    ? atLeast(version, "0.5.0") && !atLeast(version, "1.4.0")
    : snapshot.get("Service", namespaceOf(cluster), short).state === "present";
  return isShortened ? short : full;
}

export function headPortsOf(cluster: RayCluster): { name?: string; containerPort: number }[] {
  return cluster.spec?.headGroupSpec?.template?.spec?.containers?.[0]?.ports ?? [];
}

export function dashboardPortOf(cluster: RayCluster): number {
  return (
    headPortsOf(cluster).find(({ name }) => name === "dashboard")?.containerPort ??
    RAY_DASHBOARD_PORT
  );
}

/** The labels that the operator gives its objects, and that the head Service selects on. */
export function operatorLabels({ metadata: { name } }: RayCluster): Labels {
  return {
    "ray.io/cluster": name,
    "ray.io/identifier": `${name}-head`.slice(-63).replace(/^[.-]/, "r"),
    "app.kubernetes.io/name": "kuberay",
    "app.kubernetes.io/created-by": "kuberay-operator",
  };
}

const METRICS_PORT = { name: "metrics", containerPort: 8080 };
const DEFAULT_PORTS = [
  { name: "client", containerPort: 10001 },
  { name: "dashboard", containerPort: RAY_DASHBOARD_PORT },
  { name: "redis", containerPort: 6379 },
  { name: "serve", containerPort: 8000 },
];

export function generateHeadService(snapshot: Snapshot, cluster: RayCluster): Service {
  const head = cluster.spec?.headGroupSpec;
  const listed = headPortsOf(cluster).length > 0 ? headPortsOf(cluster) : DEFAULT_PORTS;
  const ports = listed.some(({ name }) => name === "metrics") ? listed : [...listed, METRICS_PORT];
  const appName = head?.template?.metadata?.labels?.["app.kubernetes.io/name"];
  return {
    apiVersion: "v1",
    kind: "Service",
    metadata: {
      name: headServiceName(snapshot, cluster),
      namespace: cluster.metadata.namespace,
      ownerReferences: [ownerReferenceTo(cluster)],
    },
    spec: {
      type: head?.headService?.spec?.type || head?.serviceType || "ClusterIP",
      selector: {
        ...operatorLabels(cluster),
        "ray.io/node-type": "head",
        ...(appName && { "app.kubernetes.io/name": appName }),
      },
      ports: ports.map(({ name, containerPort: port }) => ({ name: name ?? `${port}-port`, port })),
    },
  };
}

export function generateRayIngress(
  snapshot: Snapshot,
  cluster: RayCluster,
  style: IngressStyle,
): Ingress {
  const { name, namespace, annotations: all = {} } = cluster.metadata;
  const { [CLASS_ANNOTATION]: className, ...others } = all;
  const options = style === "1.7" ? cluster.spec?.headGroupSpec?.ingressOptions : undefined;
  const path = { "0.3": `/${name}`, "1.6": `/${name}/(.*)`, "1.7": options?.path ?? "/" }[style];
  const pathType = style === "1.7" ? (options?.pathType ?? "Prefix") : "Exact";
  const backend = {
    service: {
      name: headServiceName(snapshot, cluster),
      port: { number: dashboardPortOf(cluster) },
    },
  };
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: {
      name: shortened(`${name}-head-ingress`),
      namespace,
      labels: operatorLabels(cluster),
      annotations: style === "0.3" ? all : others,
      ownerReferences: [ownerReferenceTo(cluster)],
    },
    spec: {
      ingressClassName: className,
      tls: options?.tls,
      rules: [{ host: options?.host, http: { paths: [{ path, pathType, backend }] } }],
    },
  };
}

/** What 1.7 makes of its live Ingress. With no class annotation it keeps the live class. */
export function overwrittenRayIngress(
  snapshot: Snapshot,
  cluster: RayCluster,
  live: Ingress,
): Ingress {
  const { metadata, spec } = generateRayIngress(snapshot, cluster, "1.7");
  return {
    ...live,
    metadata: { ...live.metadata, annotations: metadata.annotations },
    spec: { ...spec, ingressClassName: spec?.ingressClassName ?? live.spec?.ingressClassName },
  };
}
