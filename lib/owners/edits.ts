import type { RouteObject } from "@/lib/route-kinds";
import { changeFor, type Change, type Edit } from "@/lib/snapshot/changes";
import type {
  ArgoCd,
  Ingress,
  KubeObject,
  ObjectOf,
  RayCluster,
  Service,
} from "@/lib/snapshot/objects";
import { annotationPath, describe, namespaceOf, type FieldPath } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { argoBlocksOf, serverServiceName, type ArgoBlock } from "./argocd";
import { controllerOwnerOf, controllerReferenceOf } from "./generated";
import { ingressStyleOf, RAY_GATEWAY_CLASS, replacerOf } from "./kuberay";

/** Where some edits have to go in order to last. */
export interface EditPlan {
  changes: Change[];
  /** Why the change may not last. A fix with such a plan is never safe. */
  caveat?: string;
}

export const CLASS_FIELD: FieldPath = ["spec", "ingressClassName"];

type Target =
  | { is: "annotation"; key: string }
  | { is: "class" }
  | { is: "path"; field: string }
  | { is: "tls"; rest: FieldPath }
  | { is: "other" };

function targetOf({ path }: Edit): Target {
  if (path[1] === "annotations") return { is: "annotation", key: String(path[2]) };
  if (path[1] === "ingressClassName") return { is: "class" };
  if (path[1] === "tls") return { is: "tls", rest: path.slice(2) };
  return path.length === 7 && (path[6] === "path" || path[6] === "pathType")
    ? { is: "path", field: path[6] }
    : { is: "other" };
}

/**
 * Plans edits written against a route, or the Gateway that it enters by. For a generated one they go
 * to its owner, and to the live object too where that operator will not update it. Undefined when
 * none can last.
 */
export function editRoute(
  snapshot: Snapshot,
  object: RouteObject | ObjectOf<"Gateway" | "ListenerSet">,
  edits: readonly Edit[],
): EditPlan | undefined {
  if (object.kind === "Ingress") return editIngress(snapshot, object, edits);
  return controllerReferenceOf(object)?.kind === "RayService"
    ? editAtRayService(snapshot, object, edits)
    : editDirectly(object, edits);
}

/** KubeRay writes its Gateway's and HTTPRoute's spec back, and takes only the class from the RayService. */
function editAtRayService(
  snapshot: Snapshot,
  object: KubeObject,
  edits: readonly Edit[],
): EditPlan | undefined {
  if (!edits.every(({ path }) => path[1] === "gatewayClassName")) return undefined;
  const owner = controllerOwnerOf(snapshot, object);
  if (owner.state !== "present") return undefined;
  return editDirectly(
    owner.value,
    edits.map(({ value }) => ({ path: RAY_GATEWAY_CLASS, value })),
  );
}

function editIngress(
  snapshot: Snapshot,
  ingress: Ingress,
  edits: readonly Edit[],
): EditPlan | undefined {
  // Its fields are not where these edits point. Converting the manifest comes first.
  if (ingress.notes?.original) return undefined;
  const owner = controllerOwnerOf(snapshot, ingress);
  const exists =
    snapshot.get("Ingress", namespaceOf(ingress), ingress.metadata.name).state === "present";
  const live = exists ? ingress : undefined;
  if (owner.state === "present" && owner.value.kind === "RayCluster")
    return editRayIngress(snapshot, owner.value, live, edits);
  if (owner.state === "present" && owner.value.kind === "ArgoCD") {
    const block = argoBlocksOf(snapshot, owner.value).find(
      ({ ingressName }) => ingressName === ingress.metadata.name,
    );
    if (block) return editArgoIngress(owner.value, block, ingress, exists, edits);
  }
  return editDirectly(ingress, edits);
}

export function editDirectly(object: KubeObject, edits: readonly Edit[]): EditPlan {
  const owner = controllerReferenceOf(object);
  return {
    changes: changeFor(object, edits),
    caveat:
      owner && `${owner.kind} ${owner.name} owns this ${object.kind} and may undo the change.`,
  };
}

/**
 * A RayService copies its annotations to each new cluster, so they go to both. `toGenerated` are
 * the matching changes to objects that the operator made and will not update.
 */
export function editRayCluster(
  snapshot: Snapshot,
  cluster: RayCluster,
  edits: readonly Edit[],
  toGenerated: readonly Change[] = [],
): EditPlan {
  const own = changeFor(cluster, edits);
  const changes = [...own, ...toGenerated];
  const reference = controllerReferenceOf(cluster);
  if (!reference || own.length === 0) return { changes };
  const owner = controllerOwnerOf(snapshot, cluster);
  if (
    owner.state === "present" &&
    owner.value.kind === "RayService" &&
    edits.every(({ path }) => path[1] === "annotations")
  ) {
    return { changes: [...changeFor(owner.value, edits), ...changes] };
  }
  const replacer = replacerOf(snapshot, cluster);
  if (replacer) {
    const inTemplate = edits.map(({ path, value }) => ({
      path: path[0] === "spec" ? ["spec", "rayClusterConfig", ...path.slice(1)] : path,
      value,
    }));
    return {
      changes: changeFor(replacer, inTemplate),
      caveat: `KubeRay deletes ${describe(cluster)}, which is still pending, with its pods, and makes it again from the changed template. An undo replaces the cluster once more.`,
    };
  }
  return {
    changes,
    caveat: `This lasts until ${reference.kind} ${reference.name} replaces the cluster. Changing its template instead starts a whole new cluster.`,
  };
}

