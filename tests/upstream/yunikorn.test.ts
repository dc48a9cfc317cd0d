import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runCli } from "@/tests/support/cli";
import { eventually, type Running } from "@/tests/support/process";
import { expectRecorded } from "@/tests/support/recordings";
import { QUEUES, queueConfigMap, YUNIKORN } from "@/tests/support/yunikorn";
import { hasUpstream, startUpstream } from "./support/programs";

/** Its port is fixed, and this network namespace is ours alone. */
const SCHEDULER = "http://127.0.0.1:9080";

async function replyTo(body: string) {
  const headers = { "content-type": "application/json" };
  const reply = await fetch(`${SCHEDULER}/ws/v1/validate-conf`, { method: "POST", headers, body });
  return { status: reply.status, body: await reply.json() };
}

describe.skipIf(!hasUpstream(YUNIKORN))("YuniKorn's validation endpoint", () => {
  let scheduler: Running;
  beforeAll(async () => {
    scheduler = startUpstream(YUNIKORN, []);
    await eventually(() => replyTo(QUEUES.valid));
  });
  afterAll(() => scheduler?.stop());

  test("gives the recorded replies", async () => {
    const replies = {};
    for (const [name, queues] of Object.entries(QUEUES)) replies[name] = await replyTo(queues);
    await expectRecorded(YUNIKORN, "replies", replies, 2);
  });

  test.each(Object.entries(QUEUES))(
    "is quoted by check on queues that are %s",
    async (_, queues) => {
      const { allowed, reason } = (await replyTo(queues)).body;
      const { code, stdout } = await runCli(
        ["check", "-f", "-", "--yunikorn-url", SCHEDULER, "-o", "json"],
        { input: JSON.stringify(queueConfigMap("yunikorn-configs", { "queues.yaml": queues })) },
      );
      const summaries = JSON.parse(stdout).findings.map(({ summary }) => summary);
      expect(summaries).toEqual(allowed ? [] : [expect.stringContaining(reason.split("\n")[0])]);
      expect(code).toBe(allowed ? 0 : 1);
    },
  );
});
