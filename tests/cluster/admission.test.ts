import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import path from "node:path";
import { text } from "node:stream/consumers";
import { connect } from "node:tls";
import yaml from "js-yaml";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { validate } from "@/lib/admission/validate";
import { loadKubeconfig, openLiveSource } from "@/lib/sources/live";
import { runCli, startCli } from "@/tests/support/cli";
import { startCluster } from "@/tests/support/cluster";
import { BAD_PATTERN, CLUSTER, RIGHT_PORT, WRONG_PORT } from "@/tests/support/examples";
import { loadManifests } from "@/tests/support/manifests";
import { freePort, run, tempDir } from "@/tests/support/process";
import { hasCluster } from "@/tests/support/tools";
import { queueConfigMap, QUEUES, REFUSAL, startScheduler } from "@/tests/support/yunikorn";

async function keyPair() {
  const [cert = "", key = ""] = ["tls.crt", "tls.key"].map((name) => path.join(tempDir(), name));
  const flags =
    "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=webhook -addext subjectAltName=IP:127.0.0.1";
  expect((await run("openssl", [...flags.split(" "), "-out", cert, "-keyout", key])).code).toBe(0);
  return { cert, key };
}

async function startWebhook(...flags: string[]) {
  const pair = await keyPair();
  const ca = readFileSync(pair.cert);
  const webhook = startCli([
    "webhook",
    "--port",
    "0",
    "--tls-cert",
    pair.cert,
    "--tls-key",
    pair.key,
    ...flags,
  ]);
  onTestFinished(async () => expect((await webhook.stop()).code).toBe(0));
  const [, origin = ""] = await webhook.waitFor(/(https:\S+)\/admit/);
  async function call(route: string, body?: string) {
    const [response] = await once(
      request(origin + route, { ca, method: body ? "POST" : "GET" }).end(body),
      "response",
    );
    return { status: response.statusCode, body: JSON.parse(await text(response)) };
  }
  const review = async (manifest: string) =>
    (
      await call(
        "/admit",
        JSON.stringify({ request: { uid: "u", operation: "CREATE", object: yaml.load(manifest) } }),
      )
    ).body.response;
  return { ...pair, ca, origin, call, review, waitFor: webhook.waitFor };
}

