import fc from "fast-check";
import { expect, test } from "vitest";
import { diffHunks, sideBySide } from "./diff-rows";

const lines = fc.array(fc.constantFrom("a: 1", "b: 2", "- c", "+d", "\\e", " f"), {
  maxLength: 12,
});
const text = (items: string[]) => items.map((line) => `${line}\n`).join("");

test("the two sides of a full diff are the two texts", () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      fc.pre(text(before) !== text(after));
      const rows = diffHunks(text(before), text(after), true).flatMap((hunk) =>
        sideBySide(hunk.lines),
      );
      expect(rows.flatMap(([left]) => left?.text ?? [])).toEqual(before);
      expect(rows.flatMap(([, right]) => right?.text ?? [])).toEqual(after);
    }),
  );
});

test("a compact diff leaves distant lines out, and a changed line faces its replacement", () => {
  const before = Array.from({ length: 20 }, (_, index) => `line ${index}`);
  const [hunk] = diffHunks(text(before), text(before.with(10, "new")), false);
  const rows = sideBySide(hunk!.lines);
  expect(rows).toHaveLength(7);
  expect(rows[3]).toEqual([
    { sign: "-", text: "line 10" },
    { sign: "+", text: "new" },
  ]);
});

test("a hunk names the fields around it", () => {
  const yaml = (port: number) =>
    `spec:\n  paths:\n    - path: /a\n      x: 1\n    - path: /b\n      a: 1\n      b: 2\n      c: 3\n      port: ${port}\n`;
  expect(diffHunks(yaml(1), yaml(2), false)[0]?.within).toEqual(["spec", "paths", "path: /b"]);
});
