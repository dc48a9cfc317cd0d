import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { awaitRepair } from "@/lib/repair/history/history";
import type { Cluster, Json } from "@/tests/support/cluster";
import { loadedSource } from "@/tests/support/live";
import { loadManifests } from "@/tests/support/manifests";
import { ALLOCATIONS, METALLB, metalLbController } from "@/tests/support/metallb";
import { eventually, freePort, tempDir, type Running } from "@/tests/support/process";
import { expectRecorded } from "@/tests/support/recordings";
import { contextOf, previewAndApply } from "@/tests/support/repairs";
import { fixIn } from "@/tests/support/replay";
import { startClusterFor } from "./support/cluster";
import { hasUpstream, startUpstream } from "./support/programs";

const NO_POOLS = "pools are empty";

describe.skipIf(!hasUpstream(METALLB))("MetalLB's controller", () => {
  let cluster: Cluster;
  let controller: Running;
  beforeAll(async () => {
    cluster = await startClusterFor(METALLB);
    await loadManifests(cluster, metalLbController);
  });
  afterAll(() => cluster?.close());

  /** It starts after the pools are stored, so that it has read them before any Service. */
  async function withPools<T>(pools: Json[], work: () => Promise<T>): Promise<T> {
    const loaded = await loadManifests(cluster, pools);
    const pod = metalLbController.find(({ kind }) => kind === "Pod").metadata.name;
    const flags = [
      "--namespace=metallb-system",
      `--pod-name=${pod}`,
      "--webhook-mode=disabled",
      "--log-level=debug",
      `--port=${await freePort()}`,
      `--health-probe-port=${await freePort()}`,
    ];
    controller = startUpstream(METALLB, flags, { env: { KUBECONFIG: cluster.kubeconfig } });
    try {
      return await work();
    } finally {
      await controller.stop("SIGKILL");
      await loaded.remove();
      for (const kind of ["Service", "Event"])
        await cluster.must("DELETE", cluster.pathOf(kind, "db"));
    }
  }

  async function outcomeOf(service: Json): Promise<Json> {
    const { stored } = await loadManifests(cluster, [service]);
    const { name, uid } = stored.find(({ kind }) => kind === "Service").metadata;
    return eventually(async () => {
      const address = (await cluster.get("Service", "db", name)).status.loadBalancer.ingress?.[0]
        .ip;
      const { items } = await cluster.must("GET", cluster.pathOf("Event", "db"));
      const warning = items.find(
        (each) => each.type === "Warning" && each.involvedObject.uid === uid,
      );
      // With no pool it writes no event.
      if (controller.stdout().includes(NO_POOLS)) return { logged: NO_POOLS };
      return address
        ? { address }
        : warning && { reason: warning.reason, message: warning.message };
    });
  }

  test("allocates as recorded", { timeout: 1_800_000 }, async () => {
    const outcomes = {};
    for (const [name, { pools, holders = [], service }] of Object.entries(ALLOCATIONS))
      outcomes[name] = await withPools(pools, async () => {
        const held = [];
        for (const holder of holders) held.push((await outcomeOf(holder)).address);
        return { held, ...(await outcomeOf(service)) };
      });
    await expectRecorded(METALLB, "allocations", outcomes, 1);
  });

  test("gives an address once the fix has named a pool", async () => {
    const { pools, service } = ALLOCATIONS["an unknown pool"];
    await withPools(pools, async () => {
      await outcomeOf(service);
      const context = contextOf(await loadedSource(cluster.kubeconfig), tempDir());
      const { findings } = diagnose(context.snapshot);
      const fix = fixIn(findings, { check: "load-balancer-pending", slug: "use-pool-lan" });
      const { id } = await previewAndApply(context, fix.id);
      const { state, message } = await awaitRepair(context, id, { timeoutMs: 60_000 });
      expect(state, message).toBe("verified");
      const { status } = await cluster.get("Service", "db", "postgres");
      expect(status.loadBalancer.ingress).toMatchObject([{ ip: "192.0.2.240" }]);
    });
  });
});
