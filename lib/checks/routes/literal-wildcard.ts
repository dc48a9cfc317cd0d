import { editRoute } from "@/lib/owners/edits";
import { adapterOf, rulesOf } from "@/lib/route-kinds";
import type { ObjectOf } from "@/lib/snapshot/objects";
import { describe } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { fault, type Fault } from "../define";
import { claimsFor, exposureOf, urlsOf } from "../ingress-facts";
import { prefixMeantBy } from "./wildcard-path";

/** `/api/*` carried over from an Ingress. Gateway API has no wildcard in a PathPrefix or Exact path. */
export function literalWildcardsOf(snapshot: Snapshot, route: ObjectOf<"HTTPRoute">): Fault[] {
  return rulesOf(route).flatMap((rule) => {
    const path = prefixMeantBy(rule);
    if (!path || rule.pathType === "RegularExpression") return [];
    if (claimsFor(snapshot, route).controllers.length === 0) return [];
    const edits = adapterOf(route).pathEditor(route, rule)?.edits({ path, pathType: "Prefix" });
    return fault({
      key: rule.field.join("."),
      severity: "warning",
      at: [...rule.field, "path"],
      summary: `The path ${rule.path} of ${describe(route)} has a wildcard, but is matched literally.`,
      detail: `By the specification its * is plain text, so the URLs that it was written for do not match it. The PathPrefix ${path} covers everything below it.`,
      urls: urlsOf(snapshot, [rule]),
      fixes: [
        {
          slug: "use-prefix",
          title: `Use the PathPrefix ${path}`,
          plan: edits && editRoute(snapshot, route, edits),
          consequence:
            exposureOf(snapshot, route) ??
            "The rule starts answering, and may take requests from other rules.",
        },
      ],
    });
  });
}
