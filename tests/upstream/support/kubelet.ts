import type { Labels } from "@/lib/snapshot/objects";
import { node } from "@/lib/sources/sample/builders";
import type { Cluster, Json } from "@/tests/support/cluster";
import { loadManifests } from "@/tests/support/manifests";
import { eventually, run } from "@/tests/support/process";
import { assertIsolated } from "./programs";

const NODE = "node-1";

/** The node's and every pod's. An EndpointSlice may not hold 127.0.0.1, so loopback gets this too. */
const ADDRESS = "198.51.100.1";

export async function addNode(
  cluster: Cluster,
  providerID?: string,
  labels?: Labels,
): Promise<void> {
  assertIsolated();
  const { code, stderr } = await run("ip", ["address", "replace", `${ADDRESS}/32`, "dev", "lo"]);
  if (code !== 0) throw new Error(stderr);
  await loadManifests(cluster, [node(NODE, ADDRESS, providerID, labels)]);
}

export async function list(cluster: Cluster, kind: string): Promise<Json[]> {
  return (await cluster.must("GET", cluster.pathOf(kind))).items;
}

export async function reapPods(cluster: Cluster): Promise<void> {
  for (const { metadata } of await list(cluster, "Pod"))
    if (metadata.deletionTimestamp) {
      const target = cluster.pathOf("Pod", metadata.namespace, metadata.name);
      await cluster.request("DELETE", `${target}?gracePeriodSeconds=0`);
    }
}

async function markReady(cluster: Cluster, { metadata: { namespace, name } }: Json): Promise<void> {
  const binding = { metadata: { name }, target: { kind: "Node", name: NODE } };
  await cluster.request("POST", cluster.pathOf("Pod", namespace, `${name}/binding`), binding);
  const conditions = [{ type: "Ready", status: "True" }];
  const status = { phase: "Running", podIP: ADDRESS, podIPs: [{ ip: ADDRESS }], conditions };
  await cluster.patch("Pod", namespace, name, { status }, "status");
}

function listsItsPods({ metadata, spec: { selector } }: Json, pods: Json[], slices: Json[]) {
  if (!selector) return true;
  const isBeside = (other: Json) => other.metadata.namespace === metadata.namespace;
  const selected = pods
    .filter(isBeside)
    .filter((pod) =>
      Object.keys(selector).every((key) => pod.metadata.labels[key] === selector[key]),
    );
  const own = slices
    .filter(isBeside)
    .filter((slice) => slice.metadata.labels["kubernetes.io/service-name"] === metadata.name);
  const ready = own
    .flatMap(({ endpoints }) => endpoints ?? [])
    .filter((one) => one.conditions.ready);
  return own.length > 0 && ready.length === selected.length;
}

/** Stands in for scheduler and kubelet, and waits for workloads and EndpointSlices to follow. */
export async function runPods(cluster: Cluster): Promise<void> {
  await eventually(
    async () => {
      await reapPods(cluster);
      const [deployments, daemonSets, pods, services, slices] = (await Promise.all(
        ["Deployment", "DaemonSet", "Pod", "Service", "EndpointSlice"].map((kind) =>
          list(cluster, kind),
        ),
      )) as [Json[], Json[], Json[], Json[], Json[]];
      const pending = pods.filter(({ status }) => status.phase === "Pending");
      await Promise.all(pending.map((pod) => markReady(cluster, pod)));
      return (
        pending.length === 0 &&
        deployments.every(
          ({ metadata, spec, status }) =>
            status.observedGeneration === metadata.generation &&
            [status.replicas, status.updatedReplicas, status.readyReplicas].every(
              (count) => count === spec.replicas,
            ),
        ) &&
        daemonSets.every(
          ({ metadata, status }) =>
            status.observedGeneration === metadata.generation &&
            status.updatedNumberScheduled === 1 &&
            status.numberReady === 1,
        ) &&
        services.every((service) => listsItsPods(service, pods, slices))
      );
    },
    { what: "pods to be ready and in their EndpointSlices" },
  );
}
