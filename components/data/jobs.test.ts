import { expect, test } from "vitest";
import { PROGRESS_TYPE } from "@/lib/shared/progress";
import { afterProgress } from "./jobs";

/** A byte at a time, as a network may deliver it. */
function replyOf(text: string): Response {
  const bytes = [...new TextEncoder().encode(text)].map((byte) => Uint8Array.of(byte));
  return new Response(ReadableStream.from(bytes), { headers: { "content-type": PROGRESS_TYPE } });
}

const PROGRESS = '{"progress":{"step":"Comparing hosts","percent":3}}\n';

test("the reply after the progress keeps its own status and body", async () => {
  const reply = await afterProgress(replyOf(`${PROGRESS}${PROGRESS}{"status":413}\n{"a":\n"é"}`));
  expect([reply.status, await reply.json()]).toEqual([413, { a: "é" }]);
});

test("a reply that is cut short is no success", async () => {
  await expect(afterProgress(replyOf(PROGRESS))).rejects.toThrow("ended before");
});
