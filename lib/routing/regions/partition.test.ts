import fc from "fast-check";
import { expect, it } from "vitest";
import { findMatch, patternProblem } from "../go/regexp";
import { matchPattern } from "../pcre/match";
import { compilePattern } from "../pcre/parse";
import { PATHS, VALUES } from "./grammars";
import { OUT_OF_BUDGET, partition, rivalsCovering } from "./partition";

const pcre = (text) => ({ is: "pcre", text });
const witnessesOf = (...tests) => partition(tests, PATHS).regions.map(({ witness }) => witness);

function passes({ is, text }, path) {
  if (is === "pcre") return matchPattern(compilePattern(text), path).state === "matched";
  if (is === "re2") return findMatch(text, path) !== undefined;
  return is === "exact" ? path === text : path.startsWith(text);
}

const pieces = String.raw`/ a b A 1 - . \. [^/]+ [a-b]* \d+ \d{1,2} .* .+? (a|b/) (/|$) $ ^ \b \B a? (a*)* (?i) (?-i) [\w-.] | [[:upper:]]`;
const lookaheads = String.raw`(?!a|b) (?=.*1) ((?!ab).)* (?!.*\.a$) a++ (?=a(?!b))`;
const patternOf = (words) =>
  fc.array(fc.constantFrom(...words.split(" ")), { maxLength: 5 }).map((parts) => parts.join(""));
const paths = fc
  .array(fc.stringMatching(/^[abA1-][abA1.-]{0,2}$/), { maxLength: 3 })
  .chain((parts) =>
    fc.constantFrom("", parts.length ? "/" : "").map((end) => `/${parts.join("/")}${end}`),
  );
const tests = fc.oneof(
  fc.record({ is: fc.constantFrom("exact", "prefix"), text: paths }),
  fc
    .tuple(fc.constantFrom("^/", ""), patternOf(`${pieces} ${lookaheads}`))
    .map((parts) => pcre(parts.join("")))
    .filter(({ text }) => compilePattern(text).state === "compiled"),
  fc
    .tuple(fc.constantFrom("^/", "(?m)^", ""), patternOf(pieces))
    .map((parts) => ({ is: "re2", text: parts.join("") }))
    .filter(({ text }) => !patternProblem(text)),
);

it("puts each path into the one region whose tests the real matchers pass", () => {
  const property = fc.property(
    fc.array(tests, { maxLength: 4 }),
    fc.array(paths, { minLength: 20, maxLength: 20 }),
    (given, tried) => {
      const { regions, unproven } = partition(given, PATHS);
      expect(unproven).toBeUndefined();
      const drawn = regions.flatMap((region) => [region.witness, ...region.samples()]);
      for (const path of [...tried, ...drawn]) {
        const passed = given.flatMap((test, position) => (passes(test, path) ? position : []));
        const holders = regions.filter((region) => region.has(path));
        expect(holders.map((region) => region.passed).join("|"), path).toBe(passed.join());
        expect(holders).toHaveLength(1);
      }
    },
  );
  fc.assert(property, { numRuns: 300 });
});

it("draws witnesses that a person would write", () => {
  expect(witnessesOf(pcre("^/api/v[0-9]+/users/[^/]+$"))).toEqual(["/", "/api/v1/users/a"]);
  expect(witnessesOf(pcre("^/robots.txt"))).toEqual(["/", "/robots.txt"]);
  expect(witnessesOf(pcre("^/offers$"), { is: "exact", text: "/offers" })).toEqual([
    "/",
    "/offers",
    "/Offers",
  ]);
  expect(
    partition([pcre("(?-i)^(beta|qa)$")], VALUES).regions.map(({ witness }) => witness),
  ).toEqual(["x", "qa"]);
});

it("tests a path as the end of a longer text", () => {
  const test = { is: "re2", text: "^https://a\\.test/old", after: "https://a.test" };
  expect(witnessesOf(test)).toEqual(["/", "/old"]);
  expect(witnessesOf({ ...test, after: "http://a.test" })).toEqual(["/"]);
});

it.each([
  ["^/(a+)/\\1", /backreference/],
  ["^/.*(?<!\\.js)$", /lookbehind/],
  ["^/(?>a|ab)c", /atomic group/],
  ["^/.*a.{30}$", OUT_OF_BUDGET],
])("says why it cannot follow %s", (text, reason) => {
  expect(partition([pcre(text)], PATHS).unproven).toMatch(reason);
});

it("tells when rivals take all of a pattern's paths between them", () => {
  const own = pcre("^/v[12]/");
  expect(rivalsCovering(own, ["^/v1", "^/other", "^/v2/.*"].map(pcre))).toEqual([0, 2]);
  expect(rivalsCovering(own, ["^/v1", "^/v2/.+"].map(pcre))).toBeUndefined();
  expect(rivalsCovering(own, [pcre("^/(v)\\1")])).toBeUndefined();
});
