import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { startDashboard } from "../tests/support/dashboard";
import { test } from "./support/dashboard";

test("a visitor without the link signs in with the token or the link, and lands where they were going", async ({
  page,
}) => {
  const dashboard = await startDashboard(
    ["-f", "tests/cases/faults/service-port-wrong/broken.yaml"],
    {
      env: { INGRESS_DOCTOR_TOKEN: "right" },
    },
  );
  const submit = async (token: string) => {
    await page.getByLabel("Launch token").fill(token);
    await page.getByRole("button", { name: "Sign in" }).click();
  };
  try {
    await page.goto(`${dashboard.origin}/ingresses`);
    await submit("wrong");
    await expect(page.getByText("That token was not accepted")).toBeVisible();
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

    await submit("right");
    await expect(page).toHaveURL(({ pathname }) => pathname === "/ingresses");
    await expect(page.getByText("shortener").first()).toBeVisible();

    await page.context().clearCookies();
    await page.reload();
    await submit(dashboard.link);
    await expect(page.getByText("shortener").first()).toBeVisible();
  } finally {
    await dashboard.stop();
  }
});
