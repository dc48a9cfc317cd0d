import { shellCommand } from "@/lib/shared/text";
import type { Pod, RayCluster } from "@/lib/snapshot/objects";
import { namespaceOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { podsOwnedBy } from "@/lib/snapshot/workloads";

/** Keeps a finding small and a command within a shell's limit, however many pods ran away. */
export const MOST_PODS_NAMED = 200;

/** Pods that the cluster owns and that its operator does not count, as it counts by label. */
export function strayPodsOf(snapshot: Snapshot, cluster: RayCluster): Pod[] {
  const groups = (cluster.spec?.workerGroupSpecs ?? []).map(({ groupName }) => groupName);
  return podsOwnedBy(snapshot, cluster).items.filter(
    ({ metadata: { labels = {}, deletionTimestamp } }) => {
      if (deletionTimestamp) return false;
      if (labels["ray.io/cluster"] !== cluster.metadata.name) return true;
      return labels["ray.io/node-type"] !== "head" && !groups.includes(labels["ray.io/group"]);
    },
  );
}

/** By name, because the wrong label may also be on another cluster's pods. */
export function deleteCommand(cluster: RayCluster, pods: readonly Pod[]): string {
  return shellCommand([
    "kubectl",
    "delete",
    "pod",
    "-n",
    namespaceOf(cluster),
    ...pods.slice(0, MOST_PODS_NAMED).map(({ metadata }) => metadata.name),
  ]);
}
