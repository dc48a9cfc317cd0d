import { expect } from "@playwright/test";
import { applyButton, findingRows, panel, previewFix, test } from "./support/dashboard";

test.beforeEach(async ({ page, sample }) => {
  await sample.open(page);
  await expect(findingRows(page).first()).toBeVisible();
});

test("j and k move, Enter opens, and Escape returns to the row", async ({ page }) => {
  for (const key of ["j", "j", "j", "k"]) await page.keyboard.press(key);
  const second = findingRows(page).nth(1);
  await expect(second).toBeFocused();

  await page.keyboard.press("Enter");
  await expect(second).toContainText(
    await panel(page).getByRole("heading", { level: 2 }).first().innerText(),
  );
  await expect(panel(page).locator(":focus")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(panel(page)).toHaveCount(0);
  await expect(second).toBeFocused();
});

test("/ searches, letters then go to the search, and the arrow leaves it", async ({ page }) => {
  await page.keyboard.press("/");
  await page.keyboard.type("jk?/");
  await expect(page.getByRole("searchbox")).toHaveValue("jk?/");
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await expect(findingRows(page).first()).toBeVisible();
  await page.keyboard.press("/");
  await page.keyboard.press("ArrowDown");
  await expect(findingRows(page).first()).toBeFocused();
});

test("? lists the keys, and Escape closes only that list", async ({ page }) => {
  await findingRows(page).first().click();
  await expect(panel(page)).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Next row");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(panel(page)).toBeVisible();
});

test("neither a bare key nor the end of a double click applies a preview", async ({ page }) => {
  await previewFix(page, "Safe fix");
  await expect(applyButton(page)).toBeEnabled();
  const posts: string[] = [];
  page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
  await applyButton(page).dispatchEvent("click", { detail: 2 });
  for (const key of ["Enter", "Space", "a", "y", "Enter", "Escape"]) await page.keyboard.press(key);
  await expect(panel(page)).toHaveCount(0);
  expect(posts).toEqual([]);
});
