import { append, perObject, unique } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import type { Ingress } from "@/lib/snapshot/objects";
import { describe } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { newBudget } from "../../pcre/match";
import { compilePattern } from "../../pcre/parse";
import { literalPrefix, sampleOf } from "../../pcre/sample";
import { rivalsCovering } from "../../regions/partition";
import { describeRule, ruleKey, sameRule } from "../../rules";
import { hostsOf } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import type { RuleReading } from "../../types";
import { canaryPlan } from "./canary";
import { isOn, loadIngress, type ParsedIngress } from "./load";
import { rewrites, FEW_LOCATIONS, type Location } from "./locations";
import { normalisePath, selectLocation } from "./match";
import { patternTestOf } from "./request-tests";
import { serverOf, type Server } from "./server";
import type { NginxController } from "./settings";
import { canaryOwner, upstreamName } from "./upstreams";

const locationsByRule = perObject((server: Server) => {
  const byRule = new Map<string, Location[]>();
  for (const location of server.locations)
    if (location.rule) append(byRule, ruleKey(location.rule), location);
  return byRule;
});

export function locationsOf(server: Server, rule: Rule): Location[] {
  if (server.locations.length <= FEW_LOCATIONS)
    return server.locations.filter((location) => sameRule(location.rule, rule));
  return locationsByRule(server).get(ruleKey(rule)) ?? [];
}

export function readNginx(
  snapshot: Snapshot,
  controller: NginxController,
  ingress: Ingress,
  rule: Rule,
): RuleReading {
  const loaded = loadIngress(snapshot, controller, ingress);
  const server = serverOf(snapshot, controller, rule.host);
  const match = rule.isDefault
    ? "default"
    : server?.regexCause
      ? "regex"
      : rule.pathType === "Exact"
        ? "exact"
        : "prefix";
  const dropped = (reason: string): RuleReading => ({ match, state: "dropped", reason });

  if (loaded.dropped)
    return dropped(`The controller ignores the whole Ingress: ${loaded.dropped.reason}.`);
  if (!rule.backend) return dropped("ingress-nginx serves only Service backends.");
  if (isOn(loaded, "canary")) {
    const standing = readCanary(snapshot, controller, rule);
    return { match, ...standing, ...(standing.state !== "canary" && { cause: "canary" }) };
  }
  if (rule.isDefault) return { match, ...readDefault(snapshot, controller, loaded, rule) };

  const by = server?.discarded?.get(ruleKey(rule));
  if (by)
    return {
      match,
      state: "shadowed",
      by,
      reason: `${describeRule(by)} has the same path and type, and comes first.`,
    };
  const locations = server ? locationsOf(server, rule) : [];
  if (!server || locations.length === 0) {
    const canary = canaryOwner(snapshot, controller, rule.backend);
    return dropped(
      `The older canary ${canary ? describe(canary.ingress) : "Ingress"} uses the same Service and port, so the controller skips this path.`,
    );
  }

  const redirect =
    loaded.values.get("temporal-redirect") ?? loaded.values.get("permanent-redirect");
  const rewrite = redirect ? `redirect to ${redirect}` : locations.find(rewrites)?.target;
  const hidden = hiddenByPattern(server, rule, locations);
  return hidden ? { match, rewrite, ...hidden } : { match, rewrite, state: "active" };
}

type Standing = Pick<RuleReading, "state" | "reason" | "by">;

/** The earlier locations that between them take every path of this one, if there are such. */
function locationsHiding(server: Server, location: Location): Location[] | undefined {
  const own = patternTestOf(location);
  const sample = normalisePath(sampleOf(compilePattern(own.text)) ?? "");
  const crowd = server.locations.length;
  const selection =
    sample === undefined ? undefined : selectLocation(server, sample, newBudget(crowd));
  if (selection?.state === "unknown" && selection.location) return undefined;
  const first = selection?.state === "matched" ? selection.location : undefined;
  if (sameRule(first?.rule, location.rule)) return undefined;

  const covering = (rivals: Location[]): Location[] | undefined =>
    rivalsCovering(own, rivals.map(patternTestOf), crowd)?.flatMap(
      (position) => rivals[position] ?? [],
    );
  const position = server.locations.indexOf(location);
  const lead = literalPrefix(location.path);
  const mayOverlap = ({ path }: Location): boolean =>
    lead.startsWith(literalPrefix(path)) || literalPrefix(path).startsWith(lead);
  return (
    (first && server.locations.indexOf(first) < position ? covering([first]) : undefined) ??
    covering(server.locations.slice(0, position).filter(mayOverlap))
  );
}

/** Every explained trace on a host asks this of its other rules. */
const hidersOn = perObject((server: Server) =>
  perObject((location: Location) => locationsHiding(server, location)),
);

function hiddenByPattern(server: Server, rule: Rule, locations: Location[]): Standing | undefined {
  if (!server.regexCause) return undefined;
  const winners: Location[] = [];
  for (const location of locations) {
    const hiding = hidersOn(server)(location);
    if (!hiding) return undefined;
    winners.push(...hiding.filter((other) => !sameRule(other.rule, rule)));
  }
  const names = unique(
    winners.map((each) => (each.rule ? describeRule(each.rule) : "the default backend's ^/")),
  );
  return {
    state: "shadowed",
    by: winners[0]?.rule,
    reason:
      names.length === 1
        ? `In regex mode ${names[0]} is tried first and matches all that this path does.`
        : `In regex mode ${listOf(names)} are tried first, and between them match all that this path does.`,
  };
}

function readCanary(snapshot: Snapshot, controller: NginxController, rule: Rule): Standing {
  const plan = canaryPlan(snapshot, controller);
  const primary = plan.primaries.get(ruleKey(rule));
  if (!primary?.backend || !rule.backend)
    return {
      state: "dropped",
      reason: "No ordinary Ingress has the same host, path and path type with another backend.",
    };
  const used = plan.byPrimary.get(upstreamName(primary.backend));
  if (used && upstreamName(used.backend) !== upstreamName(rule.backend)) {
    return {
      state: "shadowed",
      by: used.rule,
      reason: `Only the oldest canary of a backend is used, and that is ${describeRule(used.rule)}.`,
    };
  }
  if (plan.deleted.has(upstreamName(rule.backend)))
    return {
      state: "dropped",
      reason:
        "Another canary path to this Service has no primary, so the controller deletes the upstream.",
    };
  if (!used?.policy)
    return {
      state: "dropped",
      reason:
        "An older ordinary Ingress uses the same Service and port, so the canary settings are ignored.",
    };
  return { state: "canary", reason: `It is a canary of ${describeRule(primary)}.` };
}

function readDefault(
  snapshot: Snapshot,
  controller: NginxController,
  { ingress }: ParsedIngress,
  rule: Rule,
): Standing {
  const hosts = ingress.spec?.rules?.length ? hostsOf(ingress) : [""];
  const roots = hosts.map((host) => serverOf(snapshot, controller, host)?.declared[0]);
  if (roots.some((root) => sameRule(root?.rule, rule))) return { state: "active" };
  const by = roots.find((root) => root?.rule)?.rule;
  const reason = by
    ? `${describeRule(by)} takes the unmatched paths.`
    : "Only the oldest Ingress of a named host, or one with no rules, sets the default backend.";
  return { state: "shadowed", by, reason };
}
