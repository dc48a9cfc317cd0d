import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { KIND_PAGES } from "@/components/shell/kinds";
import {
  applyButton,
  findingRows,
  panel,
  previewFix,
  repairState,
  startDashboard,
  test,
} from "./support/dashboard";

async function expectAccessible(page: Page) {
  await expect(page.getByRole("heading", { level: 1, includeHidden: true }).first()).toBeAttached();
  await expect(page.locator("[aria-busy]")).toHaveCount(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode();
    // Only the colours differ between the themes.
    const { violations } = await (
      colorScheme === "dark" ? axe.withRules(["color-contrast", "link-in-text-block"]) : axe
    ).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
    );
    expect.soft(found, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}

const firstRow = (page: Page) => page.locator("[data-row]").first();

for (const path of [
  "/routes",
  "/route-map",
  "/compare?provider=ingress",
  "/migrate?to=traefik",
  "/grpc-routes",
  "/trace?url=http://video.apps.example.test/",
  "/playground?rule=HTTPRoute/media/video/1/0",
  "/checks",
  "/history",
  "/nowhere",
]) {
  test(`axe finds nothing on ${path}`, async ({ page, sample }) => {
    await sample.open(page, path);
    await expectAccessible(page);
  });
}

for (const path of [
  "/",
  "/trace",
  "/playground",
  "/ingresses",
  "/ingress-classes",
  "/gateways",
  "/http-routes",
  "/ingress-routes",
  "/services",
  "/ray-clusters",
]) {
  test(`axe finds nothing on ${path}, nor with its first row open`, async ({ page, sample }) => {
    await sample.open(page, path);
    await expect(firstRow(page)).toBeVisible();
    await expectAccessible(page);
    await firstRow(page).click();
    await expect(page.getByRole("main").getByRole("heading", { level: 3 }).first()).toBeVisible();
    await expectAccessible(page);
  });
}

test("axe finds nothing on a validation or in the list of keys", async ({ page, sample }) => {
  await sample.open(page, "/validate");
  await page.getByRole("button", { name: "Try an example" }).click();
  await expect(page.getByRole("status", { name: "Verdict" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Keyboard shortcuts" }).click();
  await expectAccessible(page);
});

test("axe finds nothing along a repair", async ({ page }) => {
  const own = await startDashboard();
  await own.open(page);
  await previewFix(page, "Safe fix");
  await expectAccessible(page);
  await applyButton(page).click();
  await expect(repairState(page)).toContainText("Verified");
  await own.open(page, "/history");
  await firstRow(page).click();
  await expect(repairState(page)).toBeVisible();
  await expectAccessible(page);
  await own.stop();
});

test("on a phone the details take the list's place, and nothing scrolls sideways", async ({
  page,
  sample,
}) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await sample.open(page);
  await previewFix(page, "Safe fix");
  await expect(findingRows(page)).toHaveCount(0);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(panel(page)).toHaveCount(0);
  await expect(findingRows(page, "Safe fix").first()).toBeFocused();

  await page.getByRole("button", { name: "Pages" }).click();
  const paths = await page
    .getByRole("navigation")
    .getByRole("link")
    .evaluateAll((links) => links.map((link) => link.getAttribute("href") ?? ""));
  expect(paths).toHaveLength(9);
  for (const path of [
    ...paths,
    "/route-map",
    ...Object.values(KIND_PAGES).map(({ path }) => path),
  ]) {
    await sample.open(page, path);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await expect(page.locator("[aria-busy]")).toHaveCount(0);
    const overflow = await page
      .locator("html, main, main > div > div")
      .evaluateAll((boxes) => Math.max(...boxes.map((box) => box.scrollWidth - box.clientWidth)));
    expect(overflow, path).toBe(0);
  }
});
