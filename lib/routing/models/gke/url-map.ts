import { defaultRuleOf, pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import type { Rule } from "@/lib/route-kinds/types";
import { hostnamesCovering } from "@/lib/routing/gateway-api/hostnames";
import { groupBy, perObject } from "@/lib/shared/collections";
import type { Ingress } from "@/lib/snapshot/objects";

export interface UrlMap {
  /** By host, and then by pattern: a whole path, or a prefix that ends in `/*`. */
  hosts: Map<string, Map<string, Rule>>;
  defaultRule?: Rule;
}

export function patternsOf({ path, pathType }: Rule): string[] {
  if (path === "" || (path === "/" && pathType === "Prefix")) return ["/*"];
  const bare = path.replace(/\/$/, "");
  return pathType === "Prefix" ? [bare, `${bare}/*`] : [path];
}

/** A later entry of `spec.rules` replaces one with the same host, and a later path its equal. */
export const urlMapOf = perObject((ingress: Ingress): UrlMap => {
  const hosts: UrlMap["hosts"] = new Map();
  for (const rules of groupBy(pathRulesOf(ingress), ({ field }) => field[2]).values())
    hosts.set(
      rules[0]?.host ?? "",
      new Map(rules.flatMap((rule) => patternsOf(rule).map((pattern) => [pattern, rule] as const))),
    );
  return { hosts, defaultRule: defaultRuleOf(ingress) };
});

/** The paths of the closest host. A request never falls through to another host's. */
export function pathsFor({ hosts }: UrlMap, host: string): Map<string, Rule> | undefined {
  return [...hostnamesCovering(host), ""].map((name) => hosts.get(name)).find(Boolean);
}

/** A whole path wins, and then the longest prefix. */
export function matchIn(paths: Map<string, Rule>, path: string): Rule | undefined {
  const prefixes = [...path.matchAll(/\//g)].map(({ index }) => `${path.slice(0, index)}/*`);
  return [path, ...prefixes.reverse()].map((pattern) => paths.get(pattern)).find(Boolean);
}
