import {
  expect,
  test as base,
  type Locator,
  type Page,
  type BrowserContext,
  type BrowserContextOptions,
} from "@playwright/test";
import { KIND_PAGES } from "@/components/shell/kinds";
import { startDashboard as serve } from "@/tests/support/dashboard";
import { findChromium } from "@/tests/support/tools";

export interface Dashboard {
  origin: string;
  /** Opens a page as the printed link does, with the launch token. */
  open(page: Page, path?: string): Promise<void>;
  stop(): Promise<unknown>;
}

/** Runs the built product. With no arguments it finds no kubeconfig and opens the sample. */
export async function startDashboard(...args: string[]): Promise<Dashboard> {
  const server = await serve(args);
  const { origin, searchParams } = new URL(server.link);
  const token = searchParams.get("token");
  return {
    origin,
    async open(page, path = "/") {
      const url = new URL(path, origin);
      if (token) url.searchParams.set("token", token);
      await page.goto(url.href);
    },
    stop: () => server.stop(),
  };
}

/** Notes a script error, a breach of the CSP, or a request to another host. */
function watchForProblems(context: BrowserContext, problems: string[]) {
  context.on("weberror", (error) => problems.push(String(error.error())));
  context.on("dialog", (dialog) => problems.push(`A script opened a dialog: ${dialog.message()}`));
  context.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) problems.push(message.text());
  });
  context.on("request", (request) => {
    if (!/^(http:\/\/127\.0\.0\.1:|data:|file:)/.test(request.url())) problems.push(request.url());
  });
}

interface Fixtures {
  /** Every test fails if this is not empty at its end. */
  problems: string[];
  /** A page in another browser profile, with no cookie. */
  stranger(options?: BrowserContextOptions): Promise<Page>;
}

export const test = base.extend<Fixtures, { sample: Dashboard }>({
  launchOptions: [
    ({ launchOptions }, run) =>
      run({ ...launchOptions, executablePath: process.env.CHROMIUM_PATH ?? findChromium() }),
    { scope: "worker" },
  ],
  problems: [
    async ({ context }, run) => {
      const problems: string[] = [];
      await context.grantPermissions(["clipboard-read", "clipboard-write"]);
      watchForProblems(context, problems);
      await run(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
  stranger: async ({ browser, problems }, run) => {
    const contexts: BrowserContext[] = [];
    await run(async (options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      watchForProblems(context, problems);
      return context.newPage();
    });
    for (const context of contexts) await context.close();
  },
  /** Shared between tests, so none may apply a fix to it. */
  sample: [
    async ({}, run) => {
      const dashboard = await startDashboard();
      await run(dashboard);
      await dashboard.stop();
    },
    { scope: "worker" },
  ],
});

export function panel(page: Page): Locator {
  return page.locator("[data-panel]");
}

export function findingRows(page: Page, text?: string | RegExp): Locator {
  return page
    .getByRole("list", { name: "Findings" })
    .first()
    .getByRole("link")
    .filter({ hasText: text });
}

export function applyButton(page: Page): Locator {
  return page.getByRole("button", { name: /^Apply to / });
}

export function repairState(page: Page): Locator {
  return page.getByRole("status", { name: "State of the repair" });
}

export async function goTo(page: Page, name: string) {
  const isKind = Object.values(KIND_PAGES).some(({ title }) => title === name);
  for (const step of isKind ? ["Resources", name] : [name])
    await page.getByRole("navigation").getByRole("link", { name: step, exact: true }).click();
  await expect(page.getByRole("heading", { level: 1, name })).toBeVisible();
}

export async function previewFix(page: Page, finding: string | RegExp, fix: RegExp = /./) {
  await findingRows(page, finding).first().click();
  const previews = panel(page).getByRole("button", { name: /^Preview: / });
  await previews.and(page.getByLabel(fix)).first().click();
  await expect(applyButton(page)).toBeVisible();
}

/** What a click on a copy button has put there. */
export async function clipboard(page: Page): Promise<string> {
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe("");
  const text = await read();
  await page.evaluate(() => navigator.clipboard.writeText(""));
  return text;
}
