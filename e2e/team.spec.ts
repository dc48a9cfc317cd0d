import { once } from "node:events";
import { createServer } from "node:http";
import { expect, type Page } from "@playwright/test";
import Provider from "oidc-provider";
import { READ_ALL, startCluster, type Cluster } from "@/tests/support/cluster";
import { startDashboard, type Dashboard } from "@/tests/support/dashboard";
import { loadManifests } from "@/tests/support/manifests";
import { freePort } from "@/tests/support/process";
import { NGINX_CLASS, wrongPortApp } from "@/tests/support/repairs";
import { grantDashboardRights, TEAM_ARGS } from "@/tests/support/team";
import { hasCluster } from "@/tests/support/tools";
import { test } from "./support/dashboard";

test.skip(!hasCluster());

let cluster: Cluster;
let dashboard: Dashboard;

const serve = (...flags: string[]) =>
  startDashboard([...TEAM_ARGS, ...flags], {
    env: { KUBECONFIG: cluster.kubeconfigFor("doctor") },
  });

test.beforeAll(async () => {
  cluster = await startCluster({ users: [{ name: "doctor" }] });
  await loadManifests(cluster, [
    NGINX_CLASS,
    ...wrongPortApp("apple", "cart"),
    ...wrongPortApp("banana", "pay"),
  ]);
  await grantDashboardRights(cluster);
  await cluster.grant("alice", READ_ALL, "apple");
  dashboard = await serve("--auth", "token");
});
test.afterAll(async () => {
  await dashboard?.stop();
  await cluster?.close();
});

async function signInAs(page: Page, user: string) {
  await page.getByLabel("Kubernetes token").fill(cluster.tokenOf(user));
  await page.getByRole("button", { name: "Sign in" }).click();
}

test("Validate's text comes back for its user after a new sign-in, and for nobody else", async ({
  page,
}) => {
  const editor = page.getByRole("textbox", { name: "Manifests" });
  await page.goto(`${dashboard.origin}/validate`);
  await signInAs(page, "alice");
  await editor.fill("# hunter2");
  await expect(page.getByRole("status", { name: "Verdict" })).toBeVisible();
  await page.getByRole("button", { name: "Sign out" }).click();

  await signInAs(page, "bob");
  await expect(page.getByText("Nothing to check yet")).toBeVisible();
  await editor.fill("# bob's own");
  await expect(page.getByRole("status", { name: "Verdict" })).toBeVisible();
  await page.context().clearCookies();
  await page.getByRole("button", { name: "Check again" }).click();
  await page.getByRole("link", { name: "Sign in" }).click();

  await signInAs(page, "alice");
  await expect(editor).toHaveText("# hunter2");
  await page.getByRole("button", { name: "Sign out" }).click();
  await signInAs(page, "bob");
  await expect(editor).toHaveText("# bob's own");
});

test("a namespace user reads each reason once, and a report that names their namespace", async ({
  page,
}) => {
  const notChecked = page.getByRole("list", { name: "Not checked" });
  const reasons = [/^You may not list .*ingressclasses/, /^You may not list .* in every namespace/];
  async function expectEachReasonOnce() {
    await expect(notChecked.getByRole("listitem")).toHaveCount(reasons.length);
    for (const reason of reasons) await expect(notChecked.getByText(reason)).toHaveCount(1);
    await expect(notChecked.getByText("backend-port-missing")).toBeHidden();
  }
  await page.goto(dashboard.origin);
  await signInAs(page, "alice");
  await expectEachReasonOnce();
  await expect(page.getByRole("group", { name: "Health" })).toContainText("Not checked2reasons");
  await notChecked
    .getByRole("listitem")
    .filter({ hasText: "every namespace" })
    .getByText(/^Limits/)
    .click();
  await expect(notChecked.getByRole("link", { name: "backend-port-missing" })).toBeVisible();

  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Create link" }).click();
  await page.goto(await page.getByLabel("Report link").inputValue());
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/: namespace apple$/);
  await expectEachReasonOnce();
});

/** Signs in each account of the list in turn. It refuses the visit of an empty one. */
async function startProvider(redirectUri: string, accounts: string[]) {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}`;
  const provider = new Provider(issuer, {
    clients: [
      { client_id: "doctor", token_endpoint_auth_method: "none", redirect_uris: [redirectUri] },
    ],
    // Its own pages load fonts from another host.
    features: { devInteractions: { enabled: false } },
    claims: { email: ["email", "email_verified"] },
    conformIdTokenClaims: false,
    findAccount: (_context: unknown, sub: string) => ({
      accountId: sub,
      claims: () => ({ sub, email: sub, email_verified: sub !== "newcomer" }),
    }),
  });
  const handle = provider.callback();
  const server = createServer(async (request, response) => {
    if (!request.url!.startsWith("/interaction/")) return handle(request, response);
    const accountId = accounts.shift();
    if (!accountId)
      return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: "doctor" });
    grant.addOIDCScope("openid email");
    const consent = { grantId: await grant.save() };
    await provider.interactionFinished(request, response, { login: { accountId }, consent });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { issuer, close: () => server.close() };
}

test("a failed single sign-on says why in words, and keeps the deep link", async ({ page }) => {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const provider = await startProvider(`${origin}/api/session/callback`, ["", "newcomer", "alice"]);
  const verbs = ["impersonate"];
  await cluster.grant("doctor", [{ apiGroups: [""], resources: ["users", "groups"], verbs }]);
  const sso = await serve(
    ...["--auth", "oidc", "--impersonate", "--port", String(port), "--public-url", origin],
    ...["--oidc-issuer", provider.issuer, "--oidc-client-id", "doctor"],
  );
  const signIn = page.getByRole("link", { name: "Continue with single sign-on" });
  try {
    await page.goto(`${origin}/ingresses?q=cart`);
    for (const why of [/was cancelled/, /email address is not verified/]) {
      await signIn.click();
      await expect(page.getByRole("main").getByRole("alert")).toContainText(why);
      await page.context().clearCookies();
    }
    await signIn.click();
    await expect(page).toHaveURL(`${origin}/ingresses?q=cart`);
    await expect(page.getByRole("link", { name: "apple/cart" })).toBeVisible();
  } finally {
    await sso.stop();
    provider.close();
  }
});
