import { perObject } from "@/lib/shared/collections";
import type { KubeObject } from "@/lib/snapshot/objects";
import { describe } from "@/lib/snapshot/refs";
import { isRoute, rulesOf } from ".";
import { MOST_RULES } from "./limits";

/** An annotation applies to every rule, and every answer of each may quote it. */
const MOST_REPEATED_MB = 4;

/** Kubernetes allows 256 kB of annotations, so this many rules always fit. */
const FEW_RULES = 16;

const annotationBytesOf = perObject(
  ({ metadata }: KubeObject): number => JSON.stringify(metadata.annotations ?? {}).length,
);

/**
 * Why a route is too large to check or compare, if it is. It keeps its rules, so that a trace and
 * the checks of other objects still see them.
 */
export function whyOversized(object: KubeObject): string | undefined {
  if (!isRoute(object)) return undefined;
  const { length } = rulesOf(object);
  if (length > MOST_RULES)
    return `${describe(object)} has more than ${MOST_RULES.toLocaleString("en-US")} rules, which is the limit for one route.`;
  return length > FEW_RULES && length * annotationBytesOf(object) > MOST_REPEATED_MB << 20
    ? `The annotations of ${describe(object)}, counted once for each of its rules, come to more than ${MOST_REPEATED_MB} MB, which is the limit for one route.`
    : object.notes?.oversized;
}
