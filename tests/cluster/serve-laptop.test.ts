import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startCluster, type Cluster } from "../support/cluster";
import { bearer, cookiesOf, startDashboard, type Dashboard } from "../support/dashboard";
import { loadManifests } from "../support/manifests";
import { eventually, freePort } from "../support/process";
import { NGINX_CLASS, plantWrongPorts } from "../support/repairs";
import { hasCluster } from "../support/tools";

const CONTEXT = "arn:aws:eks:eu-west-1:1:cluster/100% prod";
const API = `/api/clusters/${encodeURIComponent(CONTEXT)}`;

describe.skipIf(!hasCluster())("serve, on a laptop with a kubeconfig", () => {
  let cluster: Cluster;
  let dashboard: Dashboard;
  let token: string;
  beforeAll(async () => {
    cluster = await startCluster();
    await loadManifests(cluster, [NGINX_CLASS]);
    const files = [
      cluster.kubeconfigFor("admin", { context: CONTEXT }),
      cluster.kubeconfigFor("admin", {
        context: "down",
        server: `https://127.0.0.1:${await freePort()}`,
      }),
      cluster.kubeconfigFor("admin", { context: "expired", credentials: { token: "expired" } }),
    ];
    dashboard = await startDashboard([], { env: { KUBECONFIG: files.join(path.delimiter) } });
    token = new URL(dashboard.link).searchParams.get("token")!;
  });
  afterAll(async () => {
    await dashboard?.stop();
    await cluster?.close();
  });

  const get = (target: string) => dashboard.call(target, { headers: bearer(token) });

  test("only the health check answers without the token", async () => {
    expect((await dashboard.call("/api/health")).status).toBe(200);
    const routes = [
      "/findings",
      "/routes",
      "/trace?url=http://a.test",
      "/events",
      "/repairs",
      "/status",
    ];
    for (const target of ["/api/clusters", ...routes.map((route) => API + route)])
      for (const headers of [{}, bearer("wrong")])
        expect(await dashboard.call(target, { headers })).toMatchObject({
          status: 401,
          body: { error: { code: "unauthorized" } },
        });
    expect((await dashboard.call(`/api/clusters?token=${token}`)).status).toBe(401);
    expect((await dashboard.call("/history")).headers.location).toMatch(
      /\/sign-in\?next=%2Fhistory$/,
    );
    expect((await dashboard.call("/sign-in")).body).toContain("Launch token");
  });

  test("the link becomes a cookie, with which a write needs the exact Origin", async () => {
    expect((await dashboard.call("/?token=wrong")).headers["set-cookie"]).toBeUndefined();
    const opened = await dashboard.call(`/trace?token=${token}&url=x`);
    expect(new URL(opened.headers.location!, dashboard.origin).href).toBe(
      `${dashboard.origin}/trace?url=x`,
    );
    expect(String(opened.headers["set-cookie"])).toMatch(/HttpOnly.*SameSite=Lax/);
    const cookie = cookiesOf(opened);
    const byName = dashboard.origin.replace("127.0.0.1", "localhost");
    const { headers } = await dashboard.call(`/?token=${token}`, {
      headers: { host: new URL(byName).host },
    });
    expect(new URL(headers.location!, byName).origin).toBe(byName);

    const { namespace, port } = await plantWrongPorts(cluster);
    const post = (route: string, body: object, origin: object = { origin: dashboard.origin }) =>
      dashboard.call(API + route, {
        body: { fix: "all-safe", namespace, ...body },
        headers: { ...cookie, ...origin },
      });
    // The app's objects reach the cache one by one.
    const digest = await eventually(async () => {
      const { body } = await post("/repairs/preview", {});
      return body.routeChanges[0].after.outcome === "proxy" && body.digest;
    });
    expect((await post("/repairs", { digest }, {})).status).toBe(403);
    expect((await post("/repairs", { digest }, { origin: "http://127.0.0.1:1" })).status).toBe(403);
    expect(await port()).toBe(8081);
    const { id } = (await post("/repairs", { digest })).body;
    expect(await port()).toBe(80);
    await expect.poll(async () => (await get(`${API}/repairs/${id}`)).body.state).toBe("verified");

    const undone = await dashboard.call(`${API}/repairs/${id}/undo`, {
      method: "POST",
      headers: bearer(token),
    });
    expect([undone.body.state, await port()]).toEqual(["undone", 8081]);
  });

  test("a context that cannot be read gives its cause, and the others work", async () => {
    expect((await get("/api/clusters")).body).toMatchObject([
      { name: CONTEXT, current: true },
      { name: "down" },
      { name: "expired" },
    ]);
    await expect
      .poll(() => get("/api/clusters/down/findings"))
      .toMatchObject({
        status: 503,
        body: {
          error: {
            code: "unreachable",
            message: expect.stringContaining("connection was refused"),
          },
        },
      });
    await expect
      .poll(async () => (await get("/api/clusters/expired/findings")).body.error?.code)
      .toBe("login-expired");
    await expect.poll(async () => (await get(`${API}/findings`)).body.connection).toBe("live");
  });

  test("an outage keeps the findings, marked stale, and tells open tabs", async () => {
    await expect.poll(async () => (await get(`${API}/findings?q=8081`)).body.total).toBe(1);
    const stream = await dashboard.listen(`${API}/events`, bearer(token));
    onTestFinished(stream.close);
    await cluster.stopApiServer();
    await expect.poll(() => stream.notices().at(-1)?.connection).toBe("stale");
    expect((await get(`${API}/findings?q=8081`)).body).toMatchObject({
      connection: "stale",
      total: 1,
      problem: { code: "unreachable" },
    });
    expect((await get(`${API}/trace?url=http://a.test/`)).body[0].caveats[0]).toContain(
      "may be out of date",
    );
  });
});
