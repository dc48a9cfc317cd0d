import { dequal } from "dequal";
import { dump } from "js-yaml";
import { UserError } from "@/lib/shared/errors";
import { nginxIngressOf, setAnnotation } from "@/lib/checks/ingress-facts";
import { editRoute, type EditPlan } from "@/lib/owners/edits";
import { controllerReferenceOf } from "@/lib/owners/generated";
import { claimsOf } from "@/lib/routing/claims";
import { isTraefik, middlewaresOf, type NamedMiddleware } from "@/lib/routing/models/traefik";
import { sentWith, type SentWith } from "@/lib/routing/example-matches";
import { NGINX_PREFIX } from "@/lib/routing/models/nginx";
import { adapterOf, routeAt, type RouteObject } from "@/lib/route-kinds";
import { fingerprintOf } from "@/lib/route-kinds/describe";
import type { Mapping, RouteChange } from "@/lib/routing/types";
import type { PathEditor, Rule, RulePath } from "@/lib/route-kinds/types";
import { patched, patchFor, reingest, updateTo, type Edit } from "@/lib/snapshot/changes";
import type { Ingress } from "@/lib/snapshot/objects";
import { qualifiedName, refOf, sameRef, valueAt } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { compareSnapshots } from "./compare";
import type { Diff } from "./diff";
import { mappingsOf } from "./mappings";
import { notesOn } from "./playground-notes";
import { publicFinding } from "./select";
import { ruleAfterEdit, ruleAt, type RuleAddress } from "./rule-address";
import type { PublicFinding } from "./types";

export interface RuleDraft extends RulePath {
  /** Empty for none. */
  rewriteTarget: string;
}

export interface Playground extends Diff {
  /** Of the stored rule, for its address. */
  fingerprint: string;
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
  /** Those that the rule names, if Traefik serves it. */
  middlewares: NamedMiddleware[];
  /** For a generated route: the same edit, made where it lasts. */
  ownerEdit?: EditPlan;
  notes: string[];
}

const LONGEST_FIELD = 2_000;

const PARTIAL_YAML =
  "# Only the fields that are read. Copy the changed lines into your own manifest.\n";

/** An Ingress has no field for it, so its controller's annotation stands in. */
function annotationRewrite(snapshot: Snapshot, ingress: Ingress): PathEditor["rewrite"] {
  const prefix = nginxIngressOf(snapshot, ingress)?.controller.settings.prefix ?? NGINX_PREFIX;
  const key = `${prefix}/rewrite-target`;
  return {
    target: ingress.metadata.annotations?.[key] ?? "",
    edits: (target) => [setAnnotation(key, target || undefined)],
  };
}

function atOwner(
  snapshot: Snapshot,
  route: RouteObject,
  edits: readonly Edit[],
): { plan?: EditPlan; notes: string[] } {
  const owner = controllerReferenceOf(route);
  if (!owner) return { notes: [] };
  const note = `${owner.kind} ${owner.name} generates this ${route.kind}, and may undo a direct edit.`;
  if (edits.length === 0) return { notes: [note] };
  const plan = editRoute(snapshot, route, edits);
  if (!plan) return { notes: [`${note} It has no field for this change.`] };
  return plan.changes.some(({ object }) => !sameRef(object, refOf(route)))
    ? { plan, notes: [note] }
    : { notes: [plan.caveat ?? note] };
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
  const editor = adapterOf(route).pathEditor(route, rule);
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
  const changed = [
    ...(isMoved && editor ? editor.edits(draft) : []),
    ...(rewrite?.edits(rewriteTarget, draft) ?? []),
  ].filter((edit) => !dequal(edit.value, valueAt(manifest, edit.path)));
  const patch = patchFor(manifest, changed);
  const edited =
    patch.length > 0
      ? (reingest(patched(manifest, patch) ?? manifest, route) as RouteObject)
      : route;
  const after = snapshot.overlay([updateTo(edited)]);
  const { introduces, ...effects } = compareSnapshots(snapshot, after);
  const owner = atOwner(snapshot, route, changed);
  const traefik = claimsOf(snapshot, route).controllers.find(isTraefik);
  return {
    fingerprint: fingerprintOf(rule),
    current,
    draft,
    pathTypes: editor?.types ?? [],
    canRewrite: rewrite !== undefined,
    mappings: mappingsOf(after, ruleAfterEdit(edited, rule), ignore),
    sent: sentWith(rule),
    ...effects,
    introduces: introduces.map((finding) => publicFinding(finding)),
    yaml: yamlOf(edited),
    middlewares: traefik ? middlewaresOf(snapshot, traefik, route, rule) : [],
    ownerEdit: owner.plan,
    notes: [...notesOn(snapshot, route, rule, { current, draft }), ...owner.notes],
  };
}
