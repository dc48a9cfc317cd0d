import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { crowdedCluster, longHost } from "@/tests/support/story";
import {
  findingRows,
  goTo,
  panel,
  previewFix,
  startDashboard,
  test,
  type Dashboard,
} from "./support/dashboard";

const rows = (page: Page) => page.getByRole("table").locator("tbody tr");
const mappings = (within: Locator) =>
  within.getByRole("list", { name: "Mappings" }).getByRole("link");
const tab = (page: Page, name: string) =>
  page.getByRole("main").getByRole("navigation").getByRole("link", { name, exact: true });
const sidewaysOverflow = (page: Page) =>
  page
    .locator("html, main, main > div > div, main [role=group]")
    .evaluateAll((boxes) => Math.max(...boxes.map((box) => box.scrollWidth - box.clientWidth)));

test("the pages show what their views say of each route", async ({ page, sample }) => {
  await sample.open(page, "/routes");
  const reply = await page.request.get(`${sample.origin}/api/clusters/sample/views/routes`);
  const routes = (await reply.json()).rows;
  const broken = routes.filter(({ status }) => status.isBroken);
  expect(broken.length).toBeGreaterThan(5);
  await expect(rows(page)).toHaveText(
    routes.map(({ status }) => (status.isBroken ? /^Broken/ : /^(?!Broken)/)),
  );
  const marks = page.getByRole("link", { name: /^Broken/ });

  await tab(page, "Map").click();
  await expect(page.getByRole("list", { name: "Hosts" })).toBeVisible();
  await expect(marks).toHaveCount(broken.length);

  for (const { rule, status } of broken) {
    const { kind, namespace, name } = rule.source;
    const list = kind === "Ingress" ? "/ingresses" : "/http-routes";
    await sample.open(page, `${list}?object=${namespace}/${name}`);
    await marks.click();
    await expect(findingRows(page, status.fault.summary)).toContainText("Error");
    await panel(page).getByRole("link", { name: status.example.url, exact: true }).click();
    await expect(page.getByText("Breaks here").first()).toBeVisible();
  }
});

