import { expect, type Page } from "@playwright/test";
import { startCluster } from "@/tests/support/cluster";
import { installCrds } from "@/tests/support/crds";
import { loadManifests } from "@/tests/support/manifests";
import { hasCluster } from "@/tests/support/tools";
import { gatewayRoutes } from "@/lib/sources/sample/gateways";
import {
  applyButton,
  findingRows,
  goTo,
  panel,
  previewFix,
  repairState,
  startDashboard,
  test,
} from "./support/dashboard";

const hops = (page: Page) => page.getByRole("list", { name: "Hops" }).first().getByRole("listitem");

test("a route's example opens its trace with the method, past the listener", async ({
  page,
  sample,
}) => {
  await sample.open(page, "/routes?q=video");
  await expect(page.getByRole("table")).toContainText(/player:80 90%.*player-next:80 10%/);
  await page.getByRole("link", { name: "POST /uploads/a/b → /a/b" }).click();
  await expect(page.getByRole("combobox", { name: "Method" })).toHaveValue("POST");
  await expect(hops(page).nth(2)).toContainText(/Listener.*web/);
  await expect(hops(page).nth(5)).toContainText("media/uploads");

  await page.getByRole("combobox", { name: "Method" }).selectOption("GET");
  await page.getByRole("button", { name: "Trace", exact: true }).click();
  await expect(page.getByRole("main")).toContainText(/media\/player \(90%\) or media\/player-next/);
});

test("the playground rewrites an HTTPRoute's path", async ({ page, sample }) => {
  await sample.open(page, "/http-routes?object=media/video");
  await page.getByRole("link", { name: "Try a change" }).last().click();
  await page.getByRole("textbox", { name: "Rewrite target" }).fill("/v2");
  await expect(page.getByRole("list", { name: "Mappings" })).toContainText(
    "/uploads/a/b → /v2/a/b",
  );
});

test("an unattached HTTPRoute is repaired on a real API server, and undone", async ({ page }) => {
  test.skip(!hasCluster());
  const cluster = await startCluster();
  try {
    await installCrds(cluster, { kinds: ["GatewayClass", "Gateway", "HTTPRoute"] });
    await loadManifests(cluster, gatewayRoutes());
    const spec = async () => (await cluster.get("HTTPRoute", "media", "podcasts")).spec;
    const before = await spec();
    const dashboard = await startDashboard("--kubeconfig", cluster.kubeconfig);
    try {
      const openGateway = () => dashboard.open(page, "/gateways?object=edge/public");
      const attached = page.getByRole("list", { name: "Routes attached to web" });
      const refused = page.getByRole("list", { name: "Refused routes" });
      await openGateway();
      await expect(refused).toContainText(/media\/podcasts.*no listener named http/);
      await expect(attached.getByRole("link")).toHaveText(["HTTPRoute media/video"]);
      await expect(
        page.getByRole("navigation").getByRole("link", { name: /Routes$|Ray/ }),
      ).toHaveText(["Routes", "HTTPRoutes"]);

      await goTo(page, "Overview");
      await expect(page.getByText("2 HTTPRoutes in the context")).toBeVisible();
      await previewFix(page, /^Error.*podcasts/);
      await expect(page.getByRole("list", { name: "Route changes" })).toContainText(/404.*Routed/);
      await expect(panel(page)).toContainText("Dry run passed");
      expect(await spec()).toEqual(before);
      await applyButton(page).click();
      await expect(repairState(page)).toContainText("Verified");
      await expect(findingRows(page, /^Error/)).toHaveCount(0);
      expect((await spec()).parentRefs[0].sectionName).toBe("web");
      await openGateway();
      await expect(attached).toContainText("media/podcasts");
      await expect(refused).toHaveCount(0);

      await goTo(page, "History");
      await page.locator("[data-row]").first().click();
      await page.getByRole("button", { name: "Preview undo" }).click();
      await page.getByRole("button", { name: /^Undo on HTTPRoute media\/podcasts/ }).click();
      await expect(repairState(page)).toContainText("Undone");
      expect(await spec()).toEqual(before);
      await openGateway();
      await expect(refused).toContainText("media/podcasts");

      const hostnames = ["video.apps.example.test", "films.apps.example.test"];
      await cluster.patch("HTTPRoute", "media", "video", { spec: { hostnames } });
      await dashboard.open(page, "/playground");
      await page.getByRole("link", { name: /^films\..*uploads/ }).click();
      await expect(page.getByRole("main")).toContainText("films.apps.example.test/uploads");
      await expect(page.getByRole("textbox", { name: "Path" })).toHaveValue("/uploads");
      await expect(page.getByRole("main")).not.toContainText("video.apps.example.test/uploads");
    } finally {
      await dashboard.stop();
    }
  } finally {
    await cluster.close();
  }
});
