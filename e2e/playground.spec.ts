import { expect } from "@playwright/test";
import { clipboard, test } from "./support/dashboard";

test("only the stored rule's mappings link to a trace of the cluster", async ({ page, sample }) => {
  await sample.open(page, "/playground?rule=ml/embedder-dashboard/0/0");
  const traces = page.getByRole("main").locator("a[href^='/trace?']");
  await expect(traces.first()).toBeVisible();
  await page.getByRole("textbox", { name: "Rewrite target" }).fill("/v2/$1");
  await expect(page.getByRole("list", { name: "Route changes" })).toContainText("/v2/");
  await expect(traces).toHaveCount(0);
});

test("a Traefik rule shows its Middleware", async ({ page, sample }) => {
  await sample.open(page, "/playground?rule=IngressRoute/tools/wiki/0/0");
  await expect(page.getByRole("list", { name: "Middlewares" })).toContainText(
    /tools\/strip-wiki.*stripPrefix.*\/wiki/s,
  );
});

test("a generated Ingress's draft is offered as an edit of its owner", async ({ page, sample }) => {
  await sample.open(page, "/playground?rule=ml/ranker-head-ingress/0/0");
  await page.getByRole("textbox", { name: "Rewrite target" }).fill("/$1");
  await expect(page.getByRole("link", { name: "RayCluster ml/ranker" })).toBeVisible();
  await expect(page.locator("ins").first()).toContainText("rewrite-target: /$1");
  await page.getByRole("button", { name: "Copy as kubectl" }).click();
  expect(await clipboard(page)).toMatch(/patch rayclusters\.ray\.io\/ranker .*rewrite-target/);
});
