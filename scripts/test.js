// npm test [-- TIER…]: gets what the tiers need, runs them all, and ends with the totals.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { fail, fromRoot, installIfNeeded, succeeds } from "./project.js";

installIfNeeded();
const { acquireChromium, acquireTools, ALL_TOOLS, CLUSTER_TOOLS, installCommand } =
  await import("./tools.js");

const REPORT = fromRoot(".cache", "test-report.json");
const totals = { passed: 0, failed: 0 };
const failures = [];
const skips = new Set();

const node = (script, args, env) =>
  succeeds(process.execPath, [script, ...args], { env, stdout: 1 });

/** A tier that fails outside any test, as on a syntax error, still counts as one failure. */
function record(name, ok, counts = { passed: ok ? 1 : 0, failed: 0 }) {
  totals.passed += counts.passed;
  totals.failed += ok ? counts.failed : Math.max(counts.failed, 1);
  if (!ok) failures.push(name);
}

function runTests(name, run, countsIn) {
  rmSync(REPORT, { force: true });
  const ok = run();
  const report = existsSync(REPORT) && JSON.parse(readFileSync(REPORT, "utf8"));
  record(name, ok, report ? countsIn(report) : undefined);
}

function skip(reason, command) {
  skips.add(`SKIPPED: ${reason}. To enable them: ${command}`);
}

function hasTools(names) {
  const missing = acquireTools(names);
  if (missing.length > 0)
    skip(`the tests that need ${missing.join(", ")}`, installCommand(missing));
  return missing.length === 0;
}

const vitestArguments = (project) => [
  "node_modules/vitest/vitest.mjs",
  "run",
  `--project=${project}`,
  "--reporter=default",
  "--reporter=json",
  `--outputFile.json=${REPORT}`,
];
const vitestCounts = (report) => ({ passed: report.numPassedTests, failed: report.numFailedTests });

/** Each test file skips itself when its own tools are missing. */
function vitest(project, tools = []) {
  hasTools(tools);
  const [script, ...args] = vitestArguments(project);
  runTests(project, () => node(script, args), vitestCounts);
}

/** Each file runs one upstream program, in a network namespace of its own. */
function upstream() {
  if (!process.env.INGRESS_DOCTOR_UPSTREAM)
    fail("The upstream tier needs INGRESS_DOCTOR_UPSTREAM. See docs/upstream.md.");
  hasTools(ALL_TOOLS);
  for (const name of readdirSync(fromRoot("tests/upstream"))) {
    if (!name.endsWith(".test.ts")) continue;
    const command = [process.execPath, ...vitestArguments("upstream"), `tests/upstream/${name}`];
    runTests(name, () => succeeds("scripts/isolate.sh", command, { stdout: 1 }), vitestCounts);
  }
}

function playwright() {
  hasTools(CLUSTER_TOOLS);
  const browser = acquireChromium();
  if (!browser)
    return skip(
      "the browser tests, which need Chromium",
      "npx playwright install --with-deps chromium",
    );
  const env = { CHROMIUM_PATH: browser, PLAYWRIGHT_JSON_OUTPUT_NAME: REPORT };
  runTests(
    "e2e",
    () => node("node_modules/@playwright/test/cli.js", ["test", "--reporter=list,json"], env),
    ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky }),
  );
}

const USUAL_TIERS = {
  lint: () => record("lint", node("node_modules/eslint/bin/eslint.js", ["--max-warnings=0"])),
  types: () => record("types", node("node_modules/typescript/bin/tsc", [])),
  unit: () => vitest("unit"),
  cli: () => vitest("cli"),
  cluster: () => vitest("cluster", ALL_TOOLS),
  differential: () => vitest("differential", [...CLUSTER_TOOLS, "traefik", "nginx"]),
  install: () => vitest("install", ["kubectl"]),
  e2e: playwright,
};
const TIERS = { ...USUAL_TIERS, upstream };

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(USUAL_TIERS);
if (!chosen.every((name) => Object.hasOwn(TIERS, name)))
  fail(`usage: npm test [-- TIER…], where a tier is one of: ${Object.keys(TIERS).join(", ")}`);

record("build", node("scripts/build.js", ["--if-needed"]));
for (const name of chosen) {
  console.log(`\n== ${name}`);
  TIERS[name]();
}

console.log();
for (const message of skips) {
  console.log(message);
  if (process.env.CI === "true") record("a skip, which CI does not allow", false);
}
if (failures.length > 0) console.log(`Failed: ${failures.join("; ")}`);
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 ? 1 : 0;
