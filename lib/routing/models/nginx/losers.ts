/** Why each other rule of a host did not answer a request. */
import { rulesNaming } from "@/lib/route-kinds";
import { ingressesOnHost } from "@/lib/route-kinds/ingress/lookups";
import type { Rule } from "@/lib/route-kinds/types";
import { groupBy, unique, uniqueBy } from "@/lib/shared/collections";
import type { Ingress } from "@/lib/snapshot/objects";
import { sameRef } from "@/lib/snapshot/refs";
import { MAX_LOSERS } from "../../answers";
import { fromBytes, lowerAscii } from "../../bytes";
import { canaryTriggers } from "../../canaries";
import { isClaimedBy } from "../../claims";
import { literalPrefix } from "../../pcre/sample";
import { describeRule, ruleKey, sameRule, wildcardOf } from "../../rules";
import type { Answer, Loser } from "../../types";
import { canaryPlan } from "./canary";
import { loadIngress } from "./load";
import { pathAsCompiled, type Location } from "./locations";
import { matchingLocations, selectLocation } from "./match";
import { readNginx } from "./read";
import type { Context } from "./trace";
import { upstreamStateOf } from "./upstream-answer";

/** For a rule that matches too. `chosen` is the location that gave the answer. */
function whyBeaten({ controller, server }: Context, rule: Rule, chosen?: Location): string {
  if (!chosen?.rule) return "It matches, but something else decides this request first.";
  const winner = describeRule(chosen.rule);
  const own = pathAsCompiled(controller.settings, rule.path);
  const other = pathAsCompiled(controller.settings, chosen.rule.path);
  if (chosen.rule.pathType === "Exact" && (!server.regexCause || own === other))
    return server.regexCause
      ? `It matches, but ${winner} has the same path, as Exact, and is tried first.`
      : `It matches, but ${winner} is Exact, which wins.`;
  if (other.length > own.length)
    return server.regexCause
      ? "It matches, but longer patterns are tried first."
      : `It matches, but ${winner} is longer.`;
  return own === other
    ? `It matches, but ${winner} has the same path, and is tried first.`
    : `It matches, but ${winner} is as long and sorts after it, and so is tried first.`;
}

/** Undefined when the canary gets this request, or a share of such requests. */
function whyCanaryLost(
  { snapshot, controller }: Context,
  ingress: Ingress,
  rule: Rule,
  result: Answer,
): string | undefined {
  const primary = canaryPlan(snapshot, controller).primaries.get(ruleKey(rule));
  const lead = `It is a canary of ${primary ? describeRule(primary) : "another rule"}`;
  if (
    result.steps.some(({ hop, object }) => hop === "rule" && object && sameRef(object, rule.source))
  )
    return sameRule(primary, result.rule) ? undefined : `${lead}.`;
  const backend = rule.backend && upstreamStateOf(snapshot, controller, rule.backend);
  if (backend?.state === "down") return `${lead}, and gets no requests. ${backend.text}`;
  const { values } = loadIngress(snapshot, controller, ingress);
  const triggers = canaryTriggers((name) => values.get(name));
  return triggers ? `${lead}, for requests with ${triggers}.` : `${lead}.`;
}

/** Those that match, or would if they were loaded, come first. */
export function losersOf(context: Context, result: Answer): Loser[] {
  const { snapshot, controller, request, server, path } = context;
  const matching = matchingLocations(server, path).flatMap(({ rule }) => rule ?? []);
  const matchingByPath = groupBy(matching, (rule) => rule.path);
  const lowered = lowerAscii(path);
  const contenders = new Set(matching.map(({ source }) => source.name));
  const { location } = selectLocation(server, path);
  const chosen = result.rule && sameRule(location?.rule, result.rule) ? location : undefined;
  // An Exact rule of the same path leaves a Prefix rule no location for the path itself.
  const matches = (rule: Rule): boolean =>
    (matchingByPath.get(rule.path)?.some((each) => sameRule(each, rule)) ?? false) ||
    (!server.regexCause && pathAsCompiled(controller.settings, rule.path) === path) ||
    (rule.path === chosen?.rule?.path && chosen.rule.pathType === "Exact" && chosen.path === path);

  const losers: Loser[] = [];
  for (const host of unique([request.host, server.host, wildcardOf(request.host) ?? "", ""])) {
    const isPassedOver = host !== server.host && host !== request.host && server.host !== "";
    for (const ingress of ingressesOnHost(snapshot, host).items) {
      // On a crowded host, only a rule that matches would still make it into the list.
      if (losers.length >= MAX_LOSERS && !contenders.has(ingress.metadata.name)) continue;
      if (!isClaimedBy(snapshot, controller, ingress)) continue;
      for (const rule of rulesNaming(ingress, host)) {
        if (rule.isDefault || sameRule(rule, result.rule)) continue;
        const isOnPath = lowered.startsWith(literalPrefix(rule.path));
        if (losers.length >= MAX_LOSERS && !isOnPath && !matches(rule)) continue;
        const { reason, state } = readNginx(snapshot, controller, ingress, rule);
        if (reason && state === "dropped" && isOnPath && (host !== "" || server.host === ""))
          losers.unshift({ rule, reason });
        else if (isPassedOver)
          losers.push({
            rule,
            reason: `Rules for ${server.host} exist, and nginx never falls back to a wildcard or hostless rule.`,
          });
        else if (state === "canary") {
          const why = whyCanaryLost(context, ingress, rule, result);
          if (why) losers.push({ rule, reason: why });
        } else if (reason) losers.push({ rule, reason });
        else if (matches(rule)) losers.unshift({ rule, reason: whyBeaten(context, rule, chosen) });
        else losers.push({ rule, reason: `It does not match ${fromBytes(path)}.` });
      }
    }
  }
  return uniqueBy(losers, ({ rule }) => ruleKey(rule));
}
