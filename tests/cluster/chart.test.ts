import { once } from "node:events";
import { writeFileSync } from "node:fs";
import https from "node:https";
import path from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CHART, EVERYTHING, helm, NAMESPACE, renderChart } from "@/tests/support/chart";
import { runCli, startCli } from "@/tests/support/cli";
import { startCluster, WRITE_ALL, type Cluster, type Json } from "@/tests/support/cluster";
import { installCrds } from "@/tests/support/crds";
import { bearer, startDashboard } from "@/tests/support/dashboard";
import { loadManifests } from "@/tests/support/manifests";
import { eventually, freePort, tempDir } from "@/tests/support/process";
import { hasCluster, hasTools } from "@/tests/support/tools";

const WRONG_PORT = `
apiVersion: v1
kind: Service
metadata: { namespace: shop, name: cart }
spec: { ports: [{ port: 80 }] }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { namespace: shop, name: cart }
spec:
  defaultBackend: { service: { name: cart, port: { number: 8080 } } }
`;

const named = (objects: Json[], kind: string, name: string) =>
  objects.find((object) => object.kind === kind && object.metadata.name === name);

describe.skipIf(!hasCluster() || !hasTools("helm"))("the Helm chart in a cluster", () => {
  let cluster: Cluster;
  const install = (values: object) =>
    helm(
      ["upgrade", "--install", "ingress-doctor", CHART, "--kubeconfig", cluster.kubeconfig],
      values,
    );

  /** What a pod of this Deployment would run, moved to loopback, and the identity it would have. */
  async function podOf(deployment: Json) {
    const { serviceAccountName, containers } = deployment.spec.template.spec;
    const { stdout } = await cluster.kubectl([
      "create",
      "token",
      "--namespace",
      NAMESPACE,
      serviceAccountName,
    ]);
    const kubeconfig = cluster.kubeconfigFor(serviceAccountName, {
      namespace: NAMESPACE,
      credentials: { token: stdout.trim() },
    });
    const args: string[] = containers[0].args.filter(
      (arg: string) => !/^--(host|port|metrics-port)=/.test(arg),
    );
    return { container: containers[0], args, env: { KUBECONFIG: kubeconfig } };
  }

  beforeAll(async () => {
    cluster = await startCluster();
    const labels = { "pod-security.kubernetes.io/warn": "restricted" };
    await cluster.must("POST", cluster.pathOf("Namespace"), {
      metadata: { name: NAMESPACE, labels },
    });
  });
  afterAll(() => cluster.close());

  test("with every option it is accepted, and meets the restricted pod standard", async () => {
    const input = JSON.stringify({
      apiVersion: "v1",
      kind: "List",
      items: await renderChart(EVERYTHING),
    });
    const result = await cluster.kubectl(
      ["create", "--dry-run=server", "--validate=strict", "-f", "-"],
      { input },
    );
    expect(result).toMatchObject({ code: 0, stderr: "" });
  });

  test("with no values it installs, and the dashboard works with exactly its rights", async () => {
    const { code, stderr } = await install({});
    expect(code, stderr).toBe(0);
    await installCrds(cluster);
    await loadManifests(cluster, WRONG_PORT);
    await cluster.grant("alice", WRITE_ALL);

    const { container, args, env } = await podOf(
      await cluster.get("Deployment", NAMESPACE, "ingress-doctor"),
    );
    const dashboard = await startDashboard(args.slice(1), { env });
    onTestFinished(async () => void (await dashboard.stop()));
    for (const { httpGet } of [container.livenessProbe, container.readinessProbe]) {
      // The kubelet puts the pod's address in Host.
      await expect
        .poll(
          async () =>
            (await dashboard.call(httpGet.path, { headers: { host: "192.0.2.9:3000" } })).status,
        )
        .toBe(200);
    }

    const headers = bearer(cluster.tokenOf("alice"));
    const api = `/api/clusters/${(await dashboard.call("/api/clusters", { headers })).body[0].name}`;
    const { findings, notChecked } = (await dashboard.call(`${api}/findings`, { headers })).body;
    expect(
      notChecked.filter(({ reason }: Json) => /forbidden/i.test(reason) && !/secret/i.test(reason)),
    ).toEqual([]);

    const fix = findings.find(({ check }: Json) => check === "backend-port-missing").fixes[0].id;
    const { digest } = (await dashboard.call(`${api}/repairs/preview`, { headers, body: { fix } }))
      .body;
    const repair = await dashboard.call(`${api}/repairs`, { headers, body: { fix, digest } });
    expect(repair.status).toBe(200);
    expect((await cluster.get("Ingress", "shop", "cart")).spec.defaultBackend.service.port).toEqual(
      { number: 80 },
    );
    await expect
      .poll(async () => (await dashboard.call(`${api}/repairs`, { headers })).body)
      .toMatchObject([{ id: repair.body.id, state: "verified" }]);
    expect(
      (await dashboard.call(`${api}/repairs/${repair.body.id}/undo`, { headers, body: {} })).status,
    ).toBe(200);
  });

  test("the dashboard accepts the flags of every option", async () => {
    const { args } = await podOf(
      named(await renderChart(EVERYTHING), "Deployment", "ingress-doctor"),
    );
    // With no kubeconfig it stops at the first thing that it checks after its flags.
    expect((await runCli(args)).stderr).toMatch(/--auth needs a cluster/);
  });

  test("an upgrade keeps the webhook's certificate", async () => {
    const values = { webhook: { enabled: true } };
    const secret = named(await renderChart(values), "Secret", "ingress-doctor-webhook");
    await cluster.must("POST", cluster.pathOf("Secret", NAMESPACE), secret);
    const flags = ["--dry-run=server", "--take-ownership", "--kubeconfig", cluster.kubeconfig];
    const { stdout, stderr } = await helm(["template", "ingress-doctor", CHART, ...flags], values);
    expect(stdout, stderr).toContain(`caBundle: ${secret.data["ca.crt"]}`);
    expect(stdout).toContain(`tls.key: ${secret.data["tls.key"]}`);
  });

  test("the webhook reviews with its own rights and the certificate that the chart registers", async () => {
    const objects = await renderChart({ webhook: { enabled: true } });
    // The registration is left out: the API server would dial a Service that nothing runs.
    const items = objects.filter(({ kind }) =>
      ["ServiceAccount", "ClusterRole", "ClusterRoleBinding"].includes(kind),
    );
    await cluster.kubectl(["apply", "-f", "-"], {
      input: JSON.stringify({ apiVersion: "v1", kind: "List", items }),
    });
    const folder = tempDir();
    for (const [name, data] of Object.entries<string>(
      named(objects, "Secret", "ingress-doctor-webhook").data,
    ))
      writeFileSync(path.join(folder, name), Buffer.from(data, "base64"));

    const { container, args, env } = await podOf(
      named(objects, "Deployment", "ingress-doctor-webhook"),
    );
    const port = await freePort();
    const webhook = startCli(
      [...args.map((arg) => arg.replace("=/tls/", `=${folder}/`)), `--port=${port}`],
      { env },
    );
    onTestFinished(async () => void (await webhook.stop()));
    const { caBundle, service } = objects.find(({ webhooks }) => webhooks).webhooks[0].clientConfig;
    const call = async (target: string, body?: object) => {
      const tls = {
        ca: Buffer.from(caBundle, "base64"),
        servername: `${service.name}.${service.namespace}.svc`,
      };
      const request = https.request(`https://127.0.0.1:${port}${target}`, {
        ...tls,
        agent: false,
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json" },
      });
      return (await once(request.end(body && JSON.stringify(body)), "response"))[0];
    };
    await eventually(
      async () => (await call(container.readinessProbe.httpGet.path)).resume().statusCode === 200,
    );

    const spec = { defaultBackend: { service: { name: "nowhere", port: { number: 80 } } } };
    const object = {
      apiVersion: "networking.k8s.io/v1",
      kind: "Ingress",
      metadata: { namespace: NAMESPACE, name: "new" },
      spec,
    };
    const request = { uid: "1", operation: "CREATE", namespace: NAMESPACE, object };
    const { response }: Json = await json(
      await call(service.path, {
        apiVersion: "admission.k8s.io/v1",
        kind: "AdmissionReview",
        request,
      }),
    );
    expect(response).toMatchObject({
      allowed: true,
      warnings: expect.arrayContaining([expect.stringContaining("nowhere")]),
    });
  });
});
