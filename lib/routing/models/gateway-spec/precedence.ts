import type { Match } from "@/lib/route-kinds/types";
import { valueAt } from "@/lib/snapshot/refs";
import { bySeniority } from "../../gateway-api";
import type { Dialect } from "./dialects";
import { stemOf, testsOf, type Entry } from "./table";

type Ranked = Pick<Entry, "rule" | "route" | "hostname">;

interface GrpcMethod {
  type?: string;
  service?: string;
  method?: string;
}

function grpcMethodOf({ route, rule }: Ranked): GrpcMethod | undefined {
  if (route.kind !== "GRPCRoute") return undefined;
  return (valueAt(route, [...rule.field, "method"]) as GrpcMethod | undefined) ?? {};
}

/** Whether its author wrote a pattern. A gRPC method of any service only looks like one. */
export function hasWrittenPattern(entry: Ranked): boolean {
  if (entry.rule.pathType !== "RegularExpression") return false;
  const grpc = grpcMethodOf(entry);
  return !grpc || grpc.type === "RegularExpression";
}

export function hostnameRank(hostname: string): number {
  return hostname === "" || hostname.startsWith("*") ? hostname.length : Infinity;
}

/** The kind of match, and then its length. `path` is the request's, if there is one. */
function pathRank(entry: Ranked, dialect: Dialect | undefined, path?: string): [number, number] {
  const { pathType, path: written } = entry.rule;
  const grpc = grpcMethodOf(entry);
  if (grpc && !dialect) return [grpc.service?.length ?? 0, grpc.method?.length ?? 0];
  if (pathType === "Exact") return [4, written.length];
  if (pathType === "RegularExpression")
    return [
      dialect?.regexRank === "last" ? 0 : 2,
      dialect?.ignoresRegexLength ? 0 : written.length,
    ];
  // NGINX gets an exact location for the bare prefix, and tries that before any pattern.
  const isExactLocation = dialect?.regex === "pcre" && written === path && !path.endsWith("/");
  return [isExactLocation ? 3 : 1, stemOf(written).length];
}

const CRITERIA = [
  "has a more specific hostname",
  "has a kind of path match that is tried first",
  "has a longer path",
  "also matches the method",
  "matches more headers",
  "matches more headers exactly",
  "matches more query parameters",
  "matches more query parameters exactly",
];

/** The words for each score of `scoresOf`. */
function criteriaFor(entry: Ranked, dialect: Dialect | undefined): string[] {
  if (!dialect && grpcMethodOf(entry))
    return CRITERIA.toSpliced(1, 2, "names a longer service", "names a longer method");
  return dialect?.ranksMethodAsHeader
    ? CRITERIA.map((text) => (text.includes("headers") ? `${text}, counting the method` : text))
    : CRITERIA;
}

function scoresOf(entry: Ranked, dialect: Dialect | undefined, path?: string): number[] {
  const tests = testsOf(entry.rule);
  const countOf = (type: Match["type"], onlyExact = false): number =>
    tests.filter((test) => test.type === type && !(onlyExact && "isRegex" in test && test.isRegex))
      .length;
  const [method, headers, queries] = [countOf("method"), countOf("header"), countOf("query")];
  return [
    hostnameRank(entry.hostname),
    ...pathRank(entry, dialect, path),
    ...(dialect?.ranksMethodAsHeader
      ? [0, method + headers, method + countOf("header", true), queries, countOf("query", true)]
      : [method, headers, 0, queries, 0]),
  ];
}

/** Why `a` is tried before `b`, to follow its name. Undefined if it is not. */
export function whyBefore(
  a: Ranked,
  b: Ranked,
  dialect: Dialect | undefined,
  path?: string,
): string | undefined {
  const [own, other] = [scoresOf(a, dialect, path), scoresOf(b, dialect, path)];
  const deciding = own.findIndex((score, position) => score !== other[position]);
  if (deciding >= 0)
    return (own[deciding] ?? 0) > (other[deciding] ?? 0)
      ? criteriaFor(a, dialect)[deciding]
      : undefined;

  const seniority = bySeniority(a.route, b.route);
  if (seniority > 0) return undefined;
  if (seniority < 0)
    return a.route.metadata.creationTimestamp === b.route.metadata.creationTimestamp
      ? "belongs to a route whose name comes first"
      : "belongs to an older route";
  const positionOf = ({ rule: { field } }: Ranked): number =>
    Number(field[2]) * 1_000 + Number(field[4]);
  return positionOf(a) < positionOf(b) ? "comes first in the route" : undefined;
}

export function firstOf<E extends Ranked>(
  entries: readonly E[],
  dialect: Dialect | undefined,
  path: string,
): E | undefined {
  let first: E | undefined;
  for (const entry of entries) if (!first || whyBefore(entry, first, dialect, path)) first = entry;
  return first;
}
