import { once } from "node:events";
import { readFileSync } from "node:fs";
import https from "node:https";
import { text } from "node:stream/consumers";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startCluster, WRITE_ALL, type Cluster } from "../support/cluster";
import { cookiesOf, startDashboard, type Dashboard } from "../support/dashboard";
import { loadManifests } from "../support/manifests";
import { eventually, freePort, run, tempDir } from "../support/process";
import { NGINX_CLASS, wrongPortApp } from "../support/repairs";
import { grantDashboardRights, TEAM_ARGS } from "../support/team";
import { hasCluster } from "../support/tools";

describe.skipIf(!hasCluster())("single sign-on", () => {
  const dir = tempDir();
  const [certFile, keyFile] = [`${dir}/tls.crt`, `${dir}/tls.key`];
  let cluster: Cluster;
  let server: https.Server;
  let issuer: string;
  let port: number;

  beforeAll(async () => {
    const subject = ["-subj", "/CN=provider", "-addext", "subjectAltName=IP:127.0.0.1"];
    await run("openssl", [
      "req",
      "-x509",
      "-newkey",
      "rsa:2048",
      "-nodes",
      "-days",
      "1",
      ...subject,
      "-keyout",
      keyFile,
      "-out",
      certFile,
    ]);
    const providerPort = await freePort();
    [issuer, port] = [`https://127.0.0.1:${providerPort}`, await freePort()];
    const provider = new Provider(issuer, {
      // The API server accepts tokens issued to the first client only.
      clients: ["trusted", "untrusted"].map((id) => ({
        client_id: id,
        client_secret: "client-secret",
        redirect_uris: [`http://127.0.0.1:${port}/api/session/callback`],
      })),
      pkce: { required: () => true },
      jwks: {
        keys: [await exportJWK((await generateKeyPair("RS256", { extractable: true })).privateKey)],
      },
      cookies: { keys: ["test"] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      claims: { email: ["email", "email_verified", "groups"] },
      conformIdTokenClaims: false,
      findAccount: (_context: unknown, sub: string) => ({
        accountId: sub,
        // Enough groups that the session needs more than one cookie.
        claims: () => ({
          sub,
          email: `${sub}@example.com`,
          email_verified: sub !== "newcomer",
          groups: Array.from({ length: 90 }, (_, n) => `department-of-long-names-${n}`),
        }),
      }),
    });
    server = https.createServer(
      { cert: readFileSync(certFile), key: readFileSync(keyFile) },
      provider.callback(),
    );
    await once(server.listen(providerPort, "127.0.0.1"), "listening");

    cluster = await startCluster({
      users: [{ name: "doctor" }],
      flags: [
        `--oidc-issuer-url=${issuer}`,
        "--oidc-client-id=trusted",
        `--oidc-ca-file=${certFile}`,
        "--oidc-username-claim=email",
      ],
    });
    await loadManifests(cluster, [
      NGINX_CLASS,
      ...wrongPortApp("apple", "cart"),
      ...wrongPortApp("banana", "pay"),
    ]);
    await grantDashboardRights(cluster);
    await cluster.grant("carol@example.com", WRITE_ALL, "apple");
  });
  afterAll(async () => {
    server?.close();
    await cluster?.close();
  });

  async function dashboardFor(client: string, ...more: string[]) {
    const flags = {
      auth: "oidc",
      port,
      "public-url": `http://127.0.0.1:${port}`,
      "oidc-issuer": issuer,
      "oidc-client-id": client,
    };
    const dashboard = await startDashboard(
      [
        ...TEAM_ARGS,
        ...Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]),
        ...more,
      ],
      {
        env: {
          KUBECONFIG: cluster.kubeconfigFor("doctor"),
          NODE_EXTRA_CA_CERTS: certFile,
          INGRESS_DOCTOR_OIDC_CLIENT_SECRET: "client-secret",
        },
      },
    );
    onTestFinished(async () => void (await dashboard.stop()));
    return dashboard;
  }

  /** Fills in the provider's login and consent forms. Returns the address that it sends us back to. */
  async function visitProvider(start: string, login: string): Promise<URL> {
    const jar = new Map<string, string>();
    let [url, form] = [new URL(start), ""];
    while (url.origin === issuer) {
      const headers = {
        cookie: [...jar.values()].join("; "),
        "content-type": "application/x-www-form-urlencoded",
      };
      const request = https.request(url, {
        method: form ? "POST" : "GET",
        headers,
        ca: readFileSync(certFile),
        agent: false,
      });
      const [response] = await once(request.end(form), "response");
      for (const pair of cookiesOf(response).cookie.split("; ").filter(Boolean))
        jar.set(pair.split("=")[0]!, pair);
      const page = await text(response);
      const { location } = response.headers;
      form = location
        ? ""
        : `prompt=${/name="prompt" value="(\w+)"/.exec(page)![1]}&login=${login}&password=any`;
      url = new URL(location ?? url, url);
    }
    return url;
  }

  async function signIn(
    dashboard: Dashboard,
    { tamper = (_callback: URL) => {}, login = "carol" } = {},
  ) {
    const begun = await dashboard.call("/api/session/provider?next=/history");
    const callback = await visitProvider(begun.headers.location!, login);
    tamper(callback);
    const finished = await dashboard.call(callback.pathname + callback.search, {
      headers: cookiesOf(begun),
    });
    return {
      location: decodeURIComponent(finished.headers.location!),
      headers: { ...cookiesOf(finished), origin: dashboard.origin },
    };
  }

  async function expectCarolToRepairHerOwn(dashboard: Dashboard, headers: Record<string, string>) {
    const call = async (route: string, body?: object) =>
      (await dashboard.call(`/api/clusters/prod${route}`, { headers, body })).body;
    expect(await call("/routes")).toMatchObject({
      total: 1,
      routes: [{ host: "cart.apple.test" }],
    });
    const { digest } = await call("/repairs/preview", { fix: "all-safe" });
    const { id, user } = await call("/repairs", { fix: "all-safe", digest });
    expect(user).toBe("carol@example.com");
    expect((await call(`/repairs/${id}/undo`, {})).state).toBe("undone");
  }

  test("the provider's token is the user's Kubernetes identity", async () => {
    const dashboard = await dashboardFor("trusted");
    // The API server reads the provider's keys a few seconds after it starts.
    const { headers } = (await eventually(async () => {
      const attempt = await signIn(dashboard);
      return attempt.location === "/history" && attempt;
    })) as Awaited<ReturnType<typeof signIn>>;
    expect(headers.cookie).toContain("ingress-doctor-session-1=");
    await expectCarolToRepairHerOwn(dashboard, headers);

    const mismatched = await signIn(dashboard, {
      tamper: (callback) => callback.searchParams.set("state", "other"),
    });
    expect([mismatched.location, mismatched.headers.cookie]).toEqual([
      "/sign-in?error=provider-refused&next=/history",
      "",
    ]);
    expect((await signIn(dashboard, { login: "newcomer" })).location).toBe(
      "/sign-in?error=email-unverified&next=/history",
    );
  });

  test("tokens that the API server rejects sign nobody in, unless impersonation is on", async () => {
    const plain = await dashboardFor("untrusted");
    expect((await signIn(plain)).location).toBe("/sign-in?error=token-rejected&next=/history");
    await plain.stop();

    await cluster.grant("doctor", [
      { apiGroups: [""], resources: ["users", "groups"], verbs: ["impersonate"] },
    ]);
    const dashboard = await dashboardFor("untrusted", "--impersonate");
    await expectCarolToRepairHerOwn(dashboard, (await signIn(dashboard)).headers);
  });
});
