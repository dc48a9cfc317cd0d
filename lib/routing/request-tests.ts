import type { Match, Rule } from "@/lib/route-kinds/types";
import { toBytes } from "./bytes";
import type { Request } from "./types";

/** A test of a path, a host or a value. `text` holds one byte in each character. */
export type TextTest =
  | { is: "exact" | "prefix"; text: string }
  /**
   * A search, unless the pattern is anchored. PCRE ignores case here, as nginx does in a path.
   * `after` is text that the subject starts with, as when a whole URL is tested.
   */
  | { is: "pcre" | "re2"; text: string; after?: string };

/** A test of a request, beside its host and path. */
export type Condition =
  | { on: "method"; value: string }
  | { on: "header" | "cookie" | "query"; name: string; test: TextTest };

/** The tests that belong together, such as those of one rule. */
export interface RuleTests {
  paths: readonly TextTest[];
  /** They can matter where one of `paths` passes, or everywhere if there are none. */
  conditions?: readonly Condition[];
  /** Set when it rewrites or redirects there. Equal texts must mean equal results. */
  rewrite?: string;
  /** The rule of the answers in which `rewrite` acts. Missing where those have none. */
  rule?: Rule;
  /** Why the rewrite may test more than is listed, which matters only if it changes. */
  unproven?: string;
}

export interface SchemeAndPort {
  scheme: Request["scheme"];
  port: number;
}

/**
 * All the tests that a controller applies to the requests for one host. Two requests that pass
 * the same ones must get the same answer, but for the path that is passed on. Too many do no harm.
 */
export interface HostTests {
  rules: readonly RuleTests[];
  /** Ports 80 and 443 are always tried. */
  listeners?: readonly SchemeAndPort[];
  /** Over HTTPS it presents a placeholder that no client trusts. */
  lacksCertificate?: boolean;
  /** Why these may not be all, or why the answers may not be the real ones. */
  unproven?: string;
}

/** A host that a controller tells apart although no rule names it. */
export interface OtherHost {
  /** A host, a wildcard such as `*.a.test` or `a.*`, or any text that names `pattern`. */
  name: string;
  pattern?: TextTest;
  /** The rule host that it stands for. */
  of?: string;
}

export function exactly(text: string): TextTest {
  return { is: "exact", text: toBytes(text) };
}

export function startingWith(text: string): TextTest {
  return { is: "prefix", text: toBytes(text) };
}

/** For a controller that believes the proxy in front of it. */
export const FORWARDED_SCHEME: RuleTests = {
  paths: [],
  conditions: [{ on: "header", name: "x-forwarded-proto", test: exactly("https") }],
};

/** A prefix of whole segments. */
export function segments(path: string): TextTest[] {
  const stem = path.replace(/\/+$/, "");
  return stem === "" ? [startingWith("/")] : [exactly(stem), startingWith(`${stem}/`)];
}

/** For a test that RE2 may run as a search, or on the whole text. */
export function searchedOrWhole(pattern: string): TextTest[] {
  return [
    { is: "re2", text: pattern },
    { is: "re2", text: `^(?:${pattern})$` },
  ];
}

export function conditionsOf({ matches = [] }: Pick<Rule, "matches">): Condition[] {
  return matches.flatMap((match: Match): Condition[] =>
    match.type === "method"
      ? [{ on: "method", value: match.value }]
      : (match.isRegex ? searchedOrWhole(match.value) : [exactly(match.value)]).map((test) => ({
          on: match.type,
          name: match.name,
          test,
        })),
  );
}
