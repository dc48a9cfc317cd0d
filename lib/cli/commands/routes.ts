import { listRoutes, publicRoute } from "@/lib/routing/table";
import type { Route } from "@/lib/routing/types";
import { unseenReason } from "@/lib/snapshot/coverage";
import { qualifiedName } from "@/lib/snapshot/refs";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { withSource } from "../sources";
import { print, printJson, warn } from "../terminal";
import { table } from "../text/layout";

const HEADING = ["HOST", "PATH", "MATCH", "SERVICE", "REWRITE", "INGRESS", "CONTROLLER", "STATE"];

function rowOf({ rule, match, rewrite, controller, state, reason }: Route): string[] {
  const { backend } = rule;
  return [
    rule.host || "*",
    rule.isDefault ? "(default)" : rule.path || "/",
    match,
    backend ? [backend.name, backend.port].filter(Boolean).join(":") : "-",
    rewrite ?? "-",
    qualifiedName(rule.source),
    // The workload in brackets would be the widest column by far.
    controller?.replace(/ \(.*/, "") ?? "-",
    reason ? `${state}: ${reason}` : state,
  ];
}

export async function run(flags: OutputFlags): Promise<ExitStatus> {
  const routes = await withSource(flags, {}, ({ type, snapshot }) => {
    const unseen = unseenReason(snapshot.coverage, "Ingress", flags.namespace);
    if (unseen && type === "live") warn(`There may be more routes: ${unseen}`);
    return listRoutes(snapshot, { namespace: flags.namespace });
  });
  if (flags.output === "json") printJson(routes.map((route) => publicRoute(route)));
  else print(routes.length > 0 ? table(HEADING, routes.map(rowOf)) : ["No routes."]);
  return EXIT.fine;
}
