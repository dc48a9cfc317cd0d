import { expect, type Page } from "@playwright/test";
import { parse } from "yaml";
import { startCluster, type Cluster } from "@/tests/support/cluster";
import { CRD_SETS, installCrds } from "@/tests/support/crds";
import { loadManifests, type Loaded } from "@/tests/support/manifests";
import { hasCluster } from "@/tests/support/tools";
import {
  applyButton,
  findingRows,
  goTo,
  panel,
  previewFix,
  repairState,
  startDashboard,
  test,
  type Dashboard,
} from "./support/dashboard";
import { loadCase } from "./support/scenarios";

const REWRITE = "nginx.ingress.kubernetes.io/rewrite-target";
const CLASS = "kubernetes.io/ingress.class";
const CHART = "rke2-ingress-nginx";
const CONTROLLER = `${CHART}-controller`;

const mappings = (page: Page) => page.getByRole("list", { name: "Mappings" }).getByRole("link");

test.skip(!hasCluster());

for (const crds of CRD_SETS) {
  test.describe(`repairs on a real API server, with the ${crds} CRDs`, () => {
    let cluster: Cluster;
    let dashboard: Dashboard;
    let loaded: Loaded | undefined;

    test.beforeAll(async () => {
      cluster = await startCluster();
      await installCrds(cluster, {
        kinds: ["RayCluster", "HelmChart", "HelmChartConfig"],
        real: crds === "real",
      });
      dashboard = await startDashboard("--kubeconfig", cluster.kubeconfig);
    });
    test.afterEach(() => loaded?.remove());
    test.afterAll(async () => {
      await dashboard?.stop();
      await cluster?.close();
    });

    test("the Ray dashboard gets its rewrite", async ({ page }) => {
      loaded = await loadCase(cluster, "seed-ray-missing-rewrite");
      const stored = async () => [
        await cluster.get("RayCluster", "ml", "ranker"),
        await cluster.get("Ingress", "ml", "ranker-head-ingress"),
      ];
      const before = await stored();
      await dashboard.open(page, "/routes");
      await expect(mappings(page).first()).toHaveText("/ranker/ → 404");

      await goTo(page, "Overview");
      await previewFix(page, /^Error.*ranker/, /rewrite/);
      const change = page
        .getByRole("list", { name: "Route changes" })
        .getByRole("listitem")
        .first();
      await expect(change).toHaveText(
        /\/ranker\/Before: 404.*After: Routed\/at ml\/ranker-head-svc/,
      );
      await expect(
        panel(page)
          .locator("ins")
          .filter({ hasText: `${REWRITE}: /$1` }),
      ).toHaveCount(2);
      await expect(panel(page)).toContainText("Dry run passed");
      await expect(panel(page)).toContainText(/write access/);
      expect(await stored()).toEqual(before);

      await expect(applyButton(page)).toHaveText(/RayCluster ml\/ranker.* in test$/);
      await applyButton(page).click();
      await expect(repairState(page)).toContainText("Verified");
      await expect(findingRows(page, /^Error/)).toHaveCount(0);
      for (const { metadata } of await stored()) expect(metadata.annotations[REWRITE]).toBe("/$1");

      const expected = ["/ranker/ → /", "/ranker/#/actors → /#/actors", "/ranker → 404"];
      await goTo(page, "Routes");
      await expect(mappings(page)).toHaveText(expected);
      await expect(page.getByText("The fragment stays in the browser")).toBeVisible();
      await goTo(page, "RayClusters");
      await page.getByRole("link", { name: "ml/ranker", exact: true }).click();
      await expect(mappings(page)).toContainText(expected);
    });

    test("the RKE2 LoadBalancer is turned off, and verified only after its Job", async ({
      page,
    }) => {
      loaded = await loadCase(cluster, "seed-rke2-pending-load-balancer");
      await cluster.patch("HelmChart", "kube-system", CHART, { spec: { failurePolicy: "abort" } });
      await dashboard.open(page);
      await expect(findingRows(page, /^(Error|Warning)/)).toHaveText([new RegExp(CONTROLLER)]);
      await previewFix(page, /^(Error|Warning)/);
      await expect(applyButton(page)).toHaveText(
        `Apply to HelmChartConfig kube-system/${CHART} in test`,
      );
      expect(await cluster.get("HelmChartConfig", "kube-system", CHART)).toBeUndefined();

      await applyButton(page).click();
      await expect(repairState(page)).toContainText(/Verifying.*Job/);
      const { spec } = await cluster.get("HelmChartConfig", "kube-system", CHART);
      expect(spec.failurePolicy).toBe("abort");
      expect(parse(spec.valuesContent)).toEqual({
        controller: { service: { enabled: false }, publishService: { enabled: false } },
      });

      await findingRows(page, /^(Error|Warning)/).click();
      await expect(panel(page)).toContainText("Under repair");
      await expect(panel(page).getByRole("heading", { name: /^(What to do|Fixes)/ })).toHaveCount(
        0,
      );
      await panel(page).getByRole("link", { name: "Open the repair" }).click();
      await expect(repairState(page)).toContainText(/Verifying.*Job/);
      await expectInHistory(page, dashboard);

      await upgradeAsHelmWould(cluster);
      await expect(findingRows(page, /^(Error|Warning)/)).toHaveCount(0);
      await expect(repairState(page)).toContainText(/Verifying.*Job/);
      const container = { name: "helm", image: "helm.test/helm" };
      await loadManifests(cluster, [
        {
          apiVersion: "batch/v1",
          kind: "Job",
          metadata: { name: `helm-install-${CHART}`, namespace: "kube-system" },
          spec: { template: { spec: { restartPolicy: "Never", containers: [container] } } },
          status: { succeeded: 1 },
        },
      ]);
      await expect(repairState(page)).toContainText("Verified");
    });

    test("a class conflict is repaired, and undone from the History", async ({ page }) => {
      loaded = await loadCase(cluster, "seed-ray-class-conflict");
      const ingress = () => cluster.get("Ingress", "ml", "trainer-head-ingress");
      const before = await ingress();
      await dashboard.open(page);
      await findingRows(page, "nginx-old").click();
      await expect(panel(page).locator("mark").first()).toContainText(`${CLASS}: nginx-old`);
      await previewFix(page, "nginx-old");
      await applyButton(page).click();
      await expect(repairState(page)).toContainText("Verified");
      await expect(findingRows(page, "nginx-old")).toHaveCount(0);
      const repaired = await ingress();
      expect(repaired.metadata.annotations[CLASS]).toBeUndefined();
      expect(repaired.spec).toEqual(before.spec);

      await goTo(page, "History");
      await page.getByRole("row").filter({ hasText: "trainer" }).getByRole("link").click();
      await page.getByRole("button", { name: "Preview undo" }).click();
      await expect(panel(page).locator("ins")).toContainText([`${CLASS}: nginx-old`]);
      expect(await ingress()).toEqual(repaired);
      await page
        .getByRole("button", { name: /^Undo on Ingress ml\/trainer-head-ingress in test/ })
        .click();
      await expect(repairState(page)).toContainText("Undone");
      expect((await ingress()).metadata.annotations).toEqual(before.metadata.annotations);
      await goTo(page, "Overview");
      await expect(findingRows(page, "nginx-old")).toHaveCount(1);
    });
  });
}

