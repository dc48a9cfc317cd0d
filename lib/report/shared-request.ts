import { dequal } from "dequal";
import { REDACTED } from "@/lib/routing/paste";
import { parseRequest, requestOf, withQuery, type WrittenRequest } from "@/lib/routing/request";
import { aspectsChanged, BESIDE_THE_ROUTE, type Aspect } from "@/lib/routing/same-answer";
import { trace } from "@/lib/routing/trace";
import { withRedirects } from "@/lib/routing/trace/broken";
import type { Trace } from "@/lib/routing/types";
import { listOf } from "@/lib/shared/text";
import { redactPath, type WordFilter } from "@/lib/shared/urls";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { MatchedValues } from "./matched-values";

/** They say how the client reached the proxy, and hold only a host, a scheme or a port. */
const ADDRESS_HEADER = /^(host|x-forwarded-(host|proto|port)): [\w.:[\], -]{1,300}$/;
const CANARY_CHOICE = /^(always|never)$/;
const LONGEST_WORD = 63;
const LEFT_TO_DIFFER: Aspect[] = ["url", "status", ...BESIDE_THE_ROUTE];

/** What goes with the URL, for people. Empty for a plain GET. */
export function describeSent({ method, headers = [], via }: Omit<WrittenRequest, "url">): string {
  return listOf([method ?? [], headers, via ? `--via ${via}` : []].flat(), Infinity);
}

/** The request as it was typed, less a user name and password, which no trace takes. */
export function withoutUser({ url, ...sent }: WrittenRequest): WrittenRequest {
  return { url: url.trim().replace(/^(\w+:\/\/)?[^/?#]*@/, "$1"), ...sent };
}

/** Not the path, the location or the guards, from which secrets are taken on purpose. */
export function sameDestination(a: Trace, b: Trace): boolean {
  // Thousands of source ranges take long to compare.
  return aspectsChanged(a, b, { skipGuards: true }).every((aspect) =>
    LEFT_TO_DIFFER.includes(aspect),
  );
}

/** Whether the same rule wins, and every controller sends the request to the same place. */
function sameHop(a: Trace, b: Trace): boolean {
  const answersOf = (hop: Trace): Trace[] => [hop, ...(hop.others ?? [])];
  return dequal(a.rule, b.rule) && allPairs(answersOf(a), answersOf(b), sameDestination);
}

function allPairs(a: Trace[], b: Trace[], agree: (a: Trace, b: Trace) => boolean): boolean {
  return a.length === b.length && a.every((each, index) => agree(each, b[index] as Trace));
}

/** The request with no more of its URL and headers than it takes to get the same answer. */
export function redactRequest(
  snapshot: Snapshot,
  typed: WrittenRequest,
  routed: WordFilter,
  matched: MatchedValues,
): WrittenRequest {
  // Only an explained trace is unknown for a value that a paste lost, and the report must stay so.
  const explain = [typed.url, ...(typed.headers ?? [])].some((text) => text.includes(REDACTED));
  const answerTo = (request: WrittenRequest): Trace[] =>
    withRedirects(
      trace(snapshot, requestOf(request), { brief: true, follow: true, explain, via: request.via }),
    );
  const real = answerTo(typed);
  const agrees = (request: WrittenRequest): boolean => allPairs(answerTo(request), real, sameHop);

  const { scheme, authority, path, query, fragment } = parseRequest(typed.url);
  const target = withQuery(path, query) + (fragment === undefined ? "" : `#${fragment}`);
  const tested = [...new URLSearchParams(query)].filter(([name]) =>
    matched.isTested("query", name),
  );
  const urlWith = (parameters: string[][], standIn?: (segment: string) => string): string =>
    `${scheme}://${authority}${
      parameters.length > 0
        ? withQuery(redactPath(path, routed, standIn), String(new URLSearchParams(parameters)))
        : redactPath(target, routed, standIn)
    }`;
  const url = urlWith(
    tested.map(([name, value]) => [
      name,
      value === REDACTED ? value : matched.sent("query", name, value, lookalike),
    ]),
    agrees({ ...typed, url: urlWith(tested) })
      ? undefined
      : (segment) => lookalike(segment, routed),
  );

  let needed = linesOf(requestOf(typed).headers);
  for (const line of needed) {
    const others = needed.filter((other) => other !== line);
    if (!ADDRESS_HEADER.test(line) && agrees({ ...typed, headers: others })) needed = others;
  }
  const headers = needed.map((line) => {
    if (/^[^:]*: ([^=]*=)?(.*)$/.exec(line)?.[2] === REDACTED) return line;
    const [, header = "", whole = ""] = /^([^:]*): (.*)$/.exec(line) ?? [];
    if (header !== "host" && matched.isTested("header", header))
      return `${header}: ${matched.sent("header", header, whole, lookalike)}`;
    const [, name = "", value = ""] = /^(cookie: [^=]*=|[^:]*: )(.*)$/.exec(line) ?? [];
    return ADDRESS_HEADER.test(line) || CANARY_CHOICE.test(value)
      ? line
      : name + lookalike(value, routed);
  });
  const { method } = requestOf(typed);
  return {
    url,
    ...(method !== "GET" && { method }),
    ...(headers.length > 0 && { headers }),
    ...(typed.via && { via: typed.via }),
  };
}

/** With a line for each cookie, so that a session's can go while a canary's stays. */
export function linesOf(headers: Record<string, string>): string[] {
  return Object.entries(headers).flatMap(([name, value]) =>
    (name === "cookie" ? value.split(";") : [value]).map((part) => `${name}: ${part.trim()}`),
  );
}

/** Text of the same shape, for a pattern such as `/orders/\d+` to match. Routed words stay. */
export function lookalike(text: string, routed: WordFilter): string {
  return text.replace(/[\p{L}\p{N}]+/gu, (word) => {
    let kept = Math.min(word.length, LONGEST_WORD);
    while (kept > 0 && !routed(word.slice(0, kept))) kept--;
    const rest = word.slice(kept).replace(/\d/g, "0").replace(/[A-Z]/g, "A");
    return word.slice(0, kept) + rest.replace(/[^0A]/gu, "a");
  });
}
