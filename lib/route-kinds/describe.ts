import { hashOf } from "@/lib/shared/hash";
import type { Match, Rule, WeightedBackend } from "./types";

/** "POST", "X-Beta: on", "?page=2", with `~` before a pattern. */
function describeMatch(match: Match): string {
  if (match.type === "method") return match.value;
  const value = match.isRegex ? `~${match.value}` : match.value;
  return match.type === "header" ? `${match.name}: ${value}` : `?${match.name}=${value}`;
}

/** What a rule asks of a request beside its host and path. */
export function describeMatches({ matches = [], condition }: Rule): string[] {
  return [...matches.map(describeMatch), ...(condition ? [condition] : [])];
}

/** Each backend's part of a rule's requests, as "90%". Missing where there is nothing to share. */
export function backendShares({ backends }: Rule): (WeightedBackend & { share?: string })[] {
  const total = backends.reduce((sum, { weight }) => sum + weight, 0);
  if (backends.length === 1 && total > 0) return [...backends];
  return backends.map((backend) => {
    const percent = total > 0 ? (100 * backend.weight) / total : 0;
    return { ...backend, share: `${Number(percent.toPrecision(3))}%` };
  });
}

/** Where a rule is among its object's: the item of the outer list, and the path within that. */
export function positionsOf({ field, alternative = 0 }: Rule): { rule: number; path: number } {
  const [rule = 0, path = alternative] = field.filter((part) => typeof part === "number");
  return { rule, path };
}

/** What it matches. Its place and its backends may change, and it is still the same rule. */
export function fingerprintOf({ host, path, pathType, matches, condition }: Rule): string {
  return hashOf([host, path, pathType, matches, condition], 8);
}
