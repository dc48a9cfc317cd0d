import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import Ajv from "ajv";
import { describe, expect, it } from "vitest";
import { app, ingress } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { runCli, startCli } from "@/tests/support/cli";
import {
  CLUSTER,
  CLUSTER_FILE,
  WRONG_PORT,
  WRONG_PORT_FILE,
  WRONG_PORT_LINE,
} from "@/tests/support/examples";
import { tempDir } from "@/tests/support/process";
import { queueConfigMap, QUEUES, REFUSAL, startScheduler } from "@/tests/support/yunikorn";

const EXAMPLES = ["-f", "examples", "--complete"];
const json = async (args: string[], input?: string) =>
  JSON.parse((await runCli([...args, "-o", "json"], { input })).stdout);

describe("check", () => {
  it("prints file:line and a fix, with no colour in a pipe", async () => {
    const { code, stdout } = await runCli(["check", ...EXAMPLES], { env: { NO_COLOR: undefined } });
    expect(code).toBe(1);
    const [headline] = stdout.split("\n");
    expect(headline).toContain(`${WRONG_PORT_FILE}:${WRONG_PORT_LINE}: error: `);
    expect(headline!.match(/Ingress shop\/checkout/g)).toHaveLength(1);
    expect(stdout).toMatch(/ingress-doctor fix \S+ --dry-run -f examples --complete/);
    expect(stdout).not.toContain("\x1b");
  });

  it.each([
    [0, "-f", CLUSTER_FILE, "--complete", "--fail-on", "warning"],
    [0, ...EXAMPLES, "--fail-on", "never"],
    [1, ...EXAMPLES, "--fail-on", "info"],
    [0, ...EXAMPLES, "-n", "other"],
    [0, ...EXAMPLES, "--ignore", "backend-port-missing", "--show-silenced"],
    [1, "--demo"],
  ])("exits with %i for %s %s %s %s %s", async (code, ...args) => {
    expect((await runCli(["check", ...args])).code).toBe(code);
  });

  it("warns of an --ignore that can match nothing, with the nearest check", async () => {
    const ignoring = (...ids: string[]) =>
      runCli(["check", ...EXAMPLES, "-o", "json", ...ids.flatMap((id) => ["--ignore", id])]);
    const known = await ignoring("class-conflict", "0123456789ab");
    expect(known.stderr).toBe("");
    expect(await ignoring("backend-port-mising", "nosuch")).toMatchObject({
      code: known.code,
      stdout: known.stdout,
      stderr: expect.stringMatching(
        /^warning: --ignore backend-port-mising .* backend-port-missing\.\nwarning: --ignore nosuch /,
      ),
    });
  });

  it("names what partial files lack, rather than calling it missing", async () => {
    const { code, stdout } = await runCli(["check", "-f", WRONG_PORT_FILE]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/--complete.*--on-cluster.*\n.*Service shop\/cart/);
  });

  it("finds the same in standard input, UTF-16 and a folder with other files", async () => {
    const text = `${CLUSTER}---\n${WRONG_PORT}`;
    const folder = tempDir();
    mkdirSync(path.join(folder, "deep"));
    writeFileSync(path.join(folder, "values.yaml"), "replicas: 1\n");
    writeFileSync(
      path.join(folder, "deep/all.YML"),
      `\uFEFF${text.replaceAll("\n", "\r\n")}`,
      "utf16le",
    );
    const ids = async (from: string, input?: string) =>
      (await json(["check", "-f", from, "--complete"], input)).findings.map(
        ({ id }: { id: string }) => id,
      );
    const expected = await ids("examples");
    expect(expected).not.toEqual([]);
    expect([await ids("-", `\uFEFF${text}`), await ids(folder)]).toEqual([expected, expected]);
  });

  it("lists once what it passes over, and skips a broken manifest only when told to", async () => {
    const cwd = tempDir();
    mkdirSync(path.join(cwd, "chart"));
    writeFileSync(path.join(cwd, "chart/Chart.yaml"), "name: web\n");
    writeFileSync(path.join(cwd, "app.yaml"), `${CLUSTER}---\n${WRONG_PORT}`);
    writeFileSync(path.join(cwd, "broken.yaml"), "apiVersion: v1\nkind: [");
    const check = (...args: string[]) => runCli(["check", "-f", ...args], { cwd });
    const command = "helm template ./chart | ingress-doctor check -f -";

    expect(await check(".")).toMatchObject({ code: 2, stderr: expect.stringContaining("broken") });
    expect(await check("chart")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(command),
    });
    const { code, stdout, stderr } = await check(".", "--exclude", "broken.*");
    expect([code, `${stdout}${stderr}`.split(command).length - 1]).toEqual([1, 1]);
    expect(stdout).toContain("-f . --exclude 'broken.*'");
    const listed = await check(".", "--exclude", "broken.*", "-o", "json");
    expect(JSON.parse(listed.stdout).passedOver).toMatchObject([{ type: "chart", command }]);
  });

  it("keeps a manifest's control characters from the terminal", async () => {
    const input = `${CLUSTER}---\n${WRONG_PORT.replace("name: cart", 'name: "a\\e[2J\\x9b\\nb"')}`;
    for (const output of ["text", "json"]) {
      const { stdout } = await runCli(["check", "-f", "-", "--complete", "-o", output], { input });
      expect(stdout).toContain("a\\u001b[2J\\u009b");
      expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
    }
  });

  it("asks the scheduler that SCHEDULER_SERVICE_ADDRESS names", async () => {
    const scheduler = await startScheduler();
    const input = JSON.stringify(
      queueConfigMap("yunikorn-configs", { "queues.yaml": QUEUES.duplicate }),
    );
    const result = await runCli(["check", "-f", "-"], {
      input,
      env: { SCHEDULER_SERVICE_ADDRESS: scheduler.url },
    });
    await scheduler.close();
    expect(result).toMatchObject({ code: 1, stdout: expect.stringContaining(REFUSAL) });
  });

  it.each([[EXAMPLES], [["--demo"]], [["-f", WRONG_PORT_FILE]]])(
    "writes SARIF that its schema accepts: %s",
    async (args) => {
      const require = createRequire(import.meta.url);
      const schema = JSON.parse(
        readFileSync(
          require.resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"),
          "utf8",
        ),
      );
      const ajv = new Ajv({ schemaId: "auto", format: "full" }).addMetaSchema(
        require("ajv/lib/refs/json-schema-draft-04.json"),
      );
      const sarif = JSON.parse((await runCli(["check", ...args, "-o", "sarif"])).stdout);
      ajv.validate(schema, sarif);
      expect(ajv.errors).toBeNull();
      if (args === EXAMPLES)
        expect(sarif.runs[0].results[0].locations[0].physicalLocation).toEqual({
          artifactLocation: { uri: WRONG_PORT_FILE },
          region: { startLine: WRONG_PORT_LINE },
        });
    },
  );
});

