import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { unpack } from "@/lib/report/link";
import { startCluster } from "@/tests/support/cluster";
import { loadManifests } from "@/tests/support/manifests";
import { PLANTED, PLANTED_CLUSTER } from "@/tests/support/planted";
import { hasCluster } from "@/tests/support/tools";
import { findingRows, panel, startDashboard, test } from "./support/dashboard";

const FINDING = /no port 9090/;

async function expectWorkingReport(page: Page) {
  await expect(page.getByRole("heading", { name: FINDING })).toBeVisible();
  await expect(page.getByText(/^Taken from test on \d{4}-/)).toBeVisible();
  for (const [url, answer] of [
    ["http://pay.example.com/x", /308/],
    ["https://pay.example.com/x", /503/],
    ["http://shop.example.com/cart", /unknown/i],
  ] as const) {
    await page.getByRole("textbox", { name: "URL" }).fill(url);
    await page.getByRole("button", { name: "Trace", exact: true }).click();
    await expect(page.getByRole("region", { name: "Trace" })).toContainText(answer);
  }
  await page.getByRole("button", { name: /^Preview: / }).click();
  await expect(page.getByRole("dialog")).toContainText("number: 80");
  await expect(page.getByRole("button", { name: /Apply/ })).toHaveCount(0);
  await page.keyboard.press("Escape");
}

test("a link and an HTML file outlive the cluster", async ({ page, stranger }, testInfo) => {
  test.skip(!hasCluster());
  const cluster = await startCluster();
  const dashboard = await loadManifests(cluster, PLANTED_CLUSTER).then(() =>
    startDashboard("--kubeconfig", cluster.kubeconfig),
  );
  try {
    await dashboard.open(page);
    await findingRows(page, FINDING).filter({ hasText: "checkout" }).click();
    await panel(page).getByRole("button", { name: "Share" }).click();
    const dialog = page.getByRole("dialog");
    await dialog.getByText(/What is included/).click();
    await expect(dialog).toContainText("Ingress shop/checkout");
    await expect(dialog.getByRole("heading", { level: 3 }).first()).toHaveText("One HTML file");
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

    await dialog.getByRole("button", { name: "Create link" }).click();
    const link = await dialog.getByLabel("Report link").inputValue();
    expect(JSON.stringify(unpack(new URL(link).hash.slice(1)))).not.toContain(PLANTED);
    for (const format of ["HTML", "JSON", "Markdown"]) {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        dialog.getByRole("button", { name: `Download ${format}` }).click(),
      ]);
      await download.saveAs(testInfo.outputPath(`report.${format.toLowerCase()}`));
      const text = readFileSync(await download.path(), "utf8");
      expect([text.includes("9090"), text.includes(PLANTED)]).toEqual([true, false]);
    }
    await cluster.stopApiServer();

    const reader = await stranger();
    await reader.goto(link);
    await expectWorkingReport(reader);
    expect((await new AxeBuilder({ page: reader }).analyze()).violations).toEqual([]);
    await reader.goto(link.slice(0, -40));
    await expect(reader.getByText(/This link was cut short/)).toBeVisible();
  } finally {
    await dashboard.stop();
    await cluster.close();
  }

  const file = pathToFileURL(testInfo.outputPath("report.html")).href;
  const offline = await stranger({ offline: true });
  await offline.goto(file);
  await expectWorkingReport(offline);
  const plain = await stranger({ javaScriptEnabled: false });
  await plain.goto(file);
  await expect(plain.getByRole("heading", { name: FINDING })).toBeVisible();
});

test("a large report is stored once, anonymised, and listed until it is revoked", async ({
  page,
  stranger,
  sample,
}) => {
  await sample.open(page);
  await page.getByRole("button", { name: "Share" }).first().click();
  await page.getByLabel("Replace host names and addresses").check();
  await expect(page.getByText(/^Namespaces: /)).toBeVisible();
  // Both clicks come before the page can draw the button as busy.
  await page.getByRole("button", { name: "Create link" }).evaluate((button: HTMLElement) => {
    button.click();
    button.click();
  });
  await expect(page.getByLabel("Report link")).toBeFocused();
  const link = await page.getByLabel("Report link").inputValue();

  const reader = await stranger();
  await reader.goto(link);
  await expect(findingRows(reader).first()).toBeVisible();
  await expect(reader.getByText("Host names and addresses have been replaced.")).toBeVisible();

  await page.reload();
  await page.getByRole("button", { name: "Share" }).first().click();
  const stored = page.getByRole("list", { name: "Your stored reports" }).getByRole("listitem");
  await expect(stored).toHaveText([/the whole cluster, anonymised/]);
  await expect(stored.getByRole("link")).toHaveAttribute("href", link);
  await stored.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText(/^Revoked/)).toBeFocused();
  await expect(stored).toHaveCount(0);
  await reader.reload();
  await expect(reader.getByText(/expired, was revoked/)).toBeVisible();
});

test("one Escape closes the dialog and not the panel, wherever the focus is", async ({
  page,
  sample,
}) => {
  await sample.open(page);
  await findingRows(page).first().click();
  const share = panel(page).getByRole("button", { name: "Share" });
  await share.click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.evaluate(() => (document.activeElement as HTMLElement).blur());
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(share).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(panel(page)).toHaveCount(0);
});
