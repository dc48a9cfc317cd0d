import { editRoute } from "@/lib/owners/edits";
import type { Rule } from "@/lib/route-kinds/types";
import type { Ingress } from "@/lib/snapshot/objects";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { FixDraft } from "../define";
import { setRuleField } from "../ingress-facts";

/** `/api` for a path such as `/api/*` or `/api/(.*)`. Undefined for any other. */
export function prefixMeantBy({ path }: Rule): string | undefined {
  const stem = /^([\w/.~-]*?)\/?(\*|\.\*|\(\.\*\))$/.exec(path)?.[1];
  return stem === "" ? "/" : stem;
}

/** For a wildcard that a cloud controller refuses. */
export function wildcardPathFix(
  snapshot: Snapshot,
  ingress: Ingress,
  rule: Rule,
  consequence: string,
): FixDraft[] {
  const path = prefixMeantBy(rule);
  if (!path) return [];
  const edits = [setRuleField(rule, "path", path), setRuleField(rule, "pathType", "Prefix")];
  const plan = editRoute(snapshot, ingress, edits);
  return [{ slug: "prefix", title: `Use the Prefix path ${path}`, plan, consequence }];
}
