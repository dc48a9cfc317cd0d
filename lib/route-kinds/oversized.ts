import type { KubeObject } from "@/lib/snapshot/objects";
import { describe } from "@/lib/snapshot/refs";
import { isRoute, rulesOf } from ".";
import { MOST_RULES } from "./limits";

/**
 * Why a route is too large to check or compare, if it is. It keeps its rules, so that a trace and
 * the checks of other objects still see them.
 */
export function whyOversized(object: KubeObject): string | undefined {
  if (!isRoute(object)) return undefined;
  return rulesOf(object).length > MOST_RULES
    ? `${describe(object)} has more than ${MOST_RULES.toLocaleString("en-US")} rules, which is the limit for one route.`
    : object.notes?.oversized;
}