/** The repair wrote in kube-system for an Ingress in intranet. Returns to the Overview, with it open. */
async function expectInHistory(page: Page, dashboard: Dashboard) {
  const id = new URL(page.url()).searchParams.get("repair");
  await page.setViewportSize({ width: 390, height: 800 });
  await dashboard.open(page, "/history?namespace=intranet&q=verifying");
  const row = page.getByRole("row").filter({ hasText: "HelmChartConfig" });
  await expect(row).toContainText("Verifying");
  for (const text of [row.getByRole("link"), row.getByText(`kube-system/${CHART}`).last()])
    expect((await text.boundingBox())!.width).toBeGreaterThan(200);
  await page.setViewportSize({ width: 1440, height: 900 });
  await dashboard.open(page, `/?repair=${id}`);
  await expect(findingRows(page, /^(Error|Warning)/)).toHaveCount(1);
}

/** No Helm controller runs here, so the test makes the changes of the upgraded chart. */
async function upgradeAsHelmWould(cluster: Cluster) {
  const { spec } = await cluster.get("DaemonSet", "kube-system", CONTROLLER);
  const [container] = spec.template.spec.containers;
  container.args = container.args.filter((flag: string) => !flag.startsWith("--publish-service"));
  const { metadata } = await cluster.patch("DaemonSet", "kube-system", CONTROLLER, { spec });
  await cluster.patch(
    "DaemonSet",
    "kube-system",
    CONTROLLER,
    { status: { observedGeneration: metadata.generation } },
    "status",
  );
  await cluster.patch("Service", "kube-system", CONTROLLER, { metadata: { finalizers: null } });
  await cluster.remove("Service", "kube-system", CONTROLLER);
  const status = { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } };
  await cluster.patch("Ingress", "intranet", "wiki", { status }, "status");
}
