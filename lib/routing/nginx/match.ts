import { lowerAscii, percentDecode } from "../bytes";
import { matchPattern, newBudget } from "../pcre/match";
import { compilePattern } from "../pcre/parse";
import type { Location } from "./locations";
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

export function selectLocation(server: Server, path: string): Selection {
  return server.regexCause ? firstRegex(server, path) : bestPlain(server, path);
}

function bestPlain({ lookup, locations }: Server, path: string): Selection {
  const at = (key: string): Location | undefined => locations[lookup.get(key)?.[0] ?? -1];
  const whole = at(`=${path}`) ?? at(` ${path}`);
  if (whole) return { state: "matched", location: whole };
  const slashed = at(`=${path}/`) ?? at(` ${path}/`);
  if (slashed) return { state: "add-slash", location: slashed };

  // Every prefix location ends in a slash, and the root is always there.
  for (let end = path.lastIndexOf("/"); ; end = path.lastIndexOf("/", end - 1)) {
    const location = at(` ${path.slice(0, end + 1)}`);
    if (location) return { state: "matched", location };
    if (end <= 0) return { state: "unknown", reason: "the server has no root location" };
  }
}

/** Longer than any real literal prefix; it keeps the search linear on a very long URL. */
const LONGEST_PREFIX_LOOKED_UP = 4_000;

/** In regex mode: the locations whose literal prefix fits, in the order that nginx tries them. */
function regexCandidates({ lookup, locations }: Server, path: string): Location[] {
  const lowered = lowerAscii(path.slice(0, LONGEST_PREFIX_LOOKED_UP));
  const candidates: number[] = [];
  for (let length = 0; length <= lowered.length; length++)
    candidates.push(...(lookup.get(lowered.slice(0, length)) ?? []));

  return candidates.sort((a, b) => a - b).map((position) => locations[position] as Location);
}

function firstRegex(server: Server, path: string): Selection {
  const budget = newBudget();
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
  return regexCandidates(server, path).filter(
    (location) => matchPattern(compilePattern(`^${location.path}`), path).state === "matched",
  );
}
