import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { exampleManifest } from "@/components/pages/validate/example";
import { ingress } from "@/lib/sources/sample/builders";
import { clipboard, goTo, test } from "./support/dashboard";

const editor = (page: Page) => page.getByRole("textbox", { name: "Manifests" });
const verdict = (page: Page) => page.getByRole("status", { name: "Verdict" });

async function paste(page: Page, text: string) {
  await editor(page).click();
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+v");
}

test.beforeEach(({ page, sample }) => sample.open(page, "/validate"));

test("a broken Ingress is pasted, fixed in the editor, and passes", async ({ page }) => {
  await paste(page, `# keep this comment\n${exampleManifest()}`);
  await expect(verdict(page)).toContainText(/introduces 1 error|with 1 warning/);
  await expect(page.locator(".cm-lintRange").first()).toContainText("rewrite-target");
  const introduced = page.getByRole("list", { name: "Introduced by this change" });
  await introduced.getByRole("button", { name: /\$1/ }).first().click();

  await expect(editor(page)).toContainText("rewrite-target: /$1");
  await expect(editor(page)).toContainText("# keep this comment");
  await expect(verdict(page)).toContainText("introduces no error or warning");
  await expect(page.locator(".cm-lintRange-error, .cm-lintRange-warning")).toHaveCount(0);
  await expect(page.getByRole("list", { name: "Route changes" })).toContainText(
    "example.test/api/a/b",
  );

  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toContainText("rewrite-target: /$2");

  await goTo(page, "Routes");
  await goTo(page, "Validate");
  await expect(editor(page)).toContainText("# keep this comment");
});

test("a syntax error is shown on its line", async ({ page }) => {
  await paste(page, "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\n b: c\n");
  await expect(verdict(page)).toContainText("The text cannot be read");
  await expect(verdict(page).getByRole("button")).toHaveText("Line 5");
});

test("a dropped file is read, also as PowerShell saves it", async ({ page }) => {
  const bytes = [...Buffer.from(`\ufeff${exampleManifest().replaceAll("\n", "\r\n")}`, "utf16le")];
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(content)], "ingress.yaml"));
    return transfer;
  }, bytes);
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("list", { name: "Introduced by this change" })).toContainText("$2");
});

test("a change that stops a working URL does not pass", async ({ page }) => {
  const moved = ingress("shop/api", { path: "/new" });
  await paste(page, JSON.stringify(moved));
  await expect(page.getByRole("list", { name: "Differences" })).toContainText("Stops working");
  await expect(verdict(page)).toContainText("stops a working URL");
});

test("the text outlives a reload, and can be copied and downloaded", async ({ page }) => {
  const text = `# clé: hunter2\n${exampleManifest()}`;
  await paste(page, text);
  await expect(editor(page)).toContainText("hunter2");
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.reload();
  await expect(verdict(page)).toContainText(/introduces 1 error|with 1 warning/);
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  expect(stored + page.url()).not.toContain("hunter2");

  await page.getByRole("button", { name: "Copy the manifests" }).click();
  expect(await clipboard(page)).toBe(text);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the manifests" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(text);
});

test("it says so when the browser will not store the text", async ({ page }) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await paste(page, "kind: Service");
  await expect(page.getByText("A reload would lose this text")).toBeVisible();
});
