import { writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { app, ingress, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { tempDir } from "@/tests/support/process";
import { clipboard, findingRows, panel, startDashboard, test } from "./support/dashboard";

const rule = (name, host, options = {}) => [
  ...app(`shop/${name}`),
  ingress(`shop/${name}`, { host, ...options }),
];
const patterns = nginx({ "use-regex": "true" });
const OBJECTS = [
  ...nginxController(),
  ...traefikController(),
  ...rule("secure", "secure.test", {
    className: "traefik",
    annotations: { "traefik.ingress.kubernetes.io/router.entrypoints": "websecure" },
  }),
  ...rule("home", "shop.test", { annotations: nginx({ "server-alias": "store.test" }) }),
  ...rule("next", "shop.test", {
    annotations: nginx({ canary: "true", "canary-by-header": "X-Next" }),
  }),
  ...rule("cart", "shop.test", {
    path: "/cart",
    port: 81,
    annotations: nginx({ "force-ssl-redirect": "true" }),
  }),
  ...rule("docs", "shop.test", {
    paths: [{ path: "/docs" }, { path: "/docs", pathType: "Exact" }],
  }),
  ...rule("tenants", "*.apps.test"),
  ...rule("twins", "regex.test", {
    paths: [{ path: "/a/.*" }, { path: "/.*/b" }],
    annotations: patterns,
  }),
];

let dashboard;
test.beforeAll(async () => {
  const file = `${tempDir()}/cluster.json`;
  writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items: OBJECTS }));
  dashboard = await startDashboard("-f", file, "--complete");
});
test.afterAll(() => dashboard.stop());

const urlField = (page: Page) => page.getByRole("textbox", { name: "URL to trace" });
const main = (page: Page) => page.getByRole("main");
const answer = (page: Page) => main(page).getByRole("status").first();
const hop = (page: Page, name: string) =>
  page
    .getByRole("list", { name: "Hops" })
    .getByRole("listitem")
    .filter({ hasText: new RegExp(`^${name}`) });
const losers = (page: Page) =>
  page.getByRole("heading", { name: "Rules that lost" }).locator("../..").getByRole("listitem");

async function trace(page: Page, pasted: string) {
  await urlField(page).fill(pasted);
  await page.keyboard.press("Enter");
}

async function openPalette(page: Page, text: string) {
  await expect(page.getByRole("button", { name: "Go to" })).toBeVisible();
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("dialog").getByRole("combobox")).toBeFocused();
  await page.keyboard.insertText(text);
}

const CURL = `curl 'https://shop.test/a?token=S3CRET' \\
  -X PUT \\
  -H 'authorization: Bearer S3CRET' \\
  -H 'x-next: always' \\
  -b 'sid=S3CRET' \\
  -u me:S3CRET`;

test("a curl command is traced from every box, and its credentials go nowhere", async ({
  page,
}) => {
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.url(), request.postData() ?? ""));
  page.on("framenavigated", (frame) => sent.push(frame.url()));
  for (const path of ["/", "/trace", "/routes", "/checks"]) {
    await dashboard.open(page, path);
    if (path === "/checks") {
      await openPalette(page, CURL);
      await expect(page.getByRole("option", { name: "shop.test", exact: true })).toBeVisible();
      await page.keyboard.press("Enter");
    } else await trace(page, CURL);
    await expect(hop(page, "Service")).toContainText("shop/next");
    await expect(page).toHaveURL(/method=PUT/);
    await expect(urlField(page)).toHaveValue("https://shop.test/a?token=REDACTED");
    expect(await page.content()).not.toContain("S3CRET");
  }
  await dashboard.open(page, "/routes");
  await page.getByRole("searchbox").fill(CURL);
  await expect(page).toHaveURL(/q=https/);

  for (const refused of ["https://me:S3CRET@shop.test/", "curl -H 'Cookie: S3CRET"]) {
    await trace(page, refused);
    await expect(main(page).getByRole("alert")).toContainText("This cannot be traced");
  }
  expect(sent.join("\n")).not.toContain("S3CRET");
});

test("the page takes its own curl command back, and Enter keeps the focus", async ({ page }) => {
  await dashboard.open(page, "/trace?url=https://shop.test/own&method=POST&headers=X-Next:+always");
  await page.getByRole("button", { name: "Copy the curl command" }).click();
  const own = await clipboard(page);
  await trace(page, "curl secure.test");
  await expect(answer(page)).toContainText("404");
  await expect(urlField(page)).toBeFocused();
  await trace(page, own);
  await expect(answer(page)).toContainText("shop/next");
  await expect(page.getByRole("combobox", { name: "Method" })).toHaveValue("POST");
  await page.goBack();
  await expect(urlField(page)).toHaveValue("http://secure.test");
});

