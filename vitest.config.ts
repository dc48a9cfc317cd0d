import { randomInt } from "node:crypto";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

const BUILD_CLI = ["tests/support/build-cli.ts"];

/** Vitest loads this file again for each project, so the choice is kept in the environment. */
function chooseSeed(): void {
  if (process.env.TEST_SEED === "fresh") {
    process.env.TEST_SEED = String(randomInt(2, 1e9));
    console.log(`To repeat this run: TEST_SEED=${process.env.TEST_SEED}`);
  }
  process.env.TEST_SEED ||= "1";
  if (!/^\d{1,9}$/.test(process.env.TEST_SEED))
    throw new Error('TEST_SEED must be "fresh" or a number of at most 9 digits.');
}
chooseSeed();

/** Tests that start real programs, whose speed depends on the machine. */
function withPrograms(name: string, globalSetup: string[] = []): TestProjectInlineConfiguration {
  return {
    extends: true,
    test: {
      name,
      include: [`tests/${name}/**/*.test.ts`],
      globalSetup,
      // Node counts the host's cores, not a container's share, and each file starts a control plane.
      fileParallelism: false,
      testTimeout: 120_000,
      hookTimeout: 180_000,
      expect: { poll: { timeout: 45_000, interval: 100 } },
    },
  };
}

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    setupFiles: ["tests/support/seed.ts"],
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{app,bench,components,lib,tests}/**/*.test.{ts,tsx}"],
          exclude: ["tests/{cli,cluster,differential,install,upstream}/**"],
          testTimeout: 60_000,
        },
      },
      withPrograms("cli", BUILD_CLI),
      withPrograms("cluster", BUILD_CLI),
      withPrograms("differential"),
      withPrograms("install"),
      withPrograms("upstream", BUILD_CLI),
    ],
  },
});
