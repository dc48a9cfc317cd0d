import type { ServerResponse } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { queueConfigMap, QUEUES, REFUSAL, startScheduler } from "@/tests/support/yunikorn";
import { validateAllQueues, schedulerUrl } from "./yunikorn";

const defaults = (data: Record<string, string>) => queueConfigMap("yunikorn-defaults", data);
const configs = (data: Record<string, string>, packed?: Record<string, string>) =>
  queueConfigMap("yunikorn-configs", data, packed);

async function verdicts(url: string | undefined, ...configMaps: ReturnType<typeof configs>[]) {
  const updates = await validateAllQueues(
    new BaseSnapshot(configMaps.map(ingestTrusted), { now: 0 }),
    url,
  );
  return updates.map(({ ref, object }) => ({ on: ref.name, ...object?.notes?.queueVerdict }));
}

async function scheduler(respond?: (body: string, response: ServerResponse) => void) {
  const started = await startScheduler(respond);
  onTestFinished(started.close);
  return started;
}

it.each([
  [
    "configs over defaults",
    [defaults({ "queues.yaml": "a" }), configs({ "queues.yaml": "b" })],
    "b",
    "yunikorn-configs",
  ],
  [
    "defaults where configs has no queues",
    [defaults({ "queues.yaml": "a" }), configs({})],
    "a",
    "yunikorn-defaults",
  ],
  [
    "the policy group's key",
    [defaults({ "service.policyGroup": "x" }), configs({ "queues.yaml": "a", "x.yaml": "b" })],
    "b",
    "yunikorn-configs",
  ],
  [
    "gzipped over plain",
    [configs({ "queues.yaml": "a" }, { "queues.yaml.gz": gzipSync("b").toString("base64") })],
    "b",
    "yunikorn-configs",
  ],
])("posts the raw queue text: %s", async (_name, configMaps, body, on) => {
  const { url, bodies } = await scheduler();
  expect(await verdicts(url, ...configMaps)).toEqual([{ on, state: "allowed" }]);
  expect(bodies).toEqual([body]);
});

it("passes on the reason, and takes host:port", async () => {
  const address = schedulerUrl((await scheduler()).url.replace("http://", ""));
  expect(await verdicts(address, configs({ "queues.yaml": QUEUES.duplicate }))).toMatchObject([
    { state: "refused", reason: REFUSAL },
  ]);
});

it.each<[string, (body: string, response: ServerResponse) => void]>([
  ["status 500", (_, response) => response.writeHead(500).end('{"allowed":false}')],
  ["could not be read", (_, response) => response.end("<html>")],
  ["could not be read", (_, response) => response.end("{}")],
  ["could not be reached", (_, response) => response.destroy()],
  ["did not answer", () => undefined],
])("leaves the queues unchecked: %s", async (cause, respond) => {
  const { url } = await scheduler(respond);
  expect(await verdicts(url, configs({ "queues.yaml": "a" }))).toMatchObject([
    { state: "unchecked", reason: expect.stringContaining(cause) },
  ]);
});

it("says so when there is no address", async () => {
  expect(await verdicts(undefined, configs({ "queues.yaml": "a" }))).toMatchObject([
    { state: "unchecked", reason: expect.stringContaining("--yunikorn-url") },
  ]);
});
