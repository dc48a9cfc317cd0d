import { exampleUrl } from "@/lib/routing/examples";
import { gatewayRoutesOnHost, hostnamesCovering } from "@/lib/routing/gateway-api";
import { BACKTRACKS } from "@/lib/routing/pcre/match";
import { parseRequest } from "@/lib/routing/request";
import { aliasingIngresses } from "@/lib/route-kinds/ingress/lookups";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import { rulesOf } from "@/lib/route-kinds";
import { trace } from "@/lib/routing/trace";
import { spentMatcher, withRedirects } from "@/lib/routing/trace/broken";
import type { Request, Trace } from "@/lib/routing/types";
import { routesReaching } from "@/lib/routing/unmodelled";
import { unique } from "@/lib/shared/collections";
import type { KubeObject } from "@/lib/snapshot/objects";
import { refOf } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { ComparedRequest } from "./format";
import { LEFT_OUT } from "./snapshot-wrapper";
import { linesOf, sameDestination } from "./shared-request";

export interface ComparedHop extends ComparedRequest {
  host: string;
}

export const TOO_COSTLY = `A pattern of this host cannot be run: ${BACKTRACKS}.`;

/** Traces a request in the report and in the cluster, and notes each hop on which they disagree. */
export function compareTraces(
  recorder: Snapshot,
  cluster: Snapshot,
  shared: Request,
  original = shared,
  via?: string,
): ComparedHop[] {
  const recorded = withRedirects(trace(recorder, shared, { explain: true, follow: true, via }));
  const real = withRedirects(trace(cluster, original, { brief: true, follow: true, via }));
  const { host: _overridden, ...forwarded } = shared.headers;
  return recorded.map((hop, index) => {
    const keepsMethod = recorded
      .slice(0, index)
      .every(({ status }) => status === 307 || status === 308);
    const request =
      index === 0 ? shared : parseRequest(hop.url, forwarded, keepsMethod ? shared.method : "GET");
    const truth = real[index] ?? trace(cluster, request, { brief: true });
    const headers = linesOf(request.headers);
    return {
      host: request.host,
      url: hop.url,
      ...(request.method !== "GET" && { method: request.method }),
      ...(headers.length > 0 && { headers }),
      ...(!sameDestination(hop, truth) && { unknown: whyNot(truth) }),
      ...(spentMatcher(hop) && { unknown: TOO_COSTLY }),
    };
  });
}

function whyNot({ outcome, steps }: Trace): string {
  const hidden = outcome === "unknown" && steps.find(({ label }) => label.startsWith("Hidden"));
  return hidden
    ? hidden.text.replace(/\byou\b/, "the sender")
    : `What decides where this URL goes is ${LEFT_OUT}.`;
}

/** The hosts on which a rule that the sender may not read can win a URL that nobody has tried. */
export function contestedHosts(cluster: Snapshot, hosts: readonly string[]): string[] {
  const whole = cluster.unfiltered;
  if (!whole) return [];
  const isHidden = (object: KubeObject): boolean => !objectAt(cluster, refOf(object));
  const aliases = aliasingIngresses(whole)
    .items.filter(isHidden)
    .flatMap(({ metadata }) => Object.values(metadata.annotations ?? {}))
    .join("\n")
    .toLowerCase();
  const hostless = routesOnHost(whole, "")
    .items.filter(isHidden)
    .flatMap(rulesOf)
    .filter(({ host }) => host === "");
  // No example URL shows where such a rule wins.
  if (hostless.some(({ matches, condition }) => matches?.length || condition)) return [...hosts];
  // Whether a rule with no host applies to a named one is up to the controller, so it is asked.
  const hostlessPaths = unique(hostless.map((rule) => parseRequest(exampleUrl(whole, rule)).path));
  const hiddenRuleWins = (host: string, path: string): boolean =>
    (["http", "https"] as const).some((scheme) => {
      const request = {
        method: "GET",
        url: path,
        scheme,
        authority: host,
        host,
        path,
        headers: {},
      };
      const { rule } = trace(whole, request, { brief: true });
      return rule !== undefined && !objectAt(cluster, rule.source);
    });
  return hosts.filter(
    (host) =>
      hostnamesCovering(host).some(
        (name) => routesOnHost(whole, name).items.some(isHidden) || aliases.includes(name),
      ) ||
      routesReaching(whole, host).some(isHidden) ||
      [...hostnamesCovering(host), ""].some((name) =>
        gatewayRoutesOnHost(whole, name).some(isHidden),
      ) ||
      hostlessPaths.some((path) => hiddenRuleWins(host, path)),
  );
}