test("a report of a pasted command holds no credential, and its viewer takes a paste too", async ({
  page,
}, testInfo) => {
  await dashboard.open(page, "/trace");
  await trace(page, CURL);
  await page.getByRole("button", { name: "Share" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download HTML" }).click();
  const file = testInfo.outputPath("report.html");
  await (await download).saveAs(file);
  await page.goto(`file://${file}`);
  const result = page.getByRole("region", { name: "Trace" });
  await expect(result.getByRole("status").first()).toContainText("shop/next");
  expect(await page.content()).not.toContain("S3CRET");

  await page.getByRole("textbox", { name: "URL" }).fill("curl -I 'https://shop.test/b' -u me:pw");
  await page.keyboard.press("Enter");
  await expect(result.getByRole("status").first()).toContainText("shop/home");
  await expect(result).toContainText(/--head.*REDACTED/);
});

test("with no scheme both are tried, and the page says which it shows", async ({ page }) => {
  await dashboard.open(page);
  await trace(page, "“secure.test/a”");
  await expect(answer(page)).toContainText("Routed");
  await expect(main(page).locator(":focus")).toHaveCount(1);
  await expect(main(page)).toContainText("This is HTTPS. Over HTTP:");
  await expect(page.locator("summary", { hasText: "http://secure.test/a" })).toContainText("404");
  await trace(page, "secure.test:443");
  await expect(page.getByRole("heading", { name: "https://secure.test:443" })).toBeVisible();
  await expect(answer(page)).toContainText("Routed");
});

test("behind a redirect the final answer leads, with its cause and its fix", async ({ page }) => {
  await dashboard.open(page, "/trace?url=http://shop.test/cart");
  await expect(answer(page)).toContainText("503 Unavailable");
  await expect(hop(page, "Service")).toContainText("Breaks here");
  await expect(page.getByRole("list", { name: "Redirects" })).toContainText("308 Redirect");
  await expect(losers(page).filter({ hasText: "/docs" })).toHaveCount(0);
  await expect(losers(page).filter({ hasText: "shop/home" }).first()).toBeVisible();
  const cause = page.getByRole("group", { name: "Cause" });
  await expect(cause).toContainText("81");
  await cause
    .getByRole("button", { name: /^Preview/ })
    .first()
    .click();
  await expect(panel(page)).toBeVisible();
});

test("the Rule hop says who won, the primary or its canary", async ({ page }) => {
  await dashboard.open(page, "/trace?url=http://shop.test/");
  await expect(hop(page, "Rule")).toHaveText("Rule: Passesshop.test/");
  await expect(losers(page)).toHaveText([/the header X-Next: always/]);
  await trace(page, "curl shop.test -H 'X-Next: always'");
  await expect(hop(page, "Rule")).toContainText("Canary shop/next");
  await expect(losers(page)).toHaveCount(0);
});

test("the reasons are true", async ({ page }) => {
  await dashboard.open(page, "/trace?url=http://shop.test/docs");
  await expect(losers(page).filter({ hasText: "shop.test/docsIt" })).toContainText("is Exact");
  await trace(page, "http://regex.test/a/b");
  await expect(losers(page)).toHaveText([/is as long/]);
  await trace(page, "http://shop.test:8080/");
  await expect(hop(page, "Address")).toHaveText("Address: UnknownPort 8080 not seen");
});

test("a URL in a search box finds its routes, through wildcards and aliases", async ({ page }) => {
  await dashboard.open(page, "/routes");
  await page.getByRole("searchbox").fill("https://acme.apps.test/login?next=1");
  await expect(page.getByRole("row").filter({ hasText: "shop/" })).toHaveText([/\*\.apps\.test/]);
  await dashboard.open(page, "/services");
  await page.getByRole("searchbox").fill("https://acme.apps.test/login");
  await expect(page.locator("tbody tr")).toHaveText([/tenants/]);
  await dashboard.open(page);
  await page.getByRole("searchbox").fill("https://store.test/docs");
  await expect(findingRows(page, "81")).toHaveCount(0);
  await page.getByRole("searchbox").fill("https://store.test/cart/items");
  await expect(findingRows(page, "81")).toBeVisible();
});

test("the palette goes to a host, an object, a finding or a page", async ({ page }) => {
  await dashboard.open(page, "/history");
  for (const [text, option, address] of [
    ["secure", "secure.test", /routes\?.*q=secure\.test/],
    ["tenants", "Service shop/tenants", /services\?.*object=shop(\/|%2F)tenants/],
    ["port-missing", /^Error/, /\/\?.*finding=/],
  ] as const) {
    await openPalette(page, text);
    await page.getByRole("option", { name: option, exact: true }).click();
    await expect(page).toHaveURL(address);
  }
  await openPalette(page, "nothing has this name");
  await expect(page.getByRole("dialog")).toContainText("Nothing matches.");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(panel(page)).toBeVisible();

  await openPalette(page, "tenants");
  const chosen = page.getByRole("dialog").getByRole("option", { selected: true });
  await expect(chosen).toHaveText("*.apps.test");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/ingresses\?.*tenants/);
});
