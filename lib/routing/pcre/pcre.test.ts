import fc from "fast-check";
import { expect, it } from "vitest";
import { matchPattern } from "./match";
import { compilePattern } from "./parse";
import { literalPrefix, sampleOf } from "./sample";

const run = (source, subject) => matchPattern(compilePattern(source), subject);

/** The syntax on which PCRE and JavaScript agree. */
const shared = fc.letrec((tie) => ({
  atom: fc.oneof(
    { depthSize: "small" },
    fc.constantFrom("a", "B", "/", ".", "\\d", "[a-c]", "[^/]"),
    tie("pattern").map((body) => `(?:${body})`),
  ),
  piece: fc
    .tuple(tie("atom"), fc.constantFrom("", "", "*", "+", "?", "*?", "{1,2}"))
    .map((parts) => parts.join("")),
  pattern: fc
    .array(
      fc.array(tie("piece"), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join("")),
      { minLength: 1, maxLength: 2 },
    )
    .map((branches) => branches.join("|")),
})).pattern;
const subjects = fc.string({ unit: fc.constantFrom(..."aAbc1/"), maxLength: 6 });

it("agrees with JavaScript on the syntax that they share", () => {
  fc.assert(
    fc.property(shared, subjects, (source, subject) => {
      const { state } = run(`^(?:${source})$`, subject);
      fc.pre(state !== "unknown");
      expect(state === "matched").toBe(new RegExp(`^(?:${source})$`, "i").test(subject));
    }),
    { numRuns: 1_000 },
  );
});

it("never skips a match by its literal prefix", () => {
  fc.assert(
    fc.property(shared, subjects, (source, subject) => {
      if (run(`^/${source}`, `/${subject}`).state === "matched")
        expect(`/${subject}`.toLowerCase().startsWith(literalPrefix(`/${source}`))).toBe(true);
    }),
    { numRuns: 1_000 },
  );
});

it("compiles and runs any text without throwing", () => {
  const noise = fc.string({
    unit: fc.constantFrom(..."()[]{}\\^$|?*+-:=!<>#,1aiQEP/."),
    maxLength: 14,
  });
  fc.assert(
    fc.property(noise, (source) => {
      expect(["matched", "missed", "unknown"]).toContain(run(source, "/a1/aa").state);
    }),
    { numRuns: 3_000 },
  );
});

it.each([
  ["^/(a+)+$", `/${"a".repeat(200)}!`],
  ["^/(a|aa)*b", `/${"a".repeat(7_000)}`],
  ["^/.*.*.*.*x", `/${"a".repeat(2_000)}`],
  ["((a{100}){100}){100}", "a".repeat(7_000)],
])("gives up on %s and says so", (source, subject) => {
  expect(run(source, subject).state).toBe("unknown");
});

it("refuses deep nesting as unsupported, not invalid", () => {
  expect(compilePattern(`${"(".repeat(1_000)}a${")".repeat(1_000)}`).state).toBe("unsupported");
});

it.each([
  ["/api(/|$)(.*)", "/api/"],
  ["/v[0-9]+/items", "/v1/items"],
  ["/(users|teams)/\\d{2}", "/users/11"],
])("samples %s as %s", (source, sample) => {
  expect(sampleOf(compilePattern(source))).toBe(sample);
});
