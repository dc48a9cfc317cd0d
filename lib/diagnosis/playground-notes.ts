import { adapterOf, rulesOf, type RouteObject } from "@/lib/route-kinds";
import { positionsOf } from "@/lib/route-kinds/describe";
import type { Rule } from "@/lib/route-kinds/types";
import { claimsOf } from "@/lib/routing/claims";
import { isServedByIngressProvider, isTraefik } from "@/lib/routing/models/traefik";
import type { Ingress } from "@/lib/snapshot/objects";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Playground } from "./playground";

function annotationNotes(snapshot: Snapshot, ingress: Ingress, target: string): string[] {
  const deaf = claimsOf(snapshot, ingress).controllers.find((each) =>
    isTraefik(each) ? isServedByIngressProvider(snapshot, each, ingress) : each.byClass,
  );
  if (!deaf || !target) return [];
  return [
    `${deaf.name} ignores rewrite-target${isTraefik(deaf) ? "; it rewrites paths with Middlewares" : ""}.`,
  ];
}

/** What the mappings of a draft do not show. */
export function notesOn(
  snapshot: Snapshot,
  route: RouteObject,
  rule: Rule,
  { current, draft }: Pick<Playground, "current" | "draft">,
): string[] {
  const { kind } = route;
  const notes: string[] = [];
  const editor = adapterOf(route).pathEditor(route, rule);
  if (!editor)
    notes.push("This rule's match is more than one plain path, so it cannot be edited here.");
  const problem = editor?.problem?.(draft);
  if (problem) notes.push(`The API server would refuse this path: it ${problem}.`);

  if (claimsOf(snapshot, route).controllers.length === 0)
    notes.push(`No controller in sight takes this ${kind}, so its rules answer nothing.`);
  if (kind === "Ingress") notes.push(...annotationNotes(snapshot, route, draft.rewriteTarget));
  if (draft.rewriteTarget !== current.rewriteTarget) {
    const paths = rulesOf(route)
      .filter(({ isDefault }) => !isDefault)
      .map(positionsOf);
    const own = positionsOf(rule);
    if (kind === "Ingress" && paths.length > 1)
      notes.push("The rewrite target applies to every path of this Ingress.");
    else if (paths.some((other) => other.rule === own.rule && other.path !== own.path))
      notes.push(
        "The rewrite applies to every match of this rule, and the API server refuses a prefix rewrite on a rule with several.",
      );
  }
  return notes;
}
