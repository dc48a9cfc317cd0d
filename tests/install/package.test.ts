import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { childEnvironment } from "../../scripts/project.js";
import { isolatedEnvironment } from "@/tests/support/cli";
import { validatedInJobProcess } from "@/tests/support/dashboard";
import { freePort, run, start, tempDir } from "@/tests/support/process";
import { hasTools, ROOT, toolPath } from "@/tests/support/tools";

const BUILD_TIMEOUT_MS = 900_000;

/** As in a user's shell: nothing is inherited from the `npm test` that runs this. */
const OUTER_NPM = /^(npm_(?!config_(registry|cache|userconfig))|NODE_ENV$|VITEST)/;
const env = Object.fromEntries(
  Object.entries(childEnvironment()).map(([name, value]) => [
    name,
    OUTER_NPM.test(name) ? undefined : value,
  ]),
);

async function must(command: string, args: string[], cwd: string) {
  const { code, stdout, stderr } = await run(command, args, { cwd, env });
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stderr}`);
  return stdout.trim();
}

async function tarball() {
  const folder = tempDir();
  await must("npm", ["pack", "--pack-destination", folder], ROOT);
  return path.join(folder, readdirSync(folder)[0]!);
}

/** A repository of the work tree as it is now, so that uncommitted changes are tested too. */
async function gitUrl() {
  const folder = tempDir();
  const files = await must(
    "git",
    ["ls-files", "-z", "--cached", "--others", "--exclude-standard"],
    ROOT,
  );
  for (const file of files.split("\0")) {
    if (file && existsSync(path.join(ROOT, file)))
      cpSync(path.join(ROOT, file), path.join(folder, file));
  }
  const author = [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "commit.gpgsign=false",
  ];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    [...author, "commit", "-qm", "Test"],
  ])
    await must("git", args, folder);
  return `git+${pathToFileURL(folder)}`;
}

describe.each([
  ["a tarball", tarball],
  ["a git URL", gitUrl],
])("installed from %s", (_, prepare) => {
  let bin: string;
  const elsewhere = () => ({
    cwd: tempDir(),
    env: { ...env, ...isolatedEnvironment(), PATH: [bin, process.env.PATH].join(path.delimiter) },
  });

  beforeAll(async () => {
    const prefix = tempDir();
    await must(
      "npm",
      ["install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", await prepare()],
      prefix,
    );
    bin = path.join(prefix, "bin");
  }, BUILD_TIMEOUT_MS);

  test("it checks", async () => {
    const { code, stdout, stderr } = await run(
      "ingress-doctor",
      ["check", "--demo", "-o", "json"],
      elsewhere(),
    );
    expect(code, stderr).toBe(1);
    expect(JSON.parse(stdout).findings.length).toBeGreaterThan(0);
  });

  test("it carries the licences of what it bundles", () => {
    const file = "../lib/node_modules/ingress-doctor/dist/licenses/THIRD-PARTY-NOTICES.txt";
    const notices = readFileSync(path.join(bin, file), "utf8");
    // One each of the CLI, the pages, the server beside them, and the styles.
    for (const name of ["commander", "@codemirror/view", "next", "@fontsource-variable/inter"])
      expect(notices).toMatch(new RegExp(`^=== ${name} \\d.*\\n\\n--- .*\\n\\n.`, "m"));
    expect(notices).not.toContain("=== vitest ");
  });

  test("it serves the dashboard, with every script and style of its own, and runs a job", async () => {
    const port = await freePort();
    const server = start("ingress-doctor", ["--port", String(port), "--no-open"], elsewhere());
    onTestFinished(async () => void (await server.stop()));
    await server.waitFor(/Open http/);
    const origin = `http://127.0.0.1:${port}`;

    const page = await (await fetch(origin)).text();
    const assets = [...page.matchAll(/<(?:script|link)\b[^>]*\b(?:src|href)="([^"]+)"/g)].map(
      ([, url]) => new URL(url!, origin),
    );
    expect(assets.length).toBeGreaterThan(2);
    for (const asset of assets) {
      expect(asset.origin).toBe(origin);
      expect((await fetch(asset)).status, asset.href).toBe(200);
    }
    const { total } = await (await fetch(`${origin}/api/clusters/sample/findings`)).json();
    expect(total).toBeGreaterThan(0);
    expect(await validatedInJobProcess(origin)).toMatchObject({ objects: 1 });
  });

  test("it writes an HTML report, which needs the bundled viewer", async () => {
    const { code, stdout, stderr } = await run(
      "ingress-doctor",
      ["report", "--demo", "-o", "html"],
      elsewhere(),
    );
    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(/^<!doctype html>/i);
  });

  test.skipIf(!hasTools("kubectl"))("it runs as a kubectl plugin", async () => {
    const { code, stdout, stderr } = await run(
      toolPath("kubectl"),
      ["ingress-doctor", "routes", "--demo", "-o", "json"],
      elsewhere(),
    );
    expect(code, stderr).toBe(0);
    expect(stdout).toContain('"host"');
  });
});
