import { unique } from "@/lib/shared/collections";
import { isGatewayRoute } from "@/lib/routing/gateway-api";
import { wholeRuleFailureOf } from "@/lib/routing/models/gateway-spec";
import { adapterOf, type RouteObject } from "@/lib/route-kinds";
import type { Edit } from "@/lib/snapshot/changes";
import type { FieldPath } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import type { Fault } from "../define";
import { claimsFor, type BackendRule } from "../ingress-facts";

export function backendField({ backends: [{ field }] }: BackendRule, key: string): FieldPath {
  return [...field, key];
}

/** One edit for each place where these rules' backends are written. */
export function backendEdits(
  route: RouteObject,
  rules: readonly BackendRule[],
  to: { name: string } | { port: number },
): Edit[] {
  return unique(rules.map(({ backends: [target] }) => target)).map((target) =>
    adapterOf(route).editBackend(target, to),
  );
}

/** What follows from a backend that cannot be resolved. */
export function outcomeOf(
  snapshot: Snapshot,
  route: RouteObject,
  rules: readonly BackendRule[],
): Pick<Fault, "severity" | "detail" | "explains"> {
  const explains = [CAUSE.references(route)];
  if (!isGatewayRoute(route))
    return { detail: "Requests to these paths do not reach the app.", explains };
  const [failure] = claimsFor(snapshot, route).controllers.flatMap(
    (each) => wholeRuleFailureOf(each) ?? [],
  );
  return rules.every(({ backends: [{ weight }] }) => weight === 0)
    ? {
        severity: "warning",
        detail: `Its weight is 0, and requests will get 500 once it is raised.${failure ? ` They may already: ${failure}` : ""}`,
        explains,
      }
    : { detail: "Its share of the requests gets 500.", explains };
}