describe("large output", () => {
  const many = Array.from({ length: 600 }, (_, n) =>
    WRONG_PORT.replace("checkout", `c${n}`).replace("pay.", `p${n}.`),
  );
  const input = [CLUSTER, ...many].join("---\n");
  const args = ["check", "-f", "-", "--complete"];

  it("arrives whole through a pipe", async () => {
    expect((await json(args, input)).counts.error).toBe(600);
  });

  it("ends quietly when its reader leaves", async () => {
    const running = startCli(args, { input });
    running.child.stdout?.destroy();
    expect(await running.exited).toMatchObject({ code: 1, stderr: "" });
  });
});

it("traces URLs in order, and exits 0 whatever the outcome", async () => {
  const urls = ["http://shop.example.com/cart/items?page=2", "http://shop.example.com/other"];
  expect(await json(["trace", ...urls, "-H", "X-A: b", ...EXAMPLES])).toMatchObject([
    { url: urls[0], outcome: "proxy", service: "shop/cart", upstream: "/items?page=2" },
    { url: urls[1], outcome: "not-found", status: 404 },
  ]);
  expect(await runCli(["trace", urls[1]!, ...EXAMPLES])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("404"),
  });
});

it("traces a pasted curl command, quoted or not, and prints no credential", async () => {
  const url = "http://shop.example.com/cart/items";
  const words = ["curl", url, "-H", "Authorization:S3CRET"];
  for (const given of [[words.join(" ")], words, ["--", ...words, "-sS", "-u", "me:S3CRET"]]) {
    const { stdout } = await runCli(["trace", ...EXAMPLES, ...given]);
    expect(stdout.split("\n")[0]).toBe(`${url} → shop/cart /items`);
    expect(stdout).not.toContain("S3CRET");
  }
});

