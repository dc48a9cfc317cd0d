import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { helmChartConfig, rke2Cluster } from "@/lib/sources/sample/controllers";
import { runCli } from "@/tests/support/cli";
import { CLUSTER_FILE, RIGHT_PORT, WRONG_PORT } from "@/tests/support/examples";
import { tempDir } from "@/tests/support/process";

function saved(content: string | Buffer) {
  const file = path.join(tempDir(), "ingress.yaml");
  writeFileSync(file, content);
  return file;
}

const fixAll = (file: string, ...flags: string[]) =>
  runCli(["fix", "--all-safe", "-f", CLUSTER_FILE, "-f", file, "--complete", ...flags]);

describe("--write", () => {
  it.each<[string, (text: string) => Buffer]>([
    ["UTF-8", (text) => Buffer.from(text)],
    ["a byte-order mark and CRLF", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
    ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ])("changes only the value in %s", async (_name, encode) => {
    const file = saved(encode(WRONG_PORT));
    expect(await fixAll(file, "--write")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`Wrote ${file}`),
    });
    expect(readFileSync(file)).toEqual(encode(RIGHT_PORT));
    expect(readdirSync(path.dirname(file))).toEqual(["ingress.yaml"]);
  });

  it("keeps the credentials in Helm values that its preview masks", async () => {
    const config = helmChartConfig("controller:\n  maxmindLicenseKey: hunter2\n");
    const file = saved(
      JSON.stringify(
        { apiVersion: "v1", kind: "List", items: [...rke2Cluster(), config] },
        null,
        2,
      ),
    );
    const source = ["-f", file, "--complete", "-o", "json"];
    const [fix] = JSON.parse((await runCli(["check", ...source])).stdout).findings[0].fixes;
    expect((await runCli(["fix", fix.id, "--write", ...source])).stdout).not.toContain("hunter2");
    expect(readFileSync(file, "utf8")).toMatch(/maxmindLicenseKey: hunter2.*publishService/);
  });

  it("keeps a symbolic link and the file's mode", async () => {
    const file = saved(WRONG_PORT);
    chmodSync(file, 0o640);
    symlinkSync(file, `${file}.link`);
    await fixAll(`${file}.link`, "--write");
    expect([
      readFileSync(file, "utf8"),
      statSync(file).mode & 0o777,
      lstatSync(`${file}.link`).isSymbolicLink(),
    ]).toEqual([RIGHT_PORT, 0o640, true]);
  });

  it.each<[string, Buffer, string[], number, RegExp]>([
    ["with --dry-run", Buffer.from(WRONG_PORT), ["--write", "--dry-run"], 0, /\+ +number: 80 #/],
    ["that needs no fix", Buffer.from(RIGHT_PORT), ["--write"], 0, /No finding has a safe fix/],
    ["without --write", Buffer.from(WRONG_PORT), ["--yes"], 2, /Add --write/],
    [
      "that is not UTF-8",
      Buffer.from(`# café\n${WRONG_PORT}`, "latin1"),
      ["--write"],
      1,
      /not valid UTF-8/,
    ],
    [
      "whose value an alias shares",
      Buffer.from(`${WRONG_PORT.replace("9090", "&port 9090")}other: *port\n`),
      ["--write"],
      1,
      /anchor/,
    ],
  ])("leaves a file alone %s", async (_name, bytes, flags, status, message) => {
    const file = saved(bytes);
    const { code, stdout, stderr } = await fixAll(file, ...flags);
    expect(stdout + stderr).toMatch(message);
    expect([code, readFileSync(file)]).toEqual([status, bytes]);
  });
});

it.each([
  ["--dry-run", {}],
  ["--write", { written: [] }],
])("--all-safe %s prints a whole preview when there is nothing to do", async (flag, extra) => {
  const { code, stdout } = await fixAll(saved(RIGHT_PORT), flag, "-o", "json");
  const lists = { changes: [], routeChanges: [], resolves: [], introduces: [] };
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ digest: expect.any(String), ...lists, ...extra });
});

it("previews a fix of the sample, and applies it only with --yes", async () => {
  const { findings } = JSON.parse((await runCli(["check", "--demo", "-o", "json"])).stdout);
  const finding = findings.find(({ fixes }: { fixes: { safe: boolean }[] }) => fixes[0]?.safe);
  const fix = (...flags: string[]) =>
    runCli(["fix", finding.fixes[0].id, "--demo", "-o", "json", ...flags]);

  expect(JSON.parse((await fix("--dry-run")).stdout)).toMatchObject({
    digest: expect.any(String),
    resolves: expect.arrayContaining([finding.id]),
    introduces: [],
  });
  expect(await fix()).toMatchObject({ code: 1, stderr: expect.stringContaining("--yes") });
  const applied = await fix("--yes");
  expect([applied.code, JSON.parse(applied.stdout).state]).toEqual([0, "verified"]);
});
