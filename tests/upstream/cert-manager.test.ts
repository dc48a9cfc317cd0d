import { describe, onTestFinished, test } from "vitest";
import { CERT_MANAGER, certificateRequests } from "@/tests/support/cert-manager";
import type { Json } from "@/tests/support/cluster";
import { loadManifests } from "@/tests/support/manifests";
import { eventually, freePort } from "@/tests/support/process";
import { expectRecorded } from "@/tests/support/recordings";
import { startClusterFor } from "./support/cluster";
import { hasUpstream, startUpstream } from "./support/programs";

/** They share a namespace, so each needs names of its own. */
function named(name: string, { apiVersion, kind, metadata, spec }: Json): Json {
  const tls = spec.tls.map((entry) => ({ ...entry, secretName: entry.secretName && name }));
  return { apiVersion, kind, metadata: { ...metadata, name }, spec: { ...spec, tls } };
}

describe.skipIf(!hasUpstream(CERT_MANAGER))("cert-manager's ingress-shim", () => {
  test("makes the recorded Certificates", { timeout: 600_000 }, async () => {
    const cluster = await startClusterFor(CERT_MANAGER);
    onTestFinished(() => cluster.close());
    const flags = [
      `--kubeconfig=${cluster.kubeconfig}`,
      "--controllers=ingress-shim",
      "--concurrent-workers=1",
      "--leader-elect=false",
      `--metrics-listen-address=127.0.0.1:${await freePort()}`,
      `--internal-healthz-listen-address=127.0.0.1:${await freePort()}`,
    ];
    cluster.programs.push(startUpstream(CERT_MANAGER, flags));

    const requests = certificateRequests();
    // Its one worker takes Ingresses in order, so the first and last of these enclose the others.
    const issue = async (name: string) => {
      await loadManifests(cluster, [named(name, requests[0].ingress)]);
      await eventually(() => cluster.get("Certificate", "shop", name), { what: name });
    };
    await issue("first");
    await loadManifests(
      cluster,
      requests.map(({ name, ingress }) => named(name, ingress)),
    );
    await issue("last");

    const issuers = {};
    for (const { name } of requests) {
      const issuer = (await cluster.get("Certificate", "shop", name))?.spec.issuerRef;
      issuers[name] = issuer ? `${issuer.kind} ${issuer.name}` : "no Certificate";
    }
    await expectRecorded(CERT_MANAGER, "issuers", issuers);
  });
});
