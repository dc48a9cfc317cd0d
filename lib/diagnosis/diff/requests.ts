import { dequal } from "dequal";
import { lowerAscii, percentDecode, percentEncode } from "@/lib/routing/bytes";
import { literalPrefix } from "@/lib/routing/pcre/sample";
import { PATHS } from "@/lib/routing/regions/grammars";
import { OUT_OF_BUDGET, testKey, type Region } from "@/lib/routing/regions/partition";
import { parseRequest, withQuery } from "@/lib/routing/request";
import type { SchemeAndPort, RuleTests, TextTest } from "@/lib/routing/request-tests";
import type { Request } from "@/lib/routing/types";
import { append, flatMap, unique, uniqueBy } from "@/lib/shared/collections";
import type { ComparisonBudget } from "./budget";
import { combinationsOf, type Extras } from "./conditions";
import type { Survey } from "./survey";
import type { HostRegion } from "./types";

/** Requests that pass the same tests on every side. */
export interface RequestRegion {
  host: string;
  listener: SchemeAndPort;
  paths: Region;
  extras: Extras;
  /** For each side, its rules there that rewrite or redirect. */
  rewriting: readonly (readonly RuleTests[])[];
  /** Whether those do the same on both sides. */
  rewritesAlike: boolean;
}

const USUAL_LISTENERS: SchemeAndPort[] = [
  { scheme: "http", port: 80 },
  { scheme: "https", port: 443 },
];

const LONGEST_PATH = 4_000;
const NEEDS_ESCAPE = /[^!-~]|["#%<>?[\\\]^`{|}]/g;

export function isUsual({ scheme, port }: SchemeAndPort): boolean {
  return port === (scheme === "http" ? 80 : 443);
}

export function escaped(path: string): string {
  return percentEncode(path, NEEDS_ESCAPE);
}

/** `path` is as sent. */
export function requestIn(
  { host, listener, paths, extras }: RequestRegion,
  path = escaped(paths.witness),
  parameter?: string,
): Request {
  const origin = `${listener.scheme}://${host}${isUsual(listener) ? "" : `:${listener.port}`}`;
  const query =
    extras.query && parameter ? `${extras.query}&${parameter}` : (extras.query ?? parameter);
  return parseRequest(origin + withQuery(path, query), extras.headers, extras.method);
}

/** What every path that passes starts with, in lower case. */
function leadOf({ is, text }: TextTest): string {
  if (is === "exact" || is === "prefix") return lowerAscii(text);
  return is === "pcre" && text.startsWith("^") ? literalPrefix(text.slice(1)) : "";
}

function mayPassWithin(test: TextTest, prefixes: readonly string[]): boolean {
  const lead = leadOf(test);
  return (
    lead.length < 2 || prefixes.some((prefix) => lead.startsWith(prefix) || prefix.startsWith(lead))
  );
}

/** A proxy that matches a path as it was sent may have an escape in its rule. */
function withDecoded(test: TextTest): TextTest[] {
  const isEscaped = (test.is === "exact" || test.is === "prefix") && test.text.includes("%");
  const text = isEscaped ? percentDecode(test.text) : undefined;
  return text === undefined ? [test] : [test, { ...test, text }];
}

interface SideRule extends RuleTests {
  side: number;
}

export function rewriteTextsOf(rules: readonly RuleTests[] = []): RuleTests["rewrite"][] {
  return unique(rules.map(({ rewrite }) => rewrite));
}

/** Splits a host's requests by the tests of all these sides. `markUnproven` hears why some may be missing. */
export function* requestRegionsOf(
  { host, within }: HostRegion,
  surveys: readonly Survey[],
  markUnproven: (reason: string) => void,
  budget: ComparisonBudget,
): Generator<RequestRegion> {
  const tests = new Map<string, TextTest>();
  const rulesByTest = new Map<string, SideRule[]>();
  const everywhere: SideRule[] = [];
  surveys.forEach(({ controllers }, side) => {
    for (const rule of flatMap(controllers, (each) => each.tests.rules)) {
      if (rule.paths.length === 0) everywhere.push({ side, ...rule });
      let own: SideRule | undefined;
      for (const test of flatMap(rule.paths, withDecoded)) {
        if (within && !mayPassWithin(test, within)) continue;
        const key = testKey(test);
        tests.set(key, test);
        append(rulesByTest, key, (own ??= { side, ...rule }));
      }
    }
  });
  if (tests.size > budget.mostTests) return markUnproven(OUT_OF_BUDGET);

  const keys = [...tests.keys()];
  const boundary: TextTest | undefined = within && {
    is: "pcre",
    text: `^(?:${["/$", ...within].join("|")})`,
  };
  const { regions, unproven } = budget.partition([...tests.values()], PATHS, boundary);
  if (unproven) markUnproven(unproven);
  const listeners = uniqueBy(
    [
      ...USUAL_LISTENERS,
      ...surveys.flatMap(({ controllers }) =>
        controllers.flatMap(({ tests }) => tests.listeners ?? []),
      ),
    ],
    ({ scheme, port }) => `${scheme} ${port}`,
  );

  let tried = 0;
  for (const paths of regions) {
    if (paths.witness.length * 3 > LONGEST_PATH) {
      markUnproven("A rule matches only paths that are too long to try.");
      continue;
    }
    const rules = unique([
      ...everywhere,
      ...flatMap(paths.passed, (position) => rulesByTest.get(keys[position] ?? "") ?? []),
    ]);
    const rewriting = [0, 1].map((index) =>
      rules.filter(({ side, rewrite }) => side === index && rewrite !== undefined),
    );
    const rewritesAlike = dequal(rewriteTextsOf(rewriting[0]), rewriteTextsOf(rewriting[1]));
    if (!rewritesAlike) for (const rule of rules) if (rule.unproven) markUnproven(rule.unproven);
    const { combinations, unproven } = combinationsOf(
      flatMap(rules, ({ conditions = [] }) => conditions),
      budget,
    );
    if (unproven) markUnproven(unproven);
    for (const extras of combinations) {
      for (const listener of listeners) {
        if (!budget.takeRequest(tests.size, tried++)) return markUnproven(OUT_OF_BUDGET);
        yield { host, listener, paths, extras, rewriting, rewritesAlike };
      }
    }
  }
}

function stemOf({ witness }: Region): string {
  return witness.replace(/\/$/, "");
}

/** More requests of a region, for an answer that is made from the path. */
export function variantsOf(region: RequestRegion, isThorough: boolean): Request[] {
  const { witness, has, samples } = region.paths;
  const stem = stemOf(region.paths);
  const paths = isThorough
    ? [`${stem}/a/b`, `${stem}/`, `${witness}x`, `${stem}/A.b/c-1/d/`, stem + witness, ...samples()]
    : [`${stem}/`];
  return [
    ...unique(paths)
      .filter((path) => path !== witness && has(path))
      .map((path) => requestIn(region, escaped(path))),
    requestIn(region, undefined, "page=2"),
  ];
}

/** Whether the subpath that they all spell is in the region. */
export function takesOddSpellings({ paths }: RequestRegion): boolean {
  return paths.has(`${stemOf(paths)}/a/b`);
}

/** Spellings that proxies decode or clean, each in its own way. */
export function oddSpellingsIn(region: RequestRegion): Request[] {
  return ["a%2Fb", "a//b", "a/c/../b", "%61/b"].map((end) =>
    requestIn(region, `${escaped(stemOf(region.paths))}/${end}`),
  );
}
