import { expect, it } from "vitest";
import { jsonLog } from "./log";

it.each([
  [undefined, "msg"],
  ["message", "message"],
])("writes a named level, an ISO time and the text", (messageKey, key) => {
  const lines: string[] = [];
  jsonLog({ write: (line) => lines.push(line) }, messageKey).error("Down.");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { level: "error", time: expect.stringMatching(/^\d{4}-.*Z$/), [key]: "Down." },
  ]);
});
