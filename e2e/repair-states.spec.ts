import { expect } from "@playwright/test";
import { startCluster, type Cluster } from "@/tests/support/cluster";
import { loadManifests } from "@/tests/support/manifests";
import { hasCluster } from "@/tests/support/tools";
import {
  applyButton,
  findingRows,
  panel,
  previewFix,
  repairState,
  startDashboard,
  test,
  type Dashboard,
} from "./support/dashboard";
import { loadCase } from "./support/scenarios";

test.skip(!hasCluster());

let cluster: Cluster;
let dashboard: Dashboard;

test.beforeAll(async () => {
  cluster = await startCluster();
  await loadCase(cluster, "service-port-wrong");
  dashboard = await startDashboard("--kubeconfig", cluster.kubeconfig);
});
test.afterAll(async () => {
  await dashboard?.stop();
  await cluster?.close();
});

function specTo(name: string, number: number) {
  const backend = { service: { name: "shortener", port: { number } } };
  const paths = [{ path: "/", pathType: "Prefix", backend }];
  return { ingressClassName: "nginx", rules: [{ host: `${name}.test`, http: { paths } }] };
}

const brokenIngress = (name: string) => ({
  apiVersion: "networking.k8s.io/v1",
  kind: "Ingress",
  metadata: { name, namespace: "links" },
  spec: specTo(name, 81),
});

const setPort = (port: number) =>
  cluster.patch("Ingress", "links", "shortener", { spec: specTo("shortener", port) });
const portOf = async (name: string) =>
  (await cluster.get("Ingress", "links", name)).spec.rules[0].http.paths[0].backend.service.port
    .number;

test("a stale preview gives way to the fault as it now is, and the repair stays true", async ({
  page,
}) => {
  await dashboard.open(page);
  await previewFix(page, "no port 80,", /Use port .*8080/);
  await setPort(8000);
  await expect(findingRows(page, "no port 8000")).toBeVisible();
  await applyButton(page).click();
  await expect(panel(page).getByRole("alert")).toContainText("changed since the preview");
  await expect(panel(page)).toContainText("has no port 8000");
  expect(await portOf("shortener")).toBe(8000);

  await setPort(8001);
  await expect(findingRows(page, "no port 8001")).toBeVisible();
  await page.getByRole("button", { name: "Preview again" }).click();
  await expect(panel(page)).toContainText("has no port 8001");
  await applyButton(page).click();
  await expect(repairState(page)).toContainText("Verified");
  await expect(page.getByRole("list", { name: "Writes" })).toContainText("8001 → 8080");

  await setPort(8002);
  await expect(repairState(page)).toContainText(/Reverted.*now has the finding/);
  await setPort(8080);
  await expect(repairState(page)).toContainText("Verified");
});

test("the rest of a batch is undone when one of its objects is gone", async ({ page }) => {
  await loadManifests(cluster, ["kept", "removed"].map(brokenIngress));
  await dashboard.open(page);
  await expect(findingRows(page, "no port 81")).toHaveCount(2);
  await dashboard.open(page, "/?fix=all-safe");
  await applyButton(page).click();
  await expect(repairState(page)).toContainText("Verified");
  await cluster.remove("Ingress", "links", "removed");
  await expect(repairState(page)).toContainText("links/removed was deleted");

  await page.getByRole("button", { name: "Preview undo" }).click();
  await expect(panel(page)).toContainText("Ingress links/removed no longer exists");
  await page.getByRole("button", { name: /^Undo the rest on / }).click();
  await expect(repairState(page)).toContainText("Undone in part");
  expect(await portOf("kept")).toBe(81);
});

test("Fix all safe covers what the search lists", async ({ page }) => {
  await loadManifests(cluster, [brokenIngress("wanted"), brokenIngress("spared")]);
  await dashboard.open(page);
  await expect(findingRows(page, /links\/(wanted|spared)/)).toHaveCount(2);
  await page.getByRole("searchbox").fill("wanted");
  await page.getByRole("button", { name: "Fix all safe (1)" }).click();
  await applyButton(page).click();
  await expect(repairState(page)).toContainText("Verified");
  expect([await portOf("wanted"), await portOf("spared")]).toEqual([8080, 81]);
});

test("a preview recovers from an outage, and the undo of a reverted repair explains itself", async ({
  page,
}) => {
  await loadManifests(cluster, [brokenIngress("cut-off")]);
  await dashboard.open(page);
  await expect(findingRows(page, "links/cut-off")).toBeVisible();
  await cluster.stopApiServer();
  await expect(page.getByRole("status", { name: "Connection" })).toHaveText("Stale");
  await previewFix(page, "links/cut-off", /8080/);
  await expect(panel(page)).toContainText("The cluster cannot be reached");
  await cluster.startApiServer();
  await expect(panel(page)).toContainText("Dry run passed", { timeout: 60_000 });
  await applyButton(page).click();
  await expect(repairState(page)).toContainText("Verified");

  await cluster.patch("Ingress", "links", "cut-off", { spec: specTo("cut-off", 81) });
  await expect(repairState(page)).toContainText("Reverted");
  await page.getByRole("button", { name: "Preview undo" }).click();
  await expect(panel(page)).toContainText(/nothing to undo.*put the earlier values back/);
  await findingRows(page, "links/cut-off").click();
  await expect(panel(page)).toContainText("Its last repair: Reverted");
  await expect(panel(page).getByRole("button", { name: /^Preview: .*8080/ })).toBeVisible();
});

test("a playground draft stays with its rule when an earlier path is removed", async ({ page }) => {
  const ingress = brokenIngress("drafted");
  const [template] = ingress.spec.rules[0]!.http.paths;
  const specWith = (...paths: string[]) => ({
    ...ingress.spec,
    rules: [
      { host: "drafted.test", http: { paths: paths.map((path) => ({ ...template, path })) } },
    ],
  });
  await loadManifests(cluster, [{ ...ingress, spec: specWith("/a", "/b", "/c") }]);
  await dashboard.open(page, "/playground?rule=links/drafted/0/1");
  await page.getByRole("textbox", { name: "Path" }).fill("/b2");
  await expect(page).toHaveURL(/(?=.*fingerprint=)(?=.*b2)/);
  await cluster.patch("Ingress", "links", "drafted", { spec: specWith("/b", "/c") });
  const yaml = page.locator("pre").last();
  await expect(yaml).not.toContainText("path: /a");
  await page.reload();
  await expect(yaml).toContainText(/path: \/b2.*path: \/c/s);
});
