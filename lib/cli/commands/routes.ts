import { backendShares, describeMatches } from "@/lib/route-kinds/describe";
import { allRoutes } from "@/lib/route-kinds/lookups";
import type { Rule } from "@/lib/route-kinds/types";
import { runningControllers } from "@/lib/routing/controllers";
import { listRoutes, publicRoute } from "@/lib/routing/table";
import type { Route } from "@/lib/routing/types";
import { describeRef, qualifiedName } from "@/lib/snapshot/refs";
import { NEEDED_NEARBY, SELDOM_NEEDED } from "@/lib/sources/on-demand";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { ask } from "../questions";
import { withSource } from "../sources";
import { print, printJson, warn } from "../terminal";
import { table } from "../text/layout";

function headingOf(routes: readonly Route[]): string[] {
  const source = routes.every(({ rule }) => rule.source.kind === "Ingress") ? "INGRESS" : "SOURCE";
  return ["HOST", "PATH", "MATCH", "SERVICE", "REWRITE", source, "CONTROLLER", "STATE"];
}

function backendsOf(rule: Rule): string {
  const names = backendShares(rule).map(({ service, other, share }) => {
    if (!service) return other ? [other.kind, other.name, share].filter(Boolean).join(" ") : "-";
    const name =
      service.namespace === rule.source.namespace ? service.name : qualifiedName(service);
    return [[name, service.port].filter(Boolean).join(":"), share].filter(Boolean).join(" ");
  });
  return names.join(", ") || "-";
}

function rowOf({ rule, match, rewrite, controller, state, reason }: Route): string[] {
  const { source } = rule;
  return [
    rule.host || "*",
    rule.isDefault ? "(default)" : rule.path || "/",
    [match, ...describeMatches(rule)].join(", "),
    backendsOf(rule),
    rewrite ?? "-",
    source.kind === "Ingress" ? qualifiedName(source) : describeRef(source),
    // The workload in brackets would be the widest column by far.
    controller?.replace(/ \(.*/, "") ?? "-",
    reason ? `${state}: ${reason}` : state,
  ];
}

export async function run(flags: OutputFlags): Promise<ExitStatus> {
  const onDemand = flags.namespace ? NEEDED_NEARBY : SELDOM_NEEDED;
  const routes = await withSource(flags, { onDemand }, async (source) => {
    const { unseen } = allRoutes(source.snapshot, flags.namespace);
    if (unseen && source.type === "live") warn(`There may be more routes: ${unseen}`);
    await ask(source, runningControllers);
    return ask(source, (snapshot) => listRoutes(snapshot, { namespace: flags.namespace }));
  });
  if (flags.output === "json") printJson(routes.map((route) => publicRoute(route)));
  else print(routes.length > 0 ? table(headingOf(routes), routes.map(rowOf)) : ["No routes."]);
  return EXIT.fine;
}
