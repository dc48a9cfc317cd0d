import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutFieldSets } from "./managed-fields";

const entry = (fieldsV1) => ({ manager: "helm", fieldsType: "FieldsV1", fieldsV1, time: "é" });
const awkward = fc.string({ unit: fc.constantFrom(...'{}"\\a', JSON.stringify(entry({ a: {} }))) });
const fieldSets = fc.dictionary(awkward, fc.dictionary(awkward, fc.constant({})));

test("it empties the field sets and changes nothing else, whatever the strings hold", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(awkward, fieldSets)), (items) => {
      const list = (shown) =>
        JSON.stringify(items.map(([note, fields]) => ({ note, entry: entry(shown(fields)) })));
      expect(String(withoutFieldSets(Buffer.from(list((fields) => fields))))).toBe(
        list(() => ({})),
      );
    }),
  );
});

test("a reply that ends inside a field set stays invalid", () => {
  const cut = JSON.stringify(entry({ "f:spec": {} })).slice(0, 60);
  expect(() => JSON.parse(String(withoutFieldSets(Buffer.from(cut))))).toThrow();
});
