import type { RuleAddress } from "@/lib/diagnosis/rule-address";
import { fingerprintOf, positionsOf } from "@/lib/route-kinds/describe";
import type { Rule } from "@/lib/route-kinds/types";

export type RulePlace = Required<Omit<RuleAddress, "fingerprint">>;

/**
 * A rule in an address: `kind/namespace/name/rule/path`, the last two as positions. An Ingress has no
 * kind. Only the fingerprint tells apart the hostnames of a Gateway API route.
 */
export function playgroundParams(written: Rule): { rule: string; fingerprint: string } {
  const { kind, namespace, name } = written.source;
  const { rule, path } = positionsOf(written);
  return {
    rule: [...(kind === "Ingress" ? [] : [kind]), namespace, name, rule, path].join("/"),
    fingerprint: fingerprintOf(written),
  };
}

/** The server refuses a kind that is not a route's. */
export function parseRuleAddress(text: string | null): RulePlace | undefined {
  const [, written = "Ingress", namespace, name, rule, path] =
    /^(?:(\w+)\/)?([^/]+)\/([^/]+)\/(\d+)\/(\d+)$/.exec(text ?? "") ?? [];
  const kind = written as RulePlace["kind"];
  return namespace && name
    ? { kind, namespace, name, rule: Number(rule), path: Number(path) }
    : undefined;
}
