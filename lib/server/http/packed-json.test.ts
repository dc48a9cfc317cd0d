import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packed } from "./packed-json";
import { json } from "./replies";

const bodyOf = (value: unknown) => text(json(value).body!);

test("a reply is the same JSON whether or not parts of it were packed", async () => {
  const value = fc.oneof(fc.jsonValue(), fc.array(fc.option(fc.jsonValue(), { nil: undefined })));
  await fc.assert(
    fc.asyncProperty(value, value, async (a, b) => {
      const around = (list: unknown) => ({ a, gone: undefined, preview: { list, a } });
      expect(await bodyOf(around(packed(b)))).toBe(JSON.stringify(around(b)));
      expect(await bodyOf(packed(around(b)))).toBe(JSON.stringify(around(b)));
    }),
  );
});

test("a long list is packed in pieces, none of which cuts a character", async () => {
  const value = { list: Array.from({ length: 5_000 }, (_, index) => "🩺".repeat(99) + index) };
  expect(packed(value).gzippedJson.length).toBeGreaterThan(2);
  expect(await bodyOf(packed(value))).toBe(JSON.stringify(value));
});

test("a long text is packed in pieces, and reads back whole where one cuts a character", async () => {
  const value = { manifests: `"\n\\${"🩺".repeat(400_000)}` };
  expect(packed(value).gzippedJson.length).toBeGreaterThan(2);
  expect(JSON.parse(await bodyOf(packed(value))).manifests === value.manifests).toBe(true);
});
