import { append, entryOf } from "@/lib/shared/collections";
import type { FieldPath } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { toBytes } from "../../bytes";
import { defineControllerQuery } from "../../controller-query";
import { matchPattern } from "../../pcre/match";
import { compilePattern } from "../../pcre/parse";
import { defaultRuleOf, pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { ruleKey } from "../../rules";
import type { Backend, Rule } from "@/lib/route-kinds/types";
import type { Request } from "../../types";
import { isOn, type ParsedIngress } from "./load";
import { pathAsCompiled } from "./locations";
import { serverOf } from "./server";
import type { NginxController } from "./settings";
import { canaryIngresses, canaryOwner, upstreamName } from "./upstreams";

export interface Canary {
  backend: Backend;
  rule: Rule;
  /** The Ingress whose header, cookie and weight decide. Missing when an ordinary Ingress owns the upstream. */
  policy?: ParsedIngress;
}

interface CanaryPlan {
  /** Only the oldest canary of a primary upstream is ever used. */
  byPrimary: Map<string, Canary>;
  /** The primary rule that each canary rule attached to, by rule key. */
  primaries: Map<string, Rule>;
  /** Upstreams that the controller deleted because a canary path naming them had no primary. */
  deleted: Set<string>;
  /** By the namespace/name of a `default-backend`, the primary upstreams whose canary it may inherit. */
  byStandIn: Map<string, string[]>;
}

export const canaryPlan = defineControllerQuery(
  "nginx-canaries",
  () => "",
  (snapshot: Snapshot, controller: NginxController): CanaryPlan => {
    const plan: CanaryPlan = {
      byPrimary: new Map(),
      primaries: new Map(),
      deleted: new Set(),
      byStandIn: new Map(),
    };
    for (const { ingress } of canaryIngresses(snapshot, controller)) {
      // The default backend comes first, so it takes its primaries even if a path then deletes it.
      for (const rule of [defaultRuleOf(ingress), ...pathRulesOf(ingress)]) {
        if (rule?.backend && !plan.deleted.has(upstreamName(rule.backend)))
          merge(snapshot, controller, plan, rule, rule.backend);
      }
    }
    return plan;
  },
);

function merge(
  snapshot: Snapshot,
  controller: NginxController,
  plan: CanaryPlan,
  rule: Rule,
  backend: Backend,
): void {
  const server = serverOf(snapshot, controller, rule.host);
  if (!server) return;
  const path = pathAsCompiled(controller.settings, rule.path);
  for (const location of server.declared) {
    if (!location.rule?.backend) continue;
    const primary = upstreamName(location.rule.backend);
    if (primary === upstreamName(backend)) return;
    if (plan.deleted.has(primary) || canaryOwner(snapshot, controller, location.rule.backend))
      continue;
    if (
      !rule.isDefault &&
      (location.path !== path || location.exact !== (rule.pathType === "Exact"))
    )
      continue;
    plan.primaries.set(ruleKey(rule), location.rule);
    const standIn = location.owner?.values.get("default-backend");
    if (standIn) append(plan.byStandIn, `${location.rule.backend.namespace}/${standIn}`, primary);
    if (!plan.byPrimary.has(primary))
      plan.byPrimary.set(primary, {
        backend,
        rule,
        policy: canaryOwner(snapshot, controller, backend),
      });
  }
  if (!plan.primaries.has(ruleKey(rule))) plan.deleted.add(upstreamName(backend));
}

/** The controller reads the paths of each rule of a canary without checking that it has any. */
export function fatalCanaryRule(loaded: ParsedIngress): FieldPath | undefined {
  if (loaded.dropped || !isOn(loaded, "canary")) return undefined;
  const index = loaded.ingress.spec?.rules?.findIndex(({ http }) => !http) ?? -1;
  return index < 0 ? undefined : ["spec", "rules", index];
}

export type CanaryChoice =
  | { pick: "canary" | "primary"; why: string }
  | { pick: "either"; weight: number; total: number }
  | { pick: "unknown"; why: string };

export function cookieOf(request: Request, name: string): string | undefined {
  const pairs = (request.headers.cookie ?? "").split(";").map((pair) => pair.split(/=(.*)/s));
  return pairs.find(([key]) => key?.trim().toLowerCase() === name.toLowerCase())?.[1]?.trim();
}

/** The header decides first, then the cookie, then the weight. */
export function chooseCanary({ values }: ParsedIngress, request: Request): CanaryChoice {
  const headerName = values.get("canary-by-header");
  const header =
    headerName && entryOf(request.headers, headerName.toLowerCase().replaceAll("_", "-"));
  if (header) {
    const [value, pattern] = [
      values.get("canary-by-header-value"),
      values.get("canary-by-header-pattern"),
    ];
    const why = `The header ${headerName}`;
    if (value !== undefined) {
      if (header === value) return { pick: "canary", why };
    } else if (pattern !== undefined) {
      const compiled = compilePattern(`(?-i)${toBytes(pattern)}`);
      // The balancer gives up on the error, before it looks at the cookie or the weight.
      if (compiled.state === "invalid")
        return { pick: "primary", why: `${why}, whose pattern does not compile,` };
      const match = matchPattern(compiled, toBytes(header));
      if (match.state === "unknown")
        return { pick: "unknown", why: `canary-by-header-pattern cannot be run: ${match.reason}.` };
      if (match.state === "matched") return { pick: "canary", why };
    } else if (header === "always" || header === "never")
      return { pick: header === "always" ? "canary" : "primary", why };
  }

  const cookieName = values.get("canary-by-cookie");
  const cookie = cookieName && cookieOf(request, cookieName);
  if (cookie === "always" || cookie === "never")
    return { pick: cookie === "always" ? "canary" : "primary", why: `The cookie ${cookieName}` };

  const weight = Number(values.get("canary-weight") ?? 0);
  const total = Math.max(Number(values.get("canary-weight-total") ?? 0), 100);
  if (weight > 0 && weight < total) return { pick: "either", weight, total };
  return { pick: weight > 0 ? "canary" : "primary", why: `A weight of ${weight} in ${total}` };
}
