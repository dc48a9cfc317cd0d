import { readdirSync } from "node:fs";
import path from "node:path";
import { startCluster, type Cluster, type Json } from "@/tests/support/cluster";
import type { Kind } from "@/lib/snapshot/kinds";
import { startControllers } from "@/tests/support/control-plane";
import { installCrd } from "@/tests/support/crds";
import { readManifests } from "@/tests/support/manifests";
import { eventually } from "@/tests/support/process";
import { assertIsolated, upstreamPath } from "./programs";

/**
 * A control plane with real EndpointSlices and garbage collection, and the CRDs in
 * `PROGRAM-files/crds`. `more` names further controllers of kube-controller-manager.
 */
export async function startClusterFor(program: string, more: string[] = []): Promise<Cluster> {
  assertIsolated();
  const cluster = await startCluster();
  const folder = upstreamPath(`${program}-files/crds`);
  for (const file of readdirSync(folder))
    for (const crd of readManifests(path.join(folder, file))) await installCrd(cluster, crd);
  // Last, because the garbage collector looks for new kinds only every 30 seconds.
  cluster.programs.push(startControllers(cluster.kubeconfig, more));
  return cluster;
}

/**
 * Waits until a controller-runtime program has begun and ended a reconciliation, as its metrics on
 * this loopback port count them. `nudge` gives it a reason to, where it has no short period.
 */
export async function reconciled(
  port: number,
  controller: string,
  nudge?: () => Promise<unknown>,
): Promise<void> {
  const counter = new RegExp(
    `^controller_runtime_reconcile_total{controller="${controller}".*} (\\d+)$`,
    "gm",
  );
  const total = async () => {
    const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
    return [...metrics.matchAll(counter)].reduce((sum, [, count]) => sum + Number(count), 0);
  };
  // The first to end may have begun before this call.
  for (let round = 0; round < 2; round++) {
    const { before } = await eventually(async () => ({ before: await total() }));
    await nudge?.();
    await eventually(async () => (await total()) > before, { what: `${controller} to reconcile` });
  }
}

/** Has each object of a kind reconciled twice, prompted by a Service that it owns for a moment. */
export async function reconcileAll(
  cluster: Cluster,
  kind: Kind,
  metricsPort: number,
): Promise<void> {
  const { items }: Json = await cluster.must("GET", cluster.pathOf(kind));
  for (const { apiVersion, metadata } of items) {
    const { name, namespace, uid } = metadata;
    await reconciled(metricsPort, kind.toLowerCase(), async () => {
      await cluster.must("POST", cluster.pathOf("Service", namespace), {
        metadata: {
          name: "nudge",
          ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
        },
        spec: { clusterIP: "None" },
      });
      await cluster.request("DELETE", cluster.pathOf("Service", namespace, "nudge"));
    });
  }
}
