import { dump } from "js-yaml";
import { UserError } from "@/lib/shared/errors";
import { nginxIngressOf, setAnnotation } from "@/lib/checks/ingress-facts";
import { claimsOf } from "@/lib/routing/claims";
import { isTraefik, isServedByIngressProvider } from "@/lib/routing/models/traefik";
import { sentWith, type SentWith } from "@/lib/routing/example-matches";
import { NGINX_PREFIX } from "@/lib/routing/models/nginx";
import {
  adapterOf,
  routeAt,
  rulesOf,
  type RouteKindName,
  type RouteObject,
} from "@/lib/route-kinds";
import { positionsOf } from "@/lib/route-kinds/describe";
import type { Mapping, RouteChange } from "@/lib/routing/types";
import type { PathEditor, Rule, RulePath } from "@/lib/route-kinds/types";
import { patched, patchFor, reingest, updateTo } from "@/lib/snapshot/changes";
import type { Ingress } from "@/lib/snapshot/objects";
import { qualifiedName } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { compareSnapshots } from "./compare";
import type { Diff } from "./diff";
import { mappingsOf } from "./mappings";
import { publicFinding } from "./select";
import type { PublicFinding } from "./types";

/** Names a rule by its `positionsOf`. */
export interface RuleAddress {
  /** By default Ingress. */
  kind?: RouteKindName;
  namespace: string;
  name: string;
  rule: number;
  path: number;
}

export interface RuleDraft extends RulePath {
  /** Empty for none. */
  rewriteTarget: string;
}

export interface Playground extends Diff {
  /** As stored. */
  current: RuleDraft;
  draft: RuleDraft;
  /** Empty when the path cannot be edited. */
  pathTypes: readonly Rule["pathType"][];
  canRewrite: boolean;
  mappings: Mapping[];
  sent: SentWith;
  routeChanges: RouteChange[];
  resolves: string[];
  introduces: PublicFinding[];
  /** The edited object. */
  yaml: string;
  notes: string[];
}

const LONGEST_FIELD = 2_000;

const PARTIAL_YAML =
  "# Only the fields that are read. Copy the changed lines into your own manifest.\n";

function ruleAt(route: RouteObject, address: RuleAddress): Rule {
  const found = rulesOf(route).find((each) => {
    const { rule, path } = positionsOf(each);
    return !each.isDefault && rule === address.rule && path === address.path;
  });
  if (found) return found;
  throw new UserError(
    "not-found",
    `${route.kind} ${qualifiedName(address)} has no such path; it may have been edited.`,
  );
}

/** An Ingress has no field for it, so its controller's annotation stands in. */
function annotationRewrite(snapshot: Snapshot, ingress: Ingress): PathEditor["rewrite"] {
  const prefix = nginxIngressOf(snapshot, ingress)?.controller.settings.prefix ?? NGINX_PREFIX;
  const key = `${prefix}/rewrite-target`;
  return {
    target: ingress.metadata.annotations?.[key] ?? "",
    edits: (target) => [setAnnotation(key, target || undefined)],
  };
}

function annotationNotes(snapshot: Snapshot, ingress: Ingress, target: string): string[] {
  const deaf = claimsOf(snapshot, ingress).controllers.find((each) =>
    isTraefik(each) ? isServedByIngressProvider(snapshot, each, ingress) : each.byClass,
  );
  if (!deaf || !target) return [];
  return [
    `${deaf.name} ignores rewrite-target${isTraefik(deaf) ? "; it rewrites paths with Middlewares" : ""}.`,
  ];
}

function notesOn(
  snapshot: Snapshot,
  route: RouteObject,
  rule: Rule,
  { current, draft }: Pick<Playground, "current" | "draft">,
): string[] {
  const { kind } = route;
  const notes: string[] = [];
  const editor = adapterOf(route).pathEditor?.(route, rule);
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

  const owner = route.metadata.ownerReferences?.find(({ controller }) => controller);
  if (owner)
    notes.push(`${owner.kind} ${owner.name} generates this ${kind}, and may undo a direct edit.`);
  return notes;
}

function yamlOf({
  apiVersion,
  kind,
  metadata: { name, namespace, labels, annotations },
  spec,
}: RouteObject): string {
  const metadata = {
    name,
    namespace,
    labels,
    annotations: Object.keys(annotations ?? {}).length > 0 ? annotations : undefined,
  };
  const text = dump(
    { apiVersion, kind, metadata, spec },
    { lineWidth: -1, noRefs: true, skipInvalid: true },
  );
  // Other kinds lose fields as they arrive, such as the values of a header filter.
  return kind === "Ingress" ? text : PARTIAL_YAML + text;
}

/** Shows what a rule would do with another path, path type or rewrite target. Nothing is written. */
export function playRule(
  snapshot: Snapshot,
  address: RuleAddress,
  edits: Partial<RuleDraft> = {},
  ignore: readonly string[] = [],
): Playground {
  const { kind = "Ingress", namespace, name } = address;
  const route = routeAt(snapshot, { kind, namespace, name });
  if (!route)
    throw new UserError("not-found", `${kind} ${qualifiedName(address)} is not in sight.`);
  const rule = ruleAt(route, address);
  const editor = adapterOf(route).pathEditor?.(route, rule);
  const rewrite = route.kind === "Ingress" ? annotationRewrite(snapshot, route) : editor?.rewrite;
  const current = {
    path: rule.path,
    pathType: rule.pathType,
    rewriteTarget: rewrite?.target ?? "",
  };
  const {
    path = current.path,
    pathType = current.pathType,
    rewriteTarget = current.rewriteTarget,
  } = edits;
  const draft = { path, pathType, rewriteTarget };
  if (Math.max(edits.path?.length ?? 0, edits.rewriteTarget?.length ?? 0) > LONGEST_FIELD) {
    throw new UserError(
      "bad-request",
      `A path or rewrite target may have at most ${LONGEST_FIELD} characters here.`,
    );
  }
  if (edits.pathType && !editor?.types.includes(pathType))
    throw new UserError("bad-request", `This ${kind} has no path type ${pathType}.`);

  // Without its notes, an object of a removed API version is edited in its converted form.
  const { notes: _dropped, ...manifest } = route;
  const isMoved = path !== current.path || pathType !== current.pathType;
  const patch = patchFor(manifest, [
    ...(isMoved && editor ? editor.edits(draft) : []),
    ...(rewrite?.edits(rewriteTarget, draft) ?? []),
  ]);
  const edited =
    patch.length > 0
      ? (reingest(patched(manifest, patch) ?? manifest, route) as RouteObject)
      : route;
  const after = snapshot.overlay([updateTo(edited)]);
  const { introduces, ...effects } = compareSnapshots(snapshot, after);
  return {
    current,
    draft,
    pathTypes: editor?.types ?? [],
    canRewrite: rewrite !== undefined,
    mappings: mappingsOf(after, ruleAt(edited, address), ignore),
    sent: sentWith(rule),
    ...effects,
    introduces: introduces.map((finding) => publicFinding(finding)),
    yaml: yamlOf(edited),
    notes: notesOn(snapshot, route, rule, { current, draft }),
  };
}