test("a path that Ray's dashboard cannot serve is broken on every page", async ({
  page,
  sample,
}) => {
  const broken = "/ranker/ → /ranker/ Broken";
  await sample.open(page, "/routes?q=ranker");
  await expect(mappings(rows(page)).first()).toHaveText(broken);
  await sample.open(page, "/ray-clusters?object=ml/ranker");
  await expect(mappings(panel(page)).first()).toHaveText(broken);

  await goTo(page, "Overview");
  await findingRows(page, "has no rewrite").click();
  await expect(panel(page)).toContainText("Routed, but broken");
  await previewFix(page, "has no rewrite");
  await expect(
    page.getByRole("list", { name: "Route changes" }).getByRole("listitem").first(),
  ).toHaveText(/Before: Routed, but broken\/ranker\/After: Routed\//);
  await expect(page.getByRole("list", { name: "Differences" })).toContainText(
    /Before: Routed, but broken.*After: Routed\//,
  );
  await expect(panel(page)).toContainText(/Introduces \(1\)Advice.*but not at \/ranker/);
  await expect(panel(page)).toContainText("(whitelist-source-range) restricts the dashboard");
  await expect(panel(page)).not.toContainText("Restrict it first");
});

test("Routes and the map are one page, as are the kinds, at their own addresses", async ({
  page,
  sample,
}) => {
  const current = page.getByRole("navigation", { name: "Pages" }).locator("[aria-current]");
  await sample.open(page, "/route-map?q=cart");
  await expect(current).toHaveText("Routes");
  await expect(page.getByRole("list", { name: /^Paths of/ })).toHaveCount(1);
  await tab(page, "Table").click();
  await expect(rows(page)).toHaveText([/\/cart/]);

  await sample.open(page, "/http-routes");
  await expect(current).toHaveText("Resources");
  await tab(page, "Gateways").click();
  await expect(rows(page)).toHaveText([/edge\/public/]);
});

test("a page past the end of a list says so, and leads back", async ({ page, sample }) => {
  for (const list of ["/", "/routes", "/route-map", "/services", "/playground", "/migrate"]) {
    await sample.open(page, `${list}?page=99`);
    await expect(page.getByRole("heading", { name: "There is no page 99" })).toBeVisible();
    await page.getByRole("button", { name: "Go to page 1" }).click();
    await expect(page.getByRole("heading", { name: /no page|match/ })).toHaveCount(0);
  }
  await sample.open(page, "/checks?page=99");
  await expect(page.locator("#backend-port-missing")).toBeVisible();
});

test.describe("with long names and 600 routes", () => {
  let folder: string;
  let crowded: Dashboard;
  test.beforeAll(async () => {
    folder = mkdtempSync(path.join(tmpdir(), "story-"));
    const file = path.join(folder, "cluster.json");
    writeFileSync(
      file,
      JSON.stringify({ apiVersion: "v1", kind: "List", items: crowdedCluster() }),
    );
    crowded = await startDashboard("-f", file, "--complete");
  });
  test.afterAll(async () => {
    await crowded?.stop();
    rmSync(folder, { recursive: true });
  });

  test("the map marks each host on a missing port, and no other", async ({ page }) => {
    await crowded.open(page, "/route-map?q=till");
    const listed = (what: string, name: string) =>
      page.getByRole("list", { name: `${what} of ${longHost(name)}` });
    for (const name of ["one", "two"]) {
      await expect(listed("Paths", name)).toContainText("Broken");
      await expect(listed("Services", name)).toHaveText("shop/till:81No such port");
    }
    await expect(listed("Paths", "fine")).toContainText("Routed");
    await expect(listed("Services", "fine")).toContainText("1/1 ready");
  });

  for (const width of [390, 1280])
    test(`hosts are whole and their status in view at ${width} px`, async ({ page }) => {
      await page.setViewportSize({ width, height: 800 });
      for (const view of ["/routes", "/route-map"]) {
        await crowded.open(page, `${view}?q=${longHost("two")}`);
        await expect(page.getByRole("link", { name: /^Broken/ })).toBeInViewport({ ratio: 1 });
        const host = page.getByRole("main").getByText(longHost("two"), { exact: true });
        await expect(host).toBeInViewport({ ratio: 1 });
        expect(await host.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
        await crowded.open(page, view);
        await expect(page.getByText(/^1–\d+ of/)).toBeVisible();
        expect(await sidewaysOverflow(page), view).toBe(0);
      }
    });

  test("Routes lists the broken ones first, and a trace beside it leads to the fix", async ({
    page,
  }) => {
    await crowded.open(page, `/routes?url=http://${longHost("two")}/`);
    for (const row of [0, 1, 2]) await expect(rows(page).nth(row)).toHaveText(/^Broken/);
    await panel(page)
      .getByRole("button", { name: /^Preview/ })
      .first()
      .click();
    await expect(panel(page)).toContainText("Resolves (1)");
    await page.keyboard.press("Escape");
    await expect(panel(page).getByText("Breaks here")).toBeVisible();
  });

  test("no list scrolls sideways on a phone", async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 800 });
    for (const list of ["/ingresses", "/services", "/playground"]) {
      await crowded.open(page, list);
      await expect(page.getByText(/^1–\d+ of/)).toBeVisible();
      expect(await sidewaysOverflow(page), list).toBe(0);
    }
  });

  test("a heavy job shows its progress until its result is in", async ({ page }) => {
    await crowded.open(page, "/compare");
    await expect(page.getByRole("progressbar")).toBeVisible();
    await expect(page.getByRole("button", { name: "Compare again" })).toBeVisible({
      timeout: 90_000,
    });
    await expect(page.getByRole("progressbar")).toHaveCount(0);
  });

  test("a RayCluster shows the route and the error behind a Service made by hand", async ({
    page,
  }) => {
    await crowded.open(page, "/ray-clusters?object=ml/tuner");
    await expect(rows(page)).toHaveText([/ml\/tuner1 error/, /ml\/private(None)/]);
    await expect(findingRows(page, "has no rewrite")).toBeVisible();
    await expect(mappings(panel(page)).first()).toHaveText("/ray/ → /ray/ Broken");

    await page.getByRole("link", { name: "ml/private" }).click();
    await panel(page).getByRole("link", { name: "Expose it" }).click();
    await expect(panel(page)).toContainText("Set enableIngress to true");
    await expect(findingRows(page, "ml/private")).toHaveCount(0);
  });

  test("a cut list leads to all of it", async ({ page }) => {
    await crowded.open(page, "/ingress-classes");
    await page.getByRole("link", { name: "+596 more" }).click();
    const listed = panel(page).getByRole("list", { name: "Ingresses" }).getByRole("link");
    await expect(listed).toHaveCount(50);
    await panel(page).getByRole("button", { name: "Next page" }).click();
    await expect(panel(page)).toContainText("51–100 of 598");
    await page.getByRole("button", { name: "Back to the IngressClass" }).click();
    await panel(page).getByRole("link", { name: "+590 more" }).click();
    await listed.first().click();
    await expect(page.getByRole("region", { name: "Ingress", exact: true })).toBeVisible();
  });
});
