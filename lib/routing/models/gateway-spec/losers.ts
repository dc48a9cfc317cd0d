import { rulesNaming } from "@/lib/route-kinds";
import type { GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import { append } from "@/lib/shared/collections";
import { defineQuery, type Snapshot } from "@/lib/snapshot/snapshot";
import { MAX_LOSERS } from "../../answers";
import {
  describeListener,
  gatewayRoutesOnHost,
  hostnamesCovering,
  intersectHostnames,
  type Attachment,
} from "../../gateway-api";
import { newBudget } from "../../pcre/match";
import { describeRule } from "../../rules";
import type { Loser, Request } from "../../types";
import { attachmentsTo, controllersOf, type GatewayController } from "./controllers";
import { matchEntry } from "./match";
import { whyBefore } from "./precedence";
import { type Entry, type Table } from "./table";

function whyElsewhere(attachments: readonly Attachment[], host: string): string {
  const attached = attachments
    .flatMap(({ listeners }) => listeners)
    .map(({ listener }) => listener);
  const serving = attached.find(({ hostname }) => intersectHostnames(hostname, host) !== undefined);
  const failure = attachments.flatMap((each) => (each.state === "attached" ? [] : each.reason))[0];
  if (serving)
    return `It is on the ${describeListener(serving)} (${serving.protocol}, port ${serving.port}), which does not serve this request.${failure ? ` ${failure}` : ""}`;
  return failure ?? `No listener that it attaches to takes ${host}.`;
}

/** So that each of many Gateways looks only at its own routes. */
const routesByController = defineQuery(
  "gateway-routes-by-controller",
  (host: string) => host,
  (snapshot: Snapshot, host: string) => {
    const routes = new Map<string, GatewayRoute[]>();
    for (const route of gatewayRoutesOnHost(snapshot, host))
      for (const { id } of controllersOf(snapshot, route)) append(routes, id, route);
    return routes;
  },
);

/** The rules for this host that ask for the Gateway, and are in none of the tables. */
export function strayRules(
  snapshot: Snapshot,
  controller: GatewayController,
  host: string,
  tables: readonly Table[],
): Loser[] {
  const served = new Set(tables.flatMap(({ entries }) => entries.map(({ rule }) => rule)));
  const losers: Loser[] = [];
  for (const name of [...hostnamesCovering(host), ""])
    for (const route of routesByController(snapshot, name).get(controller.id) ?? []) {
      if (losers.length >= MAX_LOSERS) return losers;
      const rules = rulesNaming(route, name).filter((rule) => !served.has(rule));
      const attachments = rules.length > 0 ? attachmentsTo(snapshot, controller, route) : [];
      if (attachments.length === 0) continue;
      const reason = whyElsewhere(attachments, host);
      losers.push(...rules.map((rule) => ({ rule, reason })));
    }
  return losers;
}

/** Those on the listener that did not win, the ones that match first. */
export function beatenRules(
  { settings: { dialect } }: GatewayController,
  request: Request,
  entries: readonly Entry[],
  winner: Entry | undefined,
): Loser[] {
  const budget = newBudget();
  const [matching, missing]: [Loser[], Loser[]] = [[], []];
  for (const entry of entries) {
    if (entry === winner) continue;
    const { rule, route } = entry;
    const verdict = matchEntry(entry, request, budget, dialect);
    if (verdict.state === "missed") missing.push({ rule, reason: verdict.reason });
    else if (!dialect && winner?.route.kind !== route.kind)
      matching.push({
        rule,
        reason: "An older route of the other kind, HTTPRoute or GRPCRoute, has this hostname.",
      });
    else if (winner) {
      const why = whyBefore(winner, entry, dialect, request.path) ?? "is tried first";
      const how = verdict.state === "matched" ? "matches" : "may match";
      matching.push({ rule, reason: `It ${how}, but ${describeRule(winner.rule)} ${why}.` });
    } else matching.push({ rule, reason: "Only the rules of a more specific hostname are tried." });
  }
  return [...matching, ...missing].slice(0, MAX_LOSERS);
}
