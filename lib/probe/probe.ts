import { routeAt } from "@/lib/route-kinds";
import { withoutRedacted } from "@/lib/routing/paste";
import { portOf } from "@/lib/routing/request";
import type { Request, Trace } from "@/lib/routing/types";
import { UserError } from "@/lib/shared/errors";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { sameAddress, whyRefused } from "./policy";
import { publishedFor } from "./published";
import { resolveHost, type Resolved, type Resolver } from "./resolve";
import { send } from "./send";
import type { DnsResult, Probe } from "./types";
import { verdictOf } from "./verdict";

const DEFAULT_PROBE_SECONDS = 15;
const MOST_PUBLISHED = 8;

export interface ProbeOptions {
  /** Dial the address that the cluster publishes, whatever DNS says. */
  direct?: boolean;
  /** Go only to what the cluster publishes for a route in the snapshot, as a shared dashboard must. */
  confined?: boolean;
  seconds?: number;
  signal?: AbortSignal;
  resolve?: Resolver;
}

function refuse(problem: string, code: "bad-request" | "forbidden" = "forbidden"): never {
  throw new UserError(code, `The probe was not sent: ${problem}.`);
}

function validPortOf(request: Request): number {
  const port = portOf(request);
  return port >= 1 && port <= 65_535 ? port : refuse(`${port} is not a port`, "bad-request");
}

/** With `-H 'Host: …'` the URL says where to connect, as it does for curl. */
function dialledPart(request: Request): Request {
  if (request.headers.host === undefined) return request;
  const { hostname: host, host: authority } = new URL(
    request.url.replace(/^(?!\w+:\/\/)/, "http://"),
  );
  return { ...request, host, authority };
}

/** Sends one real request, and sets it beside `trace`, the prediction for the same request. */
export async function probe(
  snapshot: Snapshot,
  request: Request,
  trace: Trace,
  options: ProbeOptions = {},
): Promise<Probe> {
  const { direct, confined, seconds = DEFAULT_PROBE_SECONDS, resolve = resolveHost } = options;
  const { url, method, headers } = request;
  if (method !== "GET" && method !== "HEAD") refuse("it sends only GET or HEAD", "bad-request");
  if (
    Object.values(headers).some((value) => /[^\t -~]/.test(value)) ||
    headers["transfer-encoding"]
  )
    refuse("its headers must be plain ASCII, without Transfer-Encoding", "bad-request");
  if (confined && !(trace.rule && routeAt(snapshot, trace.rule.source)))
    refuse("no route that you may read answers this URL");

  const dialled = dialledPart(request);
  const port = validPortOf(dialled);
  const published = publishedFor(snapshot, trace);
  // A rule for any host must not turn a shared dashboard into a resolver for the cluster's own names.
  const asksDns = !confined || (trace.rule?.host !== "" && dialled.host === request.host);
  const [named = { addresses: [] }, ...fronts]: (Resolved | undefined)[] = await Promise.all([
    asksDns ? resolve(dialled.host) : undefined,
    ...published.addresses.slice(0, MOST_PUBLISHED).map((address) => resolve(address)),
  ]);
  const own = fronts.flatMap((front) => front?.addresses ?? []);
  const shared = named.addresses.find((address) => own.some((each) => sameAddress(each, address)));
  const dns: DnsResult = {
    ...named,
    published: published.addresses,
    matches: named.addresses.length > 0 && own.length > 0 ? shared !== undefined : undefined,
  };

  const byDns = direct ? undefined : (shared ?? (confined ? undefined : named.addresses[0]));
  const address = byDns ?? own[0];
  if (!address && (direct || confined))
    refuse("the cluster publishes no address for this route that resolves here", "bad-request");
  const refusal =
    address &&
    whyRefused({ address, port }, confined ? { ...published, addresses: own } : undefined);
  if (refusal) refuse(refusal);

  const sentAt = new Date().toISOString();
  const limit = AbortSignal.timeout(seconds * 1000);
  const exchange = address
    ? await send(
        { ...request, headers: withoutRedacted(headers) },
        { address, port, via: byDns ? "dns" : "published" },
        options.signal ? AbortSignal.any([limit, options.signal]) : limit,
      )
    : undefined;
  return {
    url,
    method,
    sentAt,
    dns,
    ...exchange,
    ...verdictOf(dialled.host, trace, dns, exchange),
  };
}
