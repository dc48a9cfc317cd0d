import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { expect } from "@playwright/test";
import { READ_ALL, startCluster, type Cluster } from "@/tests/support/cluster";
import { installCrds } from "@/tests/support/crds";
import { listOf, startFaultProxy, type Exchange } from "@/tests/support/fault-proxy";
import { loadManifests, type Loaded } from "@/tests/support/manifests";
import { hasCluster } from "@/tests/support/tools";
import {
  applyButton,
  clipboard,
  findingRows,
  goTo,
  panel,
  previewFix,
  repairState,
  startDashboard,
  test,
  type Dashboard,
} from "./support/dashboard";
import { ingressTo, loadCase } from "./support/scenarios";

test.skip(!hasCluster());

let cluster: Cluster;
let dashboard: Dashboard;
const cleanUps: (() => unknown)[] = [];

async function load(...objects: object[]): Promise<Loaded> {
  const loaded = await loadManifests(cluster, objects);
  cleanUps.push(loaded.remove);
  return loaded;
}

async function startAnother(kubeconfig: string, ...flags: string[]): Promise<Dashboard> {
  const another = await startDashboard("--kubeconfig", kubeconfig, ...flags);
  cleanUps.push(another.stop);
  return another;
}

const portOf = async (name: string) =>
  (await cluster.get("Ingress", "ml", name)).spec.rules[0].http.paths[0].backend.service.port;

test.beforeAll(async () => {
  cluster = await startCluster();
  await installCrds(cluster, { kinds: ["RayCluster"] });
  await loadCase(cluster, "seed-ray-missing-rewrite", "fixed");
  dashboard = await startDashboard("--kubeconfig", cluster.kubeconfig);
});
test.afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
test.afterAll(async () => {
  await dashboard?.stop();
  await cluster?.close();
});

test("a session that ends hides the data and offers to sign in", async ({ page, context }) => {
  await dashboard.open(page, "/ingresses");
  await expect(page.getByRole("link", { name: "ml/ranker-head-ingress" })).toBeVisible();
  expect(page.url()).not.toContain("token");
  await context.clearCookies();
  // Any fetch now signs the page out, so one is provoked from the cluster and not from the page.
  await load(ingressTo("nudge", 81));
  await expect(page.getByRole("heading", { name: "You are signed out" })).toBeVisible();
  await expect(page.getByText("ranker")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Sign in" })).toHaveAttribute(
    "href",
    /^\/sign-in\?next=%2Fingresses/,
  );
});

test("findings come and go by themselves, and never move the focused row", async ({ page }) => {
  const last = await load(ingressTo("zebra", 81));
  await dashboard.open(page);
  const row = findingRows(page, "ml/zebra");
  await row.focus();
  await page.evaluate(() => document.fonts.ready);
  const place = await row.boundingBox();

  await load(ingressTo("aardvark", 82));
  await expect(findingRows(page, "ml/aardvark")).toBeVisible();
  await expect(row).toBeFocused();
  expect(await row.boundingBox()).toEqual(place);

  await last.remove();
  await expect(row).toContainText("Not listed");
  await page.keyboard.press("/");
  await expect(row).toHaveCount(0);
});

test("more tabs than a browser has connections all stay current", async ({ context }) => {
  const tabs = [];
  for (let opened = 0; opened < 7; opened++) {
    const tab = await context.newPage();
    await dashboard.open(tab);
    await expect(tab.getByRole("group", { name: "Health" })).toBeVisible();
    tabs.push(tab);
  }
  // The first tab holds the stream, so another must take it over.
  await tabs.shift()?.close();
  await load(ingressTo("tabs", 81));
  for (const tab of tabs) await expect(findingRows(tab, "ml/tabs")).toBeVisible();
});

