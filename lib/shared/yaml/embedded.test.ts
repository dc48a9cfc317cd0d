import { diffChars } from "diff";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readEmbedded, withValuesSet } from "./embedded";

const off = (text, ...paths) =>
  withValuesSet(
    text,
    paths.map((path) => ({ path: path.split("."), value: false })),
  );

it.each([
  ["", "a:\n  b: false\n"],
  ["# none yet", "# none yet\na:\n  b: false\n"],
  ["---\n", "---\na:\n  b: false\n"],
  ["{}\n", "a:\n  b: false\n"],
  ["tag: 12e4567\nn: 012345678901", "tag: 12e4567\nn: 012345678901\na:\n  b: false"],
  ["a:\n    b: 'true'  # why\n", "a:\n    b: false  # why\n"],
  ["a:\n  b: no\n", "a:\n  b: no\n"],
  ["a: {} # none\nz: 1\n", "a: # none\n  b: false\nz: 1\n"],
  ["a: {c: 1.10}\n", "a: {c: 1.10, b: false}\n"],
  ['{"a": {"c": 1234567890123456789}}', '{"a": {"c": 1234567890123456789, "b":false}}'],
  ["a:\n  b: true\n  b: true\n", "a:\n  b: true\n  b: false\n"],
  ["t: &t true\na:\n  b: *t\n", "t: &t true\na:\n  b: false\n"],
  // A line after these blocks would change how their text ends.
  ["a:\n  c: |\n    text", "a:\n  b: false\n  c: |\n    text"],
  ["a:\n  z: 1\n  c: |+\n    text\n\n", "a:\n  z: 1\n  b: false\n  c: |+\n    text\n\n"],
])("sets a.b in %j", (text, edited) => {
  expect(off(text, "a.b")).toBe(edited);
});

it.each([
  "a: [",
  "- a\n",
  "a: text\n",
  "a: {b: true}\n---\nc: 1\n",
  "a: &a {b: true}\nc: *a\n",
  "a:\n  b: &b true\nc: *b\n",
  "c: &c {d: 1234567890123456789}\na: *c\n",
  "c: &c {a: {d: 1234567890123456789}}\n<<: *c\n",
])("refuses %j", (text) => {
  expect(off(text, "a.b")).toBeUndefined();
});

it("reads values through aliases and merge keys, as Helm does", () => {
  expect(readEmbedded("c: &c {b: off}\na:\n  <<: *c\nt: 12e4567")).toMatchObject({
    a: { b: false },
    t: "12e4567",
  });
});

it("only ever adds to the text around the keys that it sets", () => {
  const scalar = fc.constantFrom(
    ...["12e4567", "012345678901", "1234567890123456789", "1.10", "0x1F", "1_000", "1:30", "~"],
    ...["2024-01-17", "yes", "'it''s'", '"caf\\u00e9"', "é 🙂", "!!str 1", "[ 1,2 ]", "{ k: 1e3 }"],
    ...["|\n> one\n>\n>   two", "|+\n> kept\n", ">-\n> folded\n> text", "plain\n> continued"],
  );
  const mapOf = (value) =>
    fc.uniqueArray(
      fc.record({
        key: fc.constantFrom("a", "b", "c", "d"),
        value,
        above: fc.constantFrom("", "", "\n", "# note\n"),
      }),
      { selector: ({ key }) => key, maxLength: 4 },
    );
  const leaves = mapOf(scalar).map((map) => map.map((e) => ({ ...e, key: `k${e.key}` })));
  const written = (map, step, indent = "") =>
    map
      .map(({ key, value, above }) =>
        typeof value === "string"
          ? `${above}${indent}${key}: ${value.replaceAll("\n>", `\n${indent}${step}`)}\n`
          : `${above}${indent}${key}:  # a map\n${written(value, step, indent + step)}`,
      )
      .join("");
  const withLeaves = (maps) =>
    fc
      .tuple(leaves, maps, fc.boolean())
      .map(([x, y, first]) => (first ? [...x, ...y] : [...y, ...x]));
  const texts = fc
    .tuple(
      withLeaves(mapOf(withLeaves(mapOf(leaves)))),
      fc.constantFrom("  ", "    "),
      fc.constantFrom("\n", "\r\n"),
      fc.boolean(),
    )
    .map(([map, step, ending, trimmed]) => {
      const text = written(map, step);
      return (trimmed ? text.trimEnd() : text).replaceAll("\n", ending);
    });
  fc.assert(
    fc.property(texts, (text) => {
      const edited = off(text, "a.b.enabled", "a.c.enabled");
      expect(diffChars(text, edited).filter(({ removed }) => removed)).toEqual([]);
      const expected = structuredClone(readEmbedded(text));
      for (const key of "bc") ((expected.a ??= {})[key] ??= {}).enabled = false;
      expect(readEmbedded(edited)).toEqual(expected);
    }),
    { numRuns: 400 },
  );
});
