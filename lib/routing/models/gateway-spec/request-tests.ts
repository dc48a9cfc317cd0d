import type { Rule } from "@/lib/route-kinds/types";
import { unique } from "@/lib/shared/collections";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { toBytes } from "../../bytes";
import { listenerFor, listenersOf } from "../../gateway-api";
import {
  conditionsOf,
  exactly,
  searchedOrWhole,
  segments,
  type HostTests,
  type OtherHost,
  type RuleTests,
  type TextTest,
} from "../../request-tests";
import { describeRule } from "../../rules";
import type { GatewayController } from "./controllers";
import { routeFilterOf } from "./envoy";
import { listenerPortsOf } from "./listener";
import { assumedListenerKey, stemOf, tablesOn } from "./table";

function pathTestsOf({ path, pathType }: Rule): TextTest[] {
  if (pathType === "Exact") return [exactly(path)];
  if (pathType === "Prefix") return segments(path);
  return [...searchedOrWhole(toBytes(path)), { is: "re2", text: toBytes(`^${path}`) }];
}

/** An HTTPRouteFilter changes only the paths that its own pattern matches. */
function rewritePatternsOf(snapshot: Snapshot, { filters = [] }: Rule): TextTest[] {
  return filters.flatMap((filter) => {
    const pattern = routeFilterOf(snapshot, filter)?.urlRewrite?.path.replaceRegexMatch.pattern;
    return pattern ? { is: "re2", text: toBytes(pattern) } : [];
  });
}

function ruleTestsOf(snapshot: Snapshot, rule: Rule): RuleTests {
  const changes = [rule, ...rule.backends]
    .flatMap(({ filters = [] }) => filters)
    .filter(({ type }) => type !== "other")
    .flatMap((filter): object | [] => {
      const { field: _field, ...change } = filter;
      return filter.type === "extension"
        ? (routeFilterOf(snapshot, filter)?.urlRewrite ?? [])
        : change;
    });
  return {
    paths: [...pathTestsOf(rule), ...rewritePatternsOf(snapshot, rule)],
    conditions: conditionsOf(rule),
    rewrite: changes.length > 0 ? JSON.stringify([stemOf(rule.path), changes]) : undefined,
    rule,
    unproven:
      rule.backends.length > 1 && rule.backends.some(({ filters }) => filters?.length)
        ? `The backends of ${describeRule(rule)} have filters of their own.`
        : undefined,
  };
}

export function requestTestsOf(
  snapshot: Snapshot,
  { settings }: GatewayController,
  host: string,
): HostTests {
  const { parent, unseen } = settings;
  const all = listenersOf(snapshot, parent);
  const listeners = [...listenerPortsOf(snapshot, parent).keys()].flatMap(
    (port) => listenerFor(all, port, host) ?? [],
  );
  const keys =
    unseen?.what === "parent"
      ? [assumedListenerKey(parent, "http"), assumedListenerKey(parent, "https")]
      : listeners.map(({ key }) => key);
  const tables = keys.flatMap((key) => tablesOn(snapshot, key, host));
  return {
    rules: unique(tables.flatMap(({ entries }) => entries.map(({ rule }) => rule))).map((rule) =>
      ruleTestsOf(snapshot, rule),
    ),
    listeners: listeners.map(({ protocol, port }) => ({
      scheme: protocol === "HTTP" ? "http" : "https",
      port,
    })),
    unproven: unseen?.reason ?? (all.unseen && `More ListenerSets may exist: ${all.unseen}`),
  };
}

export function listenerHostsOf(snapshot: Snapshot, { settings }: GatewayController): OtherHost[] {
  const names = listenersOf(snapshot, settings.parent).items.flatMap(
    ({ hostname }) => hostname || [],
  );
  return unique(names).map((name) => ({ name }));
}
