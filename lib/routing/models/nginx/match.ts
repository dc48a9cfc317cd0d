import { append, perObject, flatMap, rememberLast, unique } from "@/lib/shared/collections";
import { lowerAscii, percentDecode } from "../../bytes";
import { matchPattern, newBudget, type Budget } from "../../pcre/match";
import { compilePattern } from "../../pcre/parse";
import { literalPrefix } from "../../pcre/sample";
import { byPlainKey, FEW_LOCATIONS, type Location } from "./locations";
import type { Server } from "./server";

/** The path that nginx matches: decoded once, slashes merged, dots resolved. Undefined means 400. */
export function normalisePath(path: string): string | undefined {
  const decoded = percentDecode(path);
  if (decoded === undefined || decoded.includes("\0")) return undefined;
  const parts = decoded.split("/");
  const kept: string[] = [];
  for (const part of parts) {
    if (part === ".." && kept.pop() === undefined) return undefined;
    if (part !== ".." && part !== "." && part !== "") kept.push(part);
  }
  const endsInDirectory = /^\.{0,2}$/.test(parts.at(-1) ?? "") && kept.length > 0;
  return `/${kept.join("/")}${endsInDirectory ? "/" : ""}`;
}

export type Selection =
  | { state: "matched" | "add-slash"; location: Location }
  | { state: "unknown"; location?: Location; reason: string };

export function selectLocation(server: Server, path: string, budget?: Budget): Selection {
  if (!server.regexCause) return bestPlain(server, path);
  return budget ? firstRegex(server, path, budget) : regexSelector(server)(path);
}

/** A path is asked for several times in a row, and each may take the matcher's whole budget. */
const regexSelector = perObject((server: Server) =>
  rememberLast((path: string) => firstRegex(server, path, newBudget())),
);

const plainIndex = perObject(({ locations }: Server) => byPlainKey(locations));

function bestPlain(server: Server, path: string): Selection {
  const index = plainIndex(server);
  const at = (key: string): Location | undefined => index.get(key)?.[0];
  const whole = at(`=${path}`) ?? at(` ${path}`);
  if (whole) return { state: "matched", location: whole };
  // It is proxy_pass that adds the slash, and a denied location has none.
  const [exact, prefix] = [at(`=${path}/`), at(` ${path}/`)];
  const slashed = exact ?? prefix;
  if (slashed && [exact, prefix].some((location) => location && !location.owner?.denied))
    return { state: "add-slash", location: slashed };

  // Every prefix location ends in a slash, and the root is always there.
  for (let end = path.lastIndexOf("/"); ; end = path.lastIndexOf("/", end - 1)) {
    const location = at(` ${path.slice(0, end + 1)}`);
    if (location) return { state: "matched", location };
    if (end <= 0) return { state: "unknown", reason: "the server has no root location" };
  }
}

const prefixIndex = perObject(({ locations }: Server) => {
  const positions = new Map<string, number[]>();
  locations.forEach(({ path }, position) => append(positions, literalPrefix(path), position));
  return { positions, lengths: unique([...positions.keys()].map(({ length }) => length)) };
});

/** In regex mode: the locations whose literal prefix fits, in the order that nginx tries them. */
function regexCandidates(server: Server, path: string): Location[] {
  const { locations } = server;
  const lowered = lowerAscii(path);
  if (locations.length <= FEW_LOCATIONS)
    return locations.filter((location) => lowered.startsWith(literalPrefix(location.path)));

  const { positions, lengths } = prefixIndex(server);
  return flatMap(
    lengths,
    (length) => (length <= lowered.length && positions.get(lowered.slice(0, length))) || [],
  )
    .sort((a, b) => a - b)
    .map((position) => locations[position] as Location);
}

function firstRegex(server: Server, path: string, budget: Budget): Selection {
  for (const location of regexCandidates(server, path)) {
    const match = matchPattern(compilePattern(`^${location.path}`), path, budget);
    if (match.state === "matched") return { state: "matched", location };
    if (match.state === "unknown") return { state: "unknown", location, reason: match.reason };
  }
  return { state: "unknown", reason: "the server has no root location" };
}

export function matchingLocations(server: Server, path: string): Location[] {
  if (!server.regexCause)
    return server.locations.filter((location) =>
      location.exact ? path === location.path : path.startsWith(location.path),
    );
  const candidates = regexCandidates(server, path);
  return candidates.filter(
    (location) =>
      matchPattern(compilePattern(`^${location.path}`), path, newBudget(candidates.length))
        .state === "matched",
  );
}
