import { expect, type Page } from "@playwright/test";
import { parse } from "yaml";
import { clipboard, findingRows, panel, test } from "./support/dashboard";

const hops = (page: Page) => page.getByRole("list", { name: "Hops" }).first().getByRole("listitem");

async function trace(page: Page, url: string) {
  await page.getByRole("textbox", { name: "URL to trace" }).fill(url);
  await page.keyboard.press("Enter");
}

test("a trace shows the rewrite, its captures and the curl command", async ({ page, sample }) => {
  await sample.open(page, "/trace");
  await trace(page, "http://api.example.test/v1/orders?page=2");
  await expect(page.getByRole("definition")).toHaveText(["/v1/orders?page=2", "/orders?page=2"]);
  await expect(page.getByRole("list", { name: "Captures" })).toContainText("$2 = orders");
  await page.getByRole("button", { name: "Copy the curl command" }).click();
  expect(await clipboard(page)).toMatch(/^curl .*api\.example\.test\/v1\/orders/);
  await page.reload();
  await expect(hops(page).nth(4)).toContainText("shop/api");
});

test("a broken trace marks the hop, its finding and the rules that lost", async ({
  page,
  sample,
}) => {
  await sample.open(page, "/trace");
  await trace(page, "http://shop.example.test/search");
  await expect(hops(page).filter({ hasText: "Breaks here" })).toHaveCount(1);
  await expect(hops(page).last()).toContainText("Endpoints: Broken");
  await expect(findingRows(page, "shop/search")).toBeVisible();
  await expect(
    page.getByRole("heading", { name: "Rules that lost" }).locator("../.."),
  ).toContainText("shop/storefront");
});

test("a header chooses the canary, and a bad URL is explained", async ({ page, sample }) => {
  await sample.open(page, "/trace");
  await page.getByText("Headers", { exact: true }).click();
  await page.getByRole("textbox", { name: /^Headers/ }).fill("X-Preview: always");
  await trace(page, "http://shop.example.test/");
  await expect(hops(page).nth(4)).toContainText("shop/storefront-next");
  await trace(page, "javascript://alert(1)");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("This cannot be traced");
});

test("the Routes page traces a URL beside the table", async ({ page, sample }) => {
  await sample.open(page, "/routes");
  await trace(page, "http://ray.example.test/embedder");
  await expect(panel(page)).toContainText("404 Not found");
  await expect(page.getByRole("table", { name: "Routes" })).toBeVisible();
});

test("the route map starts from a host and leads to its faults", async ({ page, sample }) => {
  await sample.open(page, "/route-map");
  await page.getByRole("link", { name: "shop.example.test" }).click();
  await expect(page.getByRole("list", { name: /^Paths of/ })).toHaveCount(1);
  const cart = page
    .getByRole("list", { name: /^Paths of/ })
    .getByRole("listitem")
    .filter({ hasText: "/cart" });
  await cart.getByRole("link", { name: /^Broken/ }).click();
  await expect(page.getByRole("region", { name: "Finding" })).toBeVisible();
});

test("the playground's mappings follow the typing", async ({ page, sample }) => {
  await sample.open(page, "/ingresses?object=ml/embedder-dashboard");
  await page.getByRole("link", { name: "Try a change" }).click();
  await expect(page.getByRole("textbox", { name: "Path" })).toHaveValue("/embedder/(.*)");
  const mappings = page.getByRole("list", { name: "Mappings" });
  await expect(mappings).toContainText("/embedder → 404");

  await page.getByRole("textbox", { name: "Path" }).fill("/embedder(/|$)(.*)");
  await page.getByRole("textbox", { name: "Rewrite target" }).fill("/$2");
  await expect(mappings).toContainText("/embedder/a/b → /a/b");
  await expect(mappings).toContainText("/embedder → /");
  await page.getByRole("button", { name: "Copy the YAML" }).click();
  expect(parse(await clipboard(page)).spec.rules[0].http.paths[0].path).toBe("/embedder(/|$)(.*)");

  await page.getByRole("textbox", { name: "Rewrite target" }).clear();
  await expect(page).toHaveURL(/rewriteTarget=(&|$)/);
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Rewrite target" })).toHaveValue("");
  await expect(mappings).not.toContainText("→ /a/b");
});

test("the comparison shows what Traefik's Ingress provider would lose", async ({
  page,
  sample,
}) => {
  await sample.open(page, "/compare?namespace=shop");
  await page.getByRole("button", { name: /Ingress provider/ }).click();
  await expect(page.getByRole("term").filter({ hasText: "rewrite-target" })).toBeVisible();
  const change = page.getByRole("listitem").filter({ hasText: "api.example.test/v1/a/b" });
  await expect(change).toHaveText(/ingress-nginx: Routed\/a\/b.*Traefik: 404/);
});