test("an edit after the preview is refused, and a fresh preview is shown", async ({ page }) => {
  await load(ingressTo("raced", 81));
  await dashboard.open(page);
  await previewFix(page, "ml/raced", /8265/);
  await cluster.remove("Ingress", "ml", "raced");
  await expect(findingRows(page, "ml/raced")).toHaveCount(0);
  await load(ingressTo("raced", 81));
  await expect(findingRows(page, "ml/raced")).toBeVisible();
  await applyButton(page).click();
  await expect(panel(page).getByRole("alert")).toContainText(
    "The cluster changed since the preview",
  );
  expect(await portOf("raced")).toEqual({ number: 81 });

  await applyButton(page).click();
  await expect(repairState(page)).toContainText("Verified");
  expect(await portOf("raced")).not.toEqual({ number: 81 });
});

test("a user who may not patch gets a local preview and the command", async ({ page }) => {
  await load(ingressTo("viewed", 81));
  await cluster.grant("viewer", READ_ALL);
  await (await startAnother(cluster.kubeconfigFor("viewer"))).open(page);
  await previewFix(page, "ml/viewed", /8265/);
  await expect(panel(page)).toContainText("You may not make this change");
  await expect(panel(page).locator("del")).toContainText(["number: 81"]);
  await expect(applyButton(page)).toBeDisabled();
  await page.getByRole("button", { name: "Copy as kubectl" }).click();
  expect(await clipboard(page)).toMatch(/^kubectl .*patch .*viewed/);
});

test("what is forbidden is not checked, and never healthy or missing", async ({ page }) => {
  const rules = [
    { apiGroups: ["networking.k8s.io"], resources: ["ingresses"], verbs: ["get", "list", "watch"] },
  ];
  await cluster.grant("alice", rules, "ml");
  await (await startAnother(cluster.kubeconfigFor("alice", { namespace: "ml" }))).open(page);
  await expect(page.getByRole("list", { name: "Not checked" })).toContainText(/Service/i);
  await expect(page.getByText("All healthy")).toHaveCount(0);
  await goTo(page, "Services");
  await expect(page.getByRole("heading", { name: "No Services are visible" })).toBeVisible();
});

test("a read-only dashboard previews and does not apply", async ({ page }) => {
  await load(ingressTo("frozen", 81));
  await (await startAnother(cluster.kubeconfig, "--read-only")).open(page);
  await previewFix(page, "ml/frozen", /8265/);
  await expect(panel(page)).toContainText("This dashboard is read-only");
  await expect(applyButton(page)).toBeDisabled();
});

test("a webhook that is down is named", async ({ page }) => {
  const broken = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(broken, "listening");
  cleanUps.push(() => broken.close());
  const webhook = {
    name: "gate.example.test",
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    clientConfig: { url: `https://127.0.0.1:${(broken.address() as AddressInfo).port}/` },
    objectSelector: { matchLabels: { gated: "true" } },
    rules: [
      {
        apiGroups: ["networking.k8s.io"],
        apiVersions: ["v1"],
        operations: ["UPDATE"],
        resources: ["ingresses"],
      },
    ],
  };
  const ingress = ingressTo("gated", 81);
  await load(
    { ...ingress, metadata: { ...ingress.metadata, labels: { gated: "true" } } },
    {
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "ValidatingWebhookConfiguration",
      metadata: { name: "gate" },
      webhooks: [webhook],
    },
  );
  const dryRun = () =>
    cluster.request("PATCH", `${cluster.pathOf("Ingress", "ml", "gated")}?dryRun=All`, {});
  await expect.poll(async () => (await dryRun()).status).toBe(500);

  await dashboard.open(page);
  await previewFix(page, "ml/gated", /8265/);
  await expect(panel(page)).toContainText(
    /An admission webhook stands in the way.*gate\.example\.test/,
  );
  await expect(panel(page).locator("del")).toContainText(["number: 81"]);
  await expect(applyButton(page)).toBeDisabled();
});

