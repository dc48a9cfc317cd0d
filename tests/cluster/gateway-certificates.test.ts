import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { undoRepair } from "@/lib/repair/write/undo";
import { startCluster } from "@/tests/support/cluster";
import { CRD_SETS, installCrds } from "@/tests/support/crds";
import { gateway, gatewayClass, https } from "@/tests/support/gateway-objects";
import { loadedSource } from "@/tests/support/live";
import { loadManifests } from "@/tests/support/manifests";
import { contextOf, previewAndApply } from "@/tests/support/repairs";
import { hasCluster } from "@/tests/support/tools";

test.skipIf(!hasCluster())(
  "a listener's certificate in another namespace is granted, read and checked, and the grant undone",
  async () => {
    const cluster = await startCluster();
    onTestFinished(() => cluster.close());
    await installCrds(cluster, {
      kinds: ["GatewayClass", "Gateway", "ReferenceGrant"],
      real: CRD_SETS.includes("real"),
    });
    const base64 = (file) => readFileSync(path.join(cluster.dir, "certs", file), "base64");
    await loadManifests(cluster, [
      gatewayClass("eg", "example.test/gateway"),
      gateway([https({ hostname: "cart.example.test" }, { name: "all", namespace: "certs" })]),
      {
        apiVersion: "v1",
        kind: "Secret",
        type: "kubernetes.io/tls",
        metadata: { name: "all", namespace: "certs" },
        data: { "tls.crt": base64("apiserver.crt"), "tls.key": base64("apiserver.key") },
      },
    ]);
    const context = contextOf(await loadedSource(cluster.kubeconfigFor("admin")));
    const errors = () =>
      diagnose(context.snapshot).findings.filter(({ severity }) => severity === "error");
    const checks = () => errors().map(({ check }) => check);
    expect(checks()).toEqual(["gateway-certificate-grant-missing"]);

    const repair = await previewAndApply(context, errors()[0].fixes[0].id);
    await expect.poll(checks).toEqual(["tls-certificate-host"]);
    await undoRepair(context, repair.id);
    await expect.poll(checks).toEqual(["gateway-certificate-grant-missing"]);
  },
);
