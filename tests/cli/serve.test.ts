import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { runCli } from "../support/cli";
import type { Json } from "../support/cluster";
import { startDashboard, type Dashboard } from "../support/dashboard";

const SAMPLE = "/api/clusters/sample";

describe("serve, with no kubeconfig", () => {
  let dashboard: Dashboard;
  beforeAll(async () => void (dashboard = await startDashboard()));
  afterAll(() => dashboard?.stop());

  const findings = async (query = "limit=200") =>
    (await dashboard.call(`${SAMPLE}/findings?${query}`)).body;
  const post = (path: string, body: unknown, headers = {}) =>
    dashboard.call(SAMPLE + path, { body, headers: { origin: dashboard.origin, ...headers } });

  test("it opens the sample, says so, and needs no token", async () => {
    expect(dashboard.stdout()).toContain("a sample cluster, since no kubeconfig was found");
    expect((await dashboard.call("/api/clusters")).body).toMatchObject([{ name: "sample" }]);
    expect((await dashboard.call("/api/session")).body).toMatchObject({
      signIn: "none",
      signedIn: true,
      loopback: true,
    });
  });

  test("findings are those of `check`, filtered and paged", async () => {
    const all = await findings();
    const checked = JSON.parse((await runCli(["check", "--demo", "-o", "json"])).stdout);
    const ids = (list: Json) => list.findings.map(({ id }: Json) => id);
    expect(all).toMatchObject({ version: 1, connection: "live", total: checked.findings.length });
    expect(ids(all)).toEqual(ids(checked));
    expect(ids(await findings("offset=1&limit=2"))).toEqual(ids(all).slice(1, 3));
    expect((await findings("severity=error&limit=1")).total).toBe(all.counts.error);
  });

  test("lists are cut and counted only for a caller that asks", async () => {
    expect((await findings()).findings[0]).not.toHaveProperty("moreRelated");
    expect((await findings("brief=true")).findings[0]).toHaveProperty("moreRelated");

    const { body: whole } = await post("/repairs/preview", { fix: "all-safe" });
    expect(whole).not.toHaveProperty("totals");
    const brief = { digest: whole.digest, totals: { routeChanges: whole.routeChanges.length } };
    const body = { fix: "all-safe", digest: "old" };
    expect((await post("/repairs/preview?brief=true", body)).body).toMatchObject(brief);
    expect(await post("/repairs?brief=true", body)).toMatchObject({
      status: 409,
      body: { preview: brief },
    });
    expect((await post("/validate?brief=true", { manifests: "" })).body).toHaveProperty("totals");
  });

  test("a trace takes headers and gives the curl command", async () => {
    const {
      id,
      urls: [url],
    } = (await findings()).findings.find(({ check }: Json) => check === "backend-port-missing");
    const { body } = await dashboard.call(
      `${SAMPLE}/trace?${new URLSearchParams({ url, header: "X-Canary: yes" })}`,
    );
    expect(body).toMatchObject([{ url, curl: expect.stringMatching(/^curl .*x-canary: yes/i) }]);
    expect(body[0].findings).toContain(id);
  });

  test("a trace takes a curl command in its body, and gives no credential back", async () => {
    const url = "curl http://video.apps.example.test/uploads/a -d a=1 -u me:S3CRET";
    const { body } = await dashboard.call(`${SAMPLE}/trace`, { body: { url } });
    expect(body).toMatchObject([{ service: "media/uploads" }]);
    expect(JSON.stringify(body)).not.toContain("S3CRET");
  });

  test("a trace takes a method and a Gateway, as the command does", async () => {
    const url = "http://video.apps.example.test/uploads/a";
    const ask = (sent: Json) =>
      dashboard.call(`${SAMPLE}/trace?${new URLSearchParams({ url, ...sent })}`);
    const { body } = await ask({ method: "POST", via: "public" });
    expect(body).toMatchObject([{ service: "media/uploads", upstream: "/a" }]);
    const { stdout } = await runCli([
      "trace",
      url,
      "--demo",
      "-X",
      "POST",
      "--via",
      "public",
      "-o",
      "json",
    ]);
    expect(JSON.parse(stdout)).toEqual(body);
    for (const bad of [{ method: "GET /" }, { via: "nowhere" }])
      expect((await ask(bad)).body.error.message).toMatch(/method|nowhere/);
  });

  test("a fix is verified, announced and undone", async () => {
    const before = await findings();
    const finding = before.findings.find(({ fixes }: Json) => fixes.length > 0);
    const fix = finding.fixes[0].id;
    const stream = await dashboard.listen(`${SAMPLE}/events`);
    onTestFinished(stream.close);

    const stale = await post("/repairs", { fix, digest: "old" });
    expect(stale).toMatchObject({ status: 409, body: { error: { code: "conflict" } } });
    const { body: repair } = await post("/repairs", { fix, digest: stale.body.preview.digest });
    expect(repair.state).toBe("verified");
    expect((await findings(`q=${finding.id}`)).total).toBe(0);
    await expect.poll(() => stream.notices().length).toBeGreaterThan(1);
    expect((await dashboard.call(`${SAMPLE}/repairs`)).body).toEqual([repair]);

    expect((await post(`/repairs/${repair.id}/undo`, {})).body.state).toBe("undone");
    expect((await findings()).findings).toEqual(before.findings);
  });

  test.each([
    ["/api/nothing", 404, "not-found"],
    ["/api/clusters/other/findings", 404, "not-found"],
    [`${SAMPLE}/repairs/..%2Fx`, 404, "not-found"],
    [`${SAMPLE}/findings?limit=-1`, 400, "bad-request"],
    [`${SAMPLE}/findings?severity=fatal`, 400, "bad-request"],
    [`${SAMPLE}/trace`, 400, "bad-request"],
  ])("GET %s is a JSON error", async (path, status, code) => {
    expect(await dashboard.call(path)).toMatchObject({
      status,
      body: { error: { code, message: expect.any(String) } },
    });
  });

  test.each([
    ["POST", `${SAMPLE}/findings?limit=1`],
    ["GET", `${SAMPLE}/repairs/preview`],
    ["DELETE", "/api/health"],
  ])("%s %s is a JSON error that names the method", async (method, path) => {
    expect(await dashboard.call(path, { method })).toMatchObject({
      status: 405,
      body: { error: { code: "method-not-allowed", message: expect.stringContaining(method) } },
    });
  });

  test("a body must be JSON of the right shape and size", async () => {
    const status = async (body: unknown, headers?: object) =>
      (await post("/repairs/preview", body, headers)).status;
    expect(await status("{")).toBe(400);
    expect(await status({ patch: [] })).toBe(400);
    expect(await status({ fix: "x" }, { "content-type": "text/plain" })).toBe(415);
    expect(await status({ fix: "x".repeat(70_000) })).toBe(413);
    expect(await status({ fix: "x".repeat(70_000) }, { "transfer-encoding": "chunked" })).toBe(413);
    expect(await status({ fix: "x" })).toBe(404);
  });

  test("other Host names and other Origins are refused", async () => {
    const port = new URL(dashboard.origin).port;
    for (const path of ["/", "/api/clusters", "/api/health"])
      for (const host of [`other.test:${port}`, "localhost.other.test", "127.0.0.1.other.test"])
        expect((await dashboard.call(path, { headers: { host } })).status).toBe(403);
    expect((await dashboard.call("/", { headers: { host: `localhost:${port}` } })).status).toBe(
      200,
    );

    const body = { fix: "all-safe", digest: "old" };
    for (const origin of ["http://other.test", "http://127.0.0.1:1", "null"])
      expect((await post("/repairs", body, { origin })).status).toBe(403);
    expect((await dashboard.call(`${SAMPLE}/repairs`, { body })).status).toBe(403);
  });

  test("every script of a page carries that reply's own nonce", async () => {
    const pages = [await dashboard.call("/"), await dashboard.call("/no-such-page")];
    const nonces = pages.map(({ headers, body }) => {
      const policy = String(headers["content-security-policy"]);
      const nonce = /'nonce-([^']+)'/.exec(policy)![1];
      expect(policy).toContain("frame-ancestors 'none'");
      for (const tag of body.match(/<script[^>]*>/g)) expect(tag).toContain(`nonce="${nonce}"`);
      return nonce;
    });
    expect(nonces[0]).not.toBe(nonces[1]);
  });

  test("a taken port is named", async () => {
    const { port } = new URL(dashboard.origin);
    const { code, stderr } = await runCli(["serve", "--no-open", "--port", port]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(`Port ${port} is already in use`)]);
  });

  test("it refuses to listen beyond loopback without authentication", async () => {
    // An address reserved for documentation, which this machine could not bind in any case.
    const { code, stderr } = await runCli(["serve", "--no-open", "--host", "192.0.2.1"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("without authentication")]);
  });
});

test("--read-only refuses writes and still previews; SIGTERM ends it cleanly with a tab open", async () => {
  const dashboard = await startDashboard(["--demo", "--read-only"]);
  const post = (path: string, body: object) =>
    dashboard.call(SAMPLE + path, { body, headers: { origin: dashboard.origin } });
  const { digest } = (await post("/repairs/preview", { fix: "all-safe" })).body;
  for (const path of ["/repairs", "/repairs/any/undo"])
    expect(await post(path, { fix: "all-safe", digest })).toMatchObject({
      status: 403,
      body: { error: { code: "read-only" } },
    });
  await dashboard.listen(`${SAMPLE}/events`);
  expect(await dashboard.stop()).toMatchObject({ code: 0, stderr: "" });
});
