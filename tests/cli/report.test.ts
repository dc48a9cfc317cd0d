import { expect, it } from "vitest";
import { runCli } from "@/tests/support/cli";
import { tempDir } from "@/tests/support/process";

const EXAMPLES = ["-f", "examples", "--complete"];

it("prints only the link", async () => {
  expect((await runCli(["report", ...EXAMPLES])).stdout).toMatch(
    /^http:\/\/127\.0\.0\.1:3000\/report#v1\.\S+\n$/,
  );
  expect(
    (await runCli(["report", ...EXAMPLES, "--base-url", "https://doctor.example/"])).stdout,
  ).toMatch(/^https:\/\/doctor\.example\/report#v1/);
});

it("writes JSON that -f reopens with no flag, to check, trace and preview", async () => {
  const [{ id, fixes }] = JSON.parse(
    (await runCli(["check", ...EXAMPLES, "-o", "json"])).stdout,
  ).findings;
  const input = (await runCli(["report", ...EXAMPLES, "--finding", id, "-o", "json"])).stdout;
  const reopened = async (...args: string[]) =>
    JSON.parse((await runCli([...args, "-f", "-", "-o", "json"], { input })).stdout);

  expect((await reopened("check")).findings).toMatchObject([{ id }]);
  expect(
    await reopened("trace", "http://pay.example.com/", "http://shop.example.com/cart"),
  ).toMatchObject([{ outcome: "unavailable" }, { outcome: "unknown" }]);
  expect((await reopened("fix", fixes[0].id, "--dry-run")).resolves).toEqual([id]);
  expect(await runCli(["fix", fixes[0].id, "--write", "-f", "-"], { input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("only be previewed"),
  });
});

it("stores a large report, and revokes it by its link", async () => {
  const env = { INGRESS_DOCTOR_STATE_DIR: tempDir() };
  const { stdout, stderr } = await runCli(["report", "--demo"], { env });
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/#id\.\w+\n$/),
    expect.stringContaining("--revoke"),
  ]);
  const revoke = async () => (await runCli(["report", "--revoke", stdout.trim()], { env })).code;
  expect([await revoke(), await revoke()]).toEqual([0, 2]);
});
