import { expect } from "@playwright/test";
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
} from "./support/dashboard";

test("with no kubeconfig it opens a labelled sample that needs no token", async ({
  page,
  sample,
}) => {
  await page.goto(sample.origin);
  await expect(page.getByRole("banner")).toContainText("Sample cluster");
  for (const object of [
    "shop/checkout",
    "rke2-ingress-nginx-controller",
    "ml/ranker",
    "ml/scorer",
    "gitops/argocd",
    "shop/cart",
  ])
    await expect(findingRows(page, object).first()).toBeVisible();
  const severities = (await findingRows(page).allTextContents()).map(
    (text) => /^(Error|Warning|Advice)/.exec(text)?.[0],
  );
  expect(severities.join()).toMatch(/^(Error,)+(Warning,)*(Advice,?)+$/);
});

test("a copied link brings back the filters, the finding and its preview", async ({
  page,
  context,
  sample,
}) => {
  await sample.open(page);
  await page.getByRole("combobox", { name: "Namespace" }).selectOption("shop");
  await page.getByRole("button", { name: /^Errors/ }).click();
  await page.getByRole("searchbox").fill("8081");
  await expect(findingRows(page)).toHaveCount(1);
  await previewFix(page, "shop/cart");
  await expect(page).toHaveURL(/fix=/);
  await page.getByRole("button", { name: "Copy link" }).click();

  const reader = await context.newPage();
  await reader.goto(await clipboard(page));
  await expect(reader).toHaveURL(/cluster=sample/);
  await expect(reader.getByRole("combobox", { name: "Namespace" })).toHaveValue("shop");
  await expect(reader.getByRole("button", { name: /^Errors/ })).toHaveAttribute(
    "aria-pressed",
    "true",
  );
  await expect(findingRows(reader)).toHaveCount(1);
  await expect(applyButton(reader)).toHaveText("Apply to Ingress shop/cart in sample");
  await expect(panel(reader)).toContainText("Helm release shop/cart");

  await reader.getByRole("button", { name: "Back to the finding" }).click();
  await expect(panel(reader).locator("mark").first()).toBeVisible();
  await reader.goBack();
  await expect(applyButton(reader)).toBeVisible();
});

test("the theme and the diff's layout are remembered", async ({ page, sample }) => {
  await sample.open(page);
  await previewFix(page, "8081");
  await expect(panel(page).getByRole("figure")).not.toContainText("apiVersion");
  for (const name of ["Split", "Full", "Switch to light", "Switch to dark"])
    await page.getByRole("button", { name }).click();

  const response = await page.reload();
  expect(await response?.text()).toContain('data-theme="dark"');
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(13, 15, 20)");
  await expect(panel(page).getByRole("figure").getByText("apiVersion")).toHaveCount(2);
});

test("Fix all safe applies one combined preview and leaves the choices", async ({ page }) => {
  const own = await startDashboard();
  await own.open(page);
  await expect(findingRows(page, "Safe fix").nth(1)).toBeVisible();
  const safe = await findingRows(page, "Safe fix").count();
  await page.getByRole("button", { name: `Fix all safe (${safe})` }).click();
  await expect(panel(page).getByRole("figure").nth(1)).toBeVisible();
  await applyButton(page).click();
  await expect(repairState(page)).toContainText("Verified");
  await expect(findingRows(page, "Safe fix")).toHaveCount(0);
  await expect(findingRows(page, "rke2-ingress-nginx-controller").first()).toBeVisible();
  await own.stop();
});

test("a silenced finding stays countable and can be shown", async ({ page }) => {
  const own = await startDashboard("--ignore", "backend-port-missing");
  await own.open(page);
  const show = page.getByRole("button", { name: "Show 1 silenced" });
  await expect(show).toBeVisible();
  await expect(findingRows(page, "8081")).toHaveCount(0);
  await show.click();
  await expect(findingRows(page, "8081")).toContainText("Silenced");
  await own.stop();
});

test("objects, findings and checks link to each other", async ({ page, sample }) => {
  await sample.open(page);
  await goTo(page, "Services");
  await page.getByRole("link", { name: "shop/cart", exact: true }).click();
  await panel(page).getByRole("link", { name: "cart", exact: true }).click();
  await expect(page.getByRole("region", { name: "Ingress", exact: true })).toContainText(
    "shop.example.test",
  );
  await panel(page).getByRole("link", { name: /8081/ }).first().click();
  await panel(page).getByRole("link", { name: "backend-port-missing" }).click();
  await expect(page.locator("#backend-port-missing")).toContainText("Remedy");
  await page.locator("#backend-port-missing").getByRole("link", { name: "1 finding now" }).click();
  await expect(findingRows(page)).toHaveText([/8081/]);
});

test("links to what is not there say so", async ({ page, sample }) => {
  await sample.open(page, "/?namespace=nosuch");
  await expect(page.getByRole("heading", { name: "There is no such namespace" })).toBeVisible();
  for (const [path, heading] of [
    ["/?finding=0000", "This finding is not reported now"],
    ["/services?object=shop/nothing", "Service shop/nothing does not exist"],
    ["/?cluster=elsewhere", "This context is not here"],
  ]) {
    await sample.open(page, path);
    await expect(page.getByRole("heading", { name: heading })).toBeVisible();
  }
});