it("says which scheme a trace is of and why it breaks, and lists no rule of another path", async () => {
  const { stdout } = await runCli(["trace", "shop.example.test/cart", "--demo"]);
  expect(stdout).toMatch(
    /^http:\/\/shop.example.test\/cart → 503.*\n.*This is HTTP\. Over HTTPS: 503/,
  );
  expect(stdout).toMatch(/Cause\n.*port/);
  expect(stdout).toMatch(/Rules that lost\n.*It matches, but/);
  expect(stdout).not.toContain("/search");
});

it("shows the findings along a traced path, and tells a finding's id from a fix's", async () => {
  const { stdout } = await runCli(["trace", "http://pay.example.com/", ...EXAMPLES]);
  const [, fix, finding] = /Findings along this path\n.*no port.*\n +Fix +((\w+)-\S+)/.exec(
    stdout,
  )!;
  expect(await json(["trace", "http://pay.example.com/", ...EXAMPLES])).toMatchObject([
    { findings: [finding] },
  ]);
  expect(await runCli(["fix", finding!, "--dry-run", ...EXAMPLES])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`is a finding, not a fix. Its fixes: ${fix}`),
  });
});

it("lists routes, with the source's flags before or after the command", async () => {
  expect((await runCli([...EXAMPLES, "routes"])).stdout).toMatch(
    /shop\.example\.com +\/cart\(\/\|\$\)\(\.\*\) +regex +cart:80 +\/\$2/,
  );
  expect(await json(["routes", ...EXAMPLES, "-n", "other"])).toEqual([]);
});

it("compares with both of Traefik's providers", async () => {
  const [nginx, ingress] = await json(["compare", "-f", CLUSTER_FILE, "--complete"]);
  expect([nginx.provider, ingress.provider]).toEqual(["nginx", "ingress"]);
  expect(ingress.lostAnnotations).toMatchObject([
    { annotation: expect.stringContaining("rewrite-target") },
  ]);
  expect((await runCli(["compare", "--provider", "ingress", ...EXAMPLES])).stdout).toContain(
    "Annotations lost",
  );
});

it("names a login of the controller's ConfigMap that a move to Traefik loses", async () => {
  const input = JSON.stringify([
    ...nginxController({ config: { "global-auth-url": "http://sso.test/" } }),
    ...app("shop/admin"),
    ingress("shop/admin"),
  ]);
  const { stdout } = await runCli(["compare", "-f", "-"], { input });
  const lost = /error: Ingress shop\/admin\. It loses the external login \(global-auth-url/g;
  expect(stdout.match(lost), "once for each provider").toHaveLength(2);
});

it.each([
  [/no kubeconfig.*--demo/, ["check"]],
  [/Did you mean check/, ["chekc"]],
  [/Allowed choices/, ["check", "--demo", "-o", "xml"]],
  [/Cannot read absent.yaml: no such file/, ["check", "-f", "absent.yaml", "-o", "json"]],
  [/no Kubernetes object in <stdin>/, ["check", "-f", "-"]],
  [/package-lock.json:1: This is not a Kubernetes object/, ["check", "-f", "package-lock.json"]],
  [/Name them with -f/, ["check", "--on-cluster"]],
  [/Name them with -f/, ["check", "--complete"]],
  [/URL/, ["trace", "ftp://", "--demo"]],
  [/--all-safe/, ["fix", "--demo"]],
  [/no fix "0-x"/, ["fix", "0-x", "--demo"]],
  [/no finding "0"/, ["report", "--finding", "0", "--demo"]],
  [
    /PEM certificate/,
    ["webhook", "--demo", "--port", "0", "--tls-cert", "LICENSE", "--tls-key", "LICENSE"],
  ],
])("exits with 2 and says why: %s", async (message, args) => {
  const { code, stdout, stderr } = await runCli(args, { input: "" });
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});