function editRayIngress(
  snapshot: Snapshot,
  cluster: RayCluster,
  live: Ingress | undefined,
  edits: readonly Edit[],
): EditPlan | undefined {
  const overwrites = ingressStyleOf(snapshot, cluster) === "1.7";
  const options = ["spec", "headGroupSpec", "ingressOptions"];
  const onCluster: Edit[] = [];
  let liveOnly = false;
  for (const edit of edits) {
    const target = targetOf(edit);
    // On a RayCluster the class annotation is the class, so a leftover on the Ingress is only there.
    if (target.is === "annotation")
      onCluster.push(
        ...(target.key === CLASS_ANNOTATION && edit.value === undefined ? [] : [edit]),
      );
    else if (target.is === "class")
      onCluster.push(
        ...(edit.value === undefined ? [] : [{ ...edit, path: annotationPath(CLASS_ANNOTATION) }]),
      );
    else if (overwrites && target.is === "path")
      onCluster.push({ ...edit, path: [...options, target.field] });
    else if (overwrites && target.is === "tls")
      onCluster.push({ ...edit, path: [...options, "tls", ...target.rest] });
    else if (overwrites || !live) return undefined;
    else liveOnly = true;
  }

  const plan = editRayCluster(snapshot, cluster, onCluster);
  if (live && (!overwrites || plan.changes.length === 0))
    plan.changes.push(...changeFor(live, edits));
  else if (live && cluster.metadata.annotations?.[CLASS_ANNOTATION] === undefined) {
    // KubeRay keeps the class when the annotation goes again, so an undo must take it back, last.
    const ofClass = edits.filter((edit) => targetOf(edit).is === "class");
    plan.changes.unshift(...changeFor(live, ofClass));
  }
  if (liveOnly) {
    plan.caveat = `No field of ${describe(cluster)} sets this, so the edit lasts until the Ingress is deleted or KubeRay reaches 1.7. To keep it, set enableIngress to false and own the Ingress.`;
  }
  return plan;
}

function editArgoIngress(
  argo: ArgoCd,
  block: ArgoBlock,
  ingress: Ingress,
  exists: boolean,
  written: readonly Edit[],
): EditPlan | undefined {
  const edits = block.isWebhook ? classAsAnnotation(written) : written;
  const onOwner: Edit[] = [];
  for (const edit of edits) {
    const target = targetOf(edit);
    if (target.is === "annotation")
      onOwner.push({ ...edit, path: [...block.path, "annotations", target.key] });
    else if (target.is === "class")
      onOwner.push({ ...edit, path: [...block.path, "ingressClassName"] });
    else if (target.is === "path" && target.field === "path" && !block.isWebhook)
      onOwner.push({ ...edit, path: [...block.path, "path"] });
    else if (target.is === "tls" && block.spec.tls)
      onOwner.push({ ...edit, path: [...block.path, "tls", ...target.rest] });
    else return undefined;
  }

  // The first annotation replaces the operator's defaults, so those in effect are restated.
  const addsAnnotation = edits.some(
    (edit) => targetOf(edit).is === "annotation" && edit.value !== undefined,
  );
  if (addsAnnotation && Object.keys(block.spec.annotations ?? {}).length === 0) {
    const inEffect = Object.entries(block.defaults).filter(
      ([key, value]) => ingress.metadata.annotations?.[key] === value,
    );
    onOwner.unshift(
      ...inEffect.map(([key, value]) => ({ path: [...block.path, "annotations", key], value })),
    );
  }

  const changes = changeFor(argo, onOwner);
  const left = edits.filter(
    (edit) =>
      changes.length === 0 ||
      !(block.updatesAll || (block.updatesClass && targetOf(edit).is === "class")),
  );
  return { changes: [...changes, ...(exists ? changeFor(ingress, left) : [])] };
}

/** The ApplicationSet webhook's Ingress can get a class only through its annotations. */
function classAsAnnotation(edits: readonly Edit[]): Edit[] {
  const className = edits.find((edit) => targetOf(edit).is === "class")?.value;
  if (className === undefined) return [...edits];
  return [
    ...edits.filter(({ path }) => path[1] !== "ingressClassName" && path[2] !== CLASS_ANNOTATION),
    { path: CLASS_FIELD, value: undefined },
    { path: annotationPath(CLASS_ANNOTATION), value: className },
  ];
}

/** Plans a change of a Service's type, which KubeRay never updates and the Argo CD operator reverts. */
export function editServiceType(
  snapshot: Snapshot,
  service: Service,
  type: string,
  alongside: readonly Edit[],
): EditPlan {
  const edits = [{ path: ["spec", "type"], value: type }, ...alongside];
  const found = controllerOwnerOf(snapshot, service);
  const owner = found.state === "present" ? found.value : undefined;
  if (owner?.kind === "RayCluster") {
    const head = ["spec", "headGroupSpec"];
    const path = owner.spec?.headGroupSpec?.headService?.spec?.type
      ? [...head, "headService", "spec", "type"]
      : [...head, "serviceType"];
    return editRayCluster(snapshot, owner, [{ path, value: type }], changeFor(service, edits));
  }
  if (owner?.kind === "ArgoCD" && service.metadata.name === serverServiceName(snapshot, owner)) {
    const changes = changeFor(owner, [
      { path: ["spec", "server", "service", "type"], value: type },
    ]);
    if (changes.length > 0) return { changes };
  }
  return editDirectly(service, edits);
}
