import { dequal } from "dequal";
import { ingressesGeneratedBy, ownerReferenceTo } from "@/lib/owners/generated";
import {
  generateHeadService,
  generateRayIngress,
  headServiceName,
  ingressStyleOf,
  kubeRayVersion,
  overwrittenRayIngress,
  replacerOf,
} from "@/lib/owners/kuberay";
import { asStored, plannedIngresses } from "@/lib/owners/planned";
import { atLeast } from "@/lib/shared/version";
import { updateTo } from "@/lib/snapshot/changes";
import { warningsAbout } from "@/lib/snapshot/events";
import type { ObjectOf, Pod, RayCluster } from "@/lib/snapshot/objects";
import { namespaceOf, refOf } from "@/lib/snapshot/refs";
import { present, type Snapshot, type Update } from "@/lib/snapshot/snapshot";
import { isOwnedBy, podsOwnedBy, selectPods } from "@/lib/snapshot/workloads";
import { sliceUpdates } from "./endpoints";

type RayService = ObjectOf<"RayService">;

export function afterRayChange(
  snapshot: Snapshot,
  was: RayCluster | undefined,
  cluster: RayCluster,
): Update[] {
  if (was && isHeldUpByIngress(snapshot, was) && !cluster.spec?.headGroupSpec?.enableIngress)
    return newHead(snapshot, cluster);
  const overwrites =
    cluster.spec?.headGroupSpec?.enableIngress && ingressStyleOf(snapshot, cluster) === "1.7";
  const ingresses = (overwrites ? ingressesGeneratedBy(snapshot, cluster) : []).map((live) =>
    updateTo(asStored(overwrittenRayIngress(snapshot, cluster, live))),
  );
  const labelsOf = (of?: RayCluster): unknown => [
    of?.spec?.headGroupSpec?.template?.metadata?.labels,
    of?.spec?.headGroupSpec?.labels,
  ];
  const created =
    was && staysRefused(snapshot, was, cluster) ? [] : plannedIngresses(snapshot, cluster);
  return [
    ...created.map(updateTo),
    ...ingresses,
    ...(was && !dequal(labelsOf(was), labelsOf(cluster)) ? newHeadPod(snapshot, cluster) : []),
  ];
}

/** The API server has refused this very Ingress, so it will do so again. */
function staysRefused(snapshot: Snapshot, was: RayCluster, cluster: RayCluster): boolean {
  const style = ingressStyleOf(snapshot, cluster) ?? "1.6";
  return (
    warningsAbout(snapshot, cluster).some(({ reason }) => reason === "FailedToCreateIngress") &&
    dequal(generateRayIngress(snapshot, was, style), generateRayIngress(snapshot, cluster, style))
  );
}

/** The operator makes the Ingress first, and nothing else for as long as that is refused. */
function isHeldUpByIngress(snapshot: Snapshot, cluster: RayCluster): boolean {
  return (
    cluster.spec?.headGroupSpec?.enableIngress === true &&
    ingressesGeneratedBy(snapshot, cluster).length === 0 &&
    snapshot.get("Service", namespaceOf(cluster), headServiceName(snapshot, cluster)).state ===
      "absent"
  );
}

export function afterRayServiceChange(
  snapshot: Snapshot,
  was: RayService | undefined,
  owner: RayService,
): Update[] {
  const hasNewTemplate = was && !dequal(was.spec?.rayClusterConfig, owner.spec?.rayClusterConfig);
  return [
    ...updatedGateway(snapshot, owner),
    ...(hasNewTemplate ? replacedCluster(snapshot, owner) : []),
  ];
}

function updatedGateway(snapshot: Snapshot, owner: RayService): Update[] {
  const gatewayClassName = owner.spec?.upgradeStrategy?.clusterUpgradeOptions?.gatewayClassName;
  if (!gatewayClassName) return [];
  const live = present(
    snapshot.get("Gateway", namespaceOf(owner), `${owner.metadata.name}-gateway`),
  );
  return live && isOwnedBy(live, owner) && live.spec?.gatewayClassName !== gatewayClassName
    ? [updateTo({ ...live, spec: { ...live.spec, gatewayClassName } })]
    : [];
}

/** The pending cluster and what it owns, made again under the same names. */
function replacedCluster(snapshot: Snapshot, owner: RayService): Update[] {
  const namespace = namespaceOf(owner);
  const name = owner.status?.pendingServiceStatus?.rayClusterName ?? "";
  const old = present(snapshot.get("RayCluster", namespace, name));
  if (!old || !replacerOf(snapshot, old)) return [];

  const marks = Object.entries(old.metadata.annotations ?? {}).filter(([key]) =>
    key.startsWith("ray.io/"),
  );
  const annotations = { ...owner.metadata.annotations, ...Object.fromEntries(marks) };
  const spec = owner.spec?.rayClusterConfig;
  const cluster = { ...old, metadata: { ...old.metadata, annotations }, spec };
  const deleted = [...podsOwnedBy(snapshot, old).items, ...ingressesGeneratedBy(snapshot, old)];
  const updates = [updateTo(cluster), ...deleted.map((object) => ({ ref: refOf(object) }))];
  const emptied = snapshot.overlay(updates);
  return [
    ...updates,
    ...plannedIngresses(emptied, cluster).map(updateTo),
    ...newHead(emptied, cluster),
  ];
}

function newHead(snapshot: Snapshot, cluster: RayCluster): Update[] {
  const service = updateTo(asStored(generateHeadService(snapshot, cluster)));
  return [service, ...newHeadPod(snapshot.overlay([service]), cluster)];
}

/** Finding no head by its labels, the operator starts one from the changed template. */
function newHeadPod(snapshot: Snapshot, cluster: RayCluster): Update[] {
  const namespace = namespaceOf(cluster);
  const service = present(snapshot.get("Service", namespace, headServiceName(snapshot, cluster)));
  const selector = service?.spec?.selector;
  const template = cluster.spec?.headGroupSpec?.template;
  if (!service || !selector || selectPods(snapshot, namespace, selector).items.length > 0)
    return [];
  const reserved = { "ray.io/cluster": cluster.metadata.name, "ray.io/node-type": "head" };
  const counted = podsOwnedBy(snapshot, cluster).items.some(({ metadata: { labels } }) =>
    Object.entries(reserved).every(([key, value]) => labels?.[key] === value),
  );
  if (counted) return [];

  const version = kubeRayVersion(snapshot, cluster);
  const ignoresOverrides = version !== undefined && atLeast(version, "1.3.0");
  const pod = asStored<Pod>({
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: `${cluster.metadata.name}-head-new`,
      namespace,
      labels: { ...selector, ...template?.metadata?.labels, ...(ignoresOverrides && reserved) },
      ownerReferences: [ownerReferenceTo(cluster)],
    },
    spec: template?.spec,
    status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
    notes: { predicted: true },
  });
  return [updateTo(pod), ...sliceUpdates(snapshot.overlay([updateTo(pod)]), service)];
}
