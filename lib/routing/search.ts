/** The rules that a URL or a host in a search box stands for. */
import type { Rule } from "@/lib/route-kinds/types";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { hostnamesCovering } from "./gateway-api";
import { urlSearchedFor } from "./paste";
import { hasScheme, requestsOf } from "./request";
import { ruleKey } from "./rules";
import { trace } from "./trace";
import { couldMatch } from "./trace/could-match";
import { namingHost } from "./trace/hosts";
import type { Trace } from "./types";

export interface UrlSearch {
  /** One for each scheme that the URL may mean. */
  traces: Trace[];
  /** It names no path, and so asks for every rule of its host. */
  isWholeHost: boolean;
  finds(rule: Rule): boolean;
}

/** Undefined when the text is only words. */
export function urlSearchOf(snapshot: Snapshot, text = ""): UrlSearch | undefined {
  const written = urlSearchedFor(text);
  if (!written) return undefined;
  const requests = requestsOf(written);
  const [{ host, path }] = requests;
  const traces = requests.map((each) => trace(snapshot, each, { explain: true, follow: true }));
  // A www twin has no rule of its own, and only redirects.
  const answers = traces.flatMap((first) => [
    first,
    ...(first.others ?? []),
    ...(first.rule ? [] : (first.redirects ?? [])),
  ]);
  // Half a name, as it is being typed, would otherwise find every catch-all.
  const winners = answers.flatMap(({ rule }) =>
    rule && (rule.host || rule.condition || hasScheme(written.url)) ? rule : [],
  );
  // A controller considers another host's rules only for an alias of it.
  const covering = ["", ...hostnamesCovering(host)];
  const aliased = [...winners, ...answers.flatMap(({ losers }) => losers.map(({ rule }) => rule))]
    .map((rule) => rule.host)
    .filter((name) => !covering.includes(name));
  const hosts = new Set([namingHost(snapshot, host), ...aliased]);
  const keys = new Set(winners.map(ruleKey));
  const winningHosts = new Set(winners.map((rule) => rule.host));
  const isWholeHost = path === "/";
  return {
    traces,
    isWholeHost,
    finds: (rule) =>
      (hosts.has(rule.host) && (isWholeHost || couldMatch(rule, path))) ||
      (winningHosts.has(rule.host) && keys.has(ruleKey(rule))),
  };
}