test("hostile text from the cluster stays text", async ({ page }) => {
  const markup = `<img src=x onerror=alert(1)><a href="javascript:alert(2)">x</a></script>`;
  const ingress = ingressTo("hostile", 81, { "kubernetes.io/ingress.class": markup });
  const [rule] = ingress.spec.rules;
  Object.assign(rule!.http.paths[0]!, {
    path: "/<img/src=x/onerror=alert(3)>",
    pathType: "ImplementationSpecific",
  });
  await load(ingress);
  const injected = page.locator("main img, main script, a[href^='javascript']");

  await dashboard.open(page, "/?q=hostile");
  await previewFix(page, markup);
  await expect(panel(page)).toContainText("<img src=x onerror=alert(1)>");
  await expect(injected).toHaveCount(0);
  for (const path of [
    "/routes",
    "/route-map",
    "/ingresses?object=ml/hostile",
    "/playground?rule=ml/hostile/0/0",
  ]) {
    await dashboard.open(page, path);
    await expect(page.getByRole("main")).toContainText("<img/src=x");
    await expect(injected).toHaveCount(0);
  }
});

test("the context switcher takes names with slashes and colons", async ({ page }) => {
  const name = "arn:aws:eks:eu-west-1:1:cluster/shop";
  const file = cluster.kubeconfigFor("admin");
  const config = JSON.parse(readFileSync(file, "utf8"));
  config.contexts.push({ ...config.contexts[0], name });
  writeFileSync(file, JSON.stringify(config));
  await (await startAnother(file)).open(page);
  await page.getByRole("combobox", { name: "Context" }).selectOption(name);
  await expect(page.getByText(`1 Ingress in the context ${name}`)).toBeVisible();
  expect(new URL(page.url()).searchParams.get("cluster")).toBe(name);
});

test("an outage keeps the data, shows its age and blocks repairs", async ({ page, context }) => {
  await load(ingressTo("outage", 81));
  await dashboard.open(page);
  await previewFix(page, "ml/outage", /8265/);
  const connection = page.getByRole("status", { name: "Connection" });
  await expect(connection).toHaveText("Live");

  await cluster.stopApiServer();
  await expect(connection).toHaveText("Stale");
  await expect(page.getByRole("banner")).toContainText(/This data was current \d+ seconds? ago/);
  await expect(findingRows(page, "ml/outage")).toBeVisible();
  await expect(applyButton(page)).toBeDisabled();

  const newcomer = await context.newPage();
  await (await startAnother(cluster.kubeconfig)).open(newcomer);
  await expect(newcomer.getByRole("heading", { name: "test is unreachable" })).toBeVisible();
  await expect(newcomer.getByText("Sample")).toHaveCount(0);

  await cluster.startApiServer();
  await expect(connection).toHaveText("Live");
  await expect(applyButton(page)).toBeEnabled();
  await expect(findingRows(newcomer, "ml/outage")).toBeVisible();
});

test("when the dashboard's own server stops, the page says so", async ({ page }) => {
  const another = await startAnother(cluster.kubeconfig);
  await another.open(page, "/ingresses");
  const row = page.getByRole("link", { name: "ml/ranker-head-ingress" });
  await expect(row).toBeVisible();
  await another.stop();
  await expect(page.getByRole("banner")).toContainText(/Disconnected.*server does not answer/);
  await expect(row).toBeVisible();
});

test("a slow load shows early findings and routes, marked as partial", async ({ page }) => {
  await load(ingressTo("early", 81));
  const proxy = await startFaultProxy(cluster);
  cleanUps.push(proxy.close);
  const held: Exchange[] = [];
  proxy.inject(listOf("pods"), (exchange) => held.push(exchange));
  const slow = await startAnother(cluster.kubeconfigFor("admin", { server: proxy.url }));

  await slow.open(page, "/");
  await expect(page.getByText("Partial results.")).toBeVisible();
  await expect(page.getByRole("list", { name: "Progress by kind" })).toContainText(/Pod +loading/);
  await expect(findingRows(page).filter({ hasText: "early" })).toBeVisible();
  await goTo(page, "Routes");
  await expect(page.getByRole("row").filter({ hasText: "early" })).toBeVisible();

  proxy.heal();
  for (const exchange of held) exchange.forward();
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Live");
  await expect(page.getByText("Partial results.")).toHaveCount(0);
});