describe.skipIf(!hasCluster())("against a real API server", () => {
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  beforeAll(async () => {
    cluster = await startCluster();
    await loadManifests(cluster, CLUSTER);
    await cluster.kubectl(["create", "namespace", "yunikorn"]);
  });
  afterAll(() => cluster.close());

  const apply = (input: string, ...flags: string[]) =>
    cluster.kubectl(["apply", "-f", "-", ...flags], { input });
  const stored = () => cluster.get("Ingress", "shop", "checkout");
  const removeAfterwards = () =>
    onTestFinished(
      async () => void (await cluster.kubectl(["delete", "ingress", "-n", "shop", "checkout"])),
    );
  const cli = (args: string[], input?: string) =>
    runCli([...args, "--kubeconfig", cluster.kubeconfig], { input });

  async function register(...flags: string[]) {
    const webhook = await startWebhook("--kubeconfig", cluster.kubeconfig, ...flags);
    await expect.poll(async () => (await webhook.call("/healthz")).status).toBe(200);
    const rules = [
      {
        apiGroups: ["*"],
        apiVersions: ["*"],
        operations: ["*"],
        resources: ["ingresses", "configmaps"],
      },
    ];
    const clientConfig = {
      url: `${webhook.origin}/admit`,
      caBundle: webhook.ca.toString("base64"),
    };
    const hook = {
      name: "review.ingress-doctor.test",
      rules,
      clientConfig,
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
      failurePolicy: "Ignore",
    };
    await apply(
      JSON.stringify({
        apiVersion: "admissionregistration.k8s.io/v1",
        kind: "ValidatingWebhookConfiguration",
        metadata: { name: "doctor" },
        webhooks: [hook],
      }),
    );
    onTestFinished(
      async () =>
        void (await cluster.remove("ValidatingWebhookConfiguration", undefined, "doctor")),
    );
    await expect
      .poll(async () => (await apply(WRONG_PORT, "--dry-run=server")).stderr)
      .toContain("9090");
    return webhook;
  }

  it("kubectl shows warnings for dry run, create and update", async () => {
    await register();
    removeAfterwards();
    const warned = (value: string) => ({
      code: 0,
      stderr: expect.stringMatching(new RegExp(`^Warning: .*${value}`, "m")),
    });
    expect(await apply(WRONG_PORT, "--dry-run=server")).toMatchObject(warned("9090"));
    expect(await stored()).toBeUndefined();
    expect(await apply(WRONG_PORT)).toMatchObject(warned("9090"));
    expect(await apply(BAD_PATTERN)).toMatchObject(warned("/pay\\("));
    expect(await apply(RIGHT_PORT)).toMatchObject({ code: 0, stderr: "" });
  });

  it("kubectl shows denials for dry run, create and update", async () => {
    const scheduler = await startScheduler();
    onTestFinished(scheduler.close);
    await register("--enforce", "--yunikorn-url", scheduler.url);
    removeAfterwards();
    const denied = {
      code: 1,
      stderr: expect.stringMatching(/denied the request: .*\/pay\(\/\|\$/),
    };
    expect(await apply(BAD_PATTERN, "--dry-run=server")).toMatchObject(denied);
    expect(await apply(BAD_PATTERN)).toMatchObject(denied);
    expect(await stored()).toBeUndefined();
    expect(await apply(WRONG_PORT)).toMatchObject({ code: 0 });
    expect(await apply(BAD_PATTERN)).toMatchObject(denied);
    const queues = JSON.stringify(
      queueConfigMap("yunikorn-configs", { "queues.yaml": QUEUES.duplicate }),
    );
    expect(await apply(queues)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(REFUSAL),
    });
  });

  it("an old fault blocks neither an edit nor a deletion", async () => {
    await apply(BAD_PATTERN);
    await register("--enforce");
    for (const verb of [
      ["label", "ingress", "checkout", "a=b"],
      ["delete", "ingress", "checkout"],
    ])
      expect(await cluster.kubectl([...verb, "-n", "shop"])).toMatchObject({ code: 0 });
  });

  it("the page, the CLI and the webhook give the same findings", async () => {
    const webhook = await register();
    const source = openLiveSource(loadKubeconfig(cluster.kubeconfig)!.select(), {});
    onTestFinished(() => source.close());
    await source.ready();
    const ids = ({ findings }: { findings: { id: string; severity: string }[] }) =>
      findings.filter(({ severity }) => severity !== "info").map(({ id }) => id);
    for (const manifest of [
      WRONG_PORT,
      BAD_PATTERN,
      RIGHT_PORT.replace("ClassName: nginx", "ClassName: ngnix"),
    ]) {
      const onPage = ids(await validate(source.snapshot, manifest));
      expect(onPage).not.toEqual([]);
      expect(
        ids(
          JSON.parse(
            (await cli(["check", "--on-cluster", "-f", "-", "-o", "json"], manifest)).stdout,
          ),
        ),
      ).toEqual(onPage);
      expect((await webhook.review(manifest)).auditAnnotations.findings).toBe(onPage.join());
    }
  });

  it("--on-cluster writes nothing to the cluster, and --only-new passes an old fault", async () => {
    const file = path.join(tempDir(), "ingress.yaml");
    writeFileSync(file, WRONG_PORT);
    expect(await cli(["check", "--only-new", "-f", file])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("Introduced by this change"),
    });
    expect(await stored()).toBeUndefined();

    await apply(WRONG_PORT);
    removeAfterwards();
    expect(await cli(["check", "--on-cluster", "-f", file])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("Already in the cluster"),
    });
    expect((await cli(["check", "--only-new", "-f", file])).code).toBe(0);
    expect((await cli(["fix", "--all-safe", "--write", "--on-cluster", "-f", file])).code).toBe(0);
    expect(readFileSync(file, "utf8")).toBe(RIGHT_PORT);
    expect(JSON.stringify(await stored())).toContain('"number":9090');
  });

  it("--only-new fails a change that turns a working URL into a 404, though it adds no finding", async () => {
    await apply(RIGHT_PORT);
    removeAfterwards();
    const file = path.join(tempDir(), "ingress.yaml");
    writeFileSync(file, RIGHT_PORT.replace("path: /", "path: /pay"));
    const { code, stdout } = await cli(["check", "--on-cluster", "--only-new", "-f", file]);
    expect(stdout).not.toContain("Introduced by this change");
    expect(stdout).toMatch(/404[^]*This change stops a working URL/);
    expect(code).toBe(1);
  });

  it("the webhook fails open while it cannot load the cluster", async () => {
    const kubeconfig = cluster.kubeconfigFor("admin", {
      server: `https://127.0.0.1:${await freePort()}`,
    });
    const webhook = await startWebhook("--enforce", "--kubeconfig", kubeconfig);
    expect((await webhook.call("/healthz")).status).toBe(503);
    expect(await webhook.review(BAD_PATTERN)).toEqual({
      uid: "u",
      allowed: true,
      warnings: [expect.stringContaining("not ready")],
    });
  });
});

it("the webhook refuses a bad body and carries on", async () => {
  const { call } = await startWebhook("--demo");
  for (const [body, status] of [
    ["{", 400],
    ["{}", 400],
    [" ".repeat(9 << 20), 413],
    ['{"request":{"uid":"u"}}', 200],
  ] as const)
    expect((await call("/admit?timeout=10s", body)).status).toBe(status);
});

it("the webhook keeps its certificate through half a rotation, then serves the new one", async () => {
  const [webhook, next] = [await startWebhook("--demo"), await keyPair()];
  copyFileSync(next.cert, webhook.cert);
  await webhook.waitFor(/Keeping the old certificate/);
  expect((await webhook.call("/healthz")).status).toBe(200);

  copyFileSync(next.key, webhook.key);
  await webhook.waitFor(/Loaded a new certificate/);
  const ca = readFileSync(next.cert);
  const socket = connect({ host: "127.0.0.1", port: Number(new URL(webhook.origin).port), ca });
  await once(socket, "secureConnect");
  expect(socket.getPeerCertificate().fingerprint).toBe(new X509Certificate(ca).fingerprint);
  socket.destroy();
});
