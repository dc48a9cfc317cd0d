import fc from "fast-check";
import { expect, it } from "vitest";
import { withSharedParts } from "./shared-parts";

// Few keys and values, so that equal and nearly equal parts are common.
const { part } = fc.letrec((tie) => ({
  part: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom("", "a", "0", 0, 1, 1.5, -1, true, false, null, undefined),
    fc.array(tie("part"), { maxLength: 12 }),
    fc
      .array(fc.tuple(fc.constantFrom("a", "b", "0", "__proto__"), tie("part")), { maxLength: 3 })
      .map(Object.fromEntries),
  ),
}));
const values = fc.array(fc.array(part), { minLength: 2 });

const partsIn = (value) =>
  typeof value === "object" && value !== null
    ? [value, ...Object.values(value).flatMap(partsIn)]
    : [];

it("gives equal copies, with their keys in order, and changes no earlier one", () => {
  fc.assert(
    fc.property(values, (originals) => {
      const written = JSON.stringify(originals);
      const copies = originals.map((value) => withSharedParts(value));
      expect(copies).toStrictEqual(originals);
      expect([JSON.stringify(copies), JSON.stringify(originals)]).toEqual([written, written]);
    }),
  );
});

it("puts no part in one copy twice, so a patch of its clone changes one place", () => {
  fc.assert(
    fc.property(values, (originals) => {
      for (const value of originals) {
        const parts = partsIn(withSharedParts([value, value]));
        expect(new Set(parts).size).toBe(parts.length);
      }
    }),
  );
});

it("shares what two values have in common, also where each repeats it", () => {
  const pod = (name) => {
    const probe = () => ({ httpGet: { path: "/status", port: "http" } });
    return withSharedParts({ name, readinessProbe: probe(), livenessProbe: probe() });
  };
  const [one, other] = [pod("one"), pod("other")];
  expect(other.readinessProbe).toBe(one.readinessProbe);
  expect(other.livenessProbe).toBe(one.livenessProbe);
});
