import type { Rule } from "@/lib/route-kinds/types";
import { needsCleaning } from "../cloud-answers";
import { parseRequest } from "../request";
import type { Loser, Trace } from "../types";

/** What every path that the rule matches starts with, under any controller, in lower case. */
function stemOf({ path }: Rule): string {
  // An alternative outside the first group may start anywhere.
  if (/^[^(]*\||\)[^(]*\|/.test(path)) return "";
  const literal = /^\^?((?:[\w/~-](?![?*{]))*)/.exec(path)?.[1] ?? "";
  return literal.replace(/\/+$/, "").toLowerCase();
}

/** False only when the rule is plainly for another path. A slip of case, slash or type still counts. */
export function couldMatch(rule: Rule, path: string): boolean {
  return needsCleaning(path) || path.toLowerCase().startsWith(stemOf(rule));
}

/** The losers that are worth a reader's time. */
export function closeLosersOf({ url, losers }: Trace): Loser[] {
  const { path } = parseRequest(url);
  return losers.filter(({ rule }) => couldMatch(rule, path));
}
