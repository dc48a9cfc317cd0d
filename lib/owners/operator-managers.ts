import type { ArgoCd, KubeObject, RayCluster } from "@/lib/snapshot/objects";
import { describe, refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { argoBlocksOf, serverServiceName } from "./argocd";
import { ingressStyleOf, replacerOf } from "./kuberay";
import type { Manager } from "./types";

type Reaction = Pick<Manager, "reverts" | "effect"> & Partial<Pick<Manager, "lastingPlace">>;

/** JSON pointers. Undefined stands for any edit. */
type Fields = readonly string[] | undefined;

const CLASS = "/spec/ingressClassName";

function mayChange(fields: Fields, pointer: string): boolean {
  return fields?.some((field) => field.startsWith(pointer)) ?? true;
}

export function unreadOwner(kind: string, name: string): Manager {
  if (kind === "RayJob")
    return {
      name: `RayJob ${name}`,
      reverts: "no",
      effect: "It leaves its cluster alone, but the next run makes a new one.",
      lastingPlace: "spec.rayClusterSpec of the RayJob",
    };
  if (kind === "Challenge")
    return {
      name: "cert-manager",
      reverts: "later",
      effect: "The object is removed when the challenge ends.",
      lastingPlace: "the Issuer's http01 solver",
    };
  return {
    name: `${kind} ${name}`,
    reverts: "unknown",
    effect: "It owns this object, and we cannot tell whether it reverts edits.",
    lastingPlace: `${kind} ${name}`,
  };
}

/** What the controlling owner does about an edit of these fields of its object. */
export function operatorManager(
  snapshot: Snapshot,
  object: KubeObject,
  owner: KubeObject,
  fields: Fields,
): Manager {
  const base = { name: describe(owner), object: refOf(owner), lastingPlace: describe(owner) };
  switch (owner.kind) {
    case "RayCluster":
      return { ...base, ...reactionOfRayCluster(snapshot, object, owner, fields) };
    case "RayService":
      return { ...base, ...reactionOfRayService(snapshot, object, owner, fields) };
    case "ArgoCD":
      return { ...base, ...reactionOfArgo(snapshot, object, owner, fields) };
    default:
      return { ...unreadOwner(owner.kind, owner.metadata.name), object: refOf(owner) };
  }
}

function reactionOfRayCluster(
  snapshot: Snapshot,
  object: KubeObject,
  cluster: RayCluster,
  fields: Fields,
): Reaction {
  const style = object.kind === "Ingress" ? ingressStyleOf(snapshot, cluster) : "1.6";
  if (!style)
    return {
      reverts: "unknown",
      effect:
        "KubeRay 1.7 overwrites its Ingress and earlier releases never do. We cannot see which one runs.",
    };
  if (style !== "1.7")
    return {
      reverts: "no",
      effect: `KubeRay made this ${object.kind} once and never updates it. If it is deleted, it is made again from the RayCluster.`,
    };
  const namesClass = cluster.metadata.annotations?.[CLASS_ANNOTATION] !== undefined;
  return !namesClass && fields?.every((field) => field === CLASS)
    ? { reverts: "no", effect: "KubeRay keeps this class unless the RayCluster names another." }
    : {
        reverts: "soon",
        effect: "KubeRay overwrites this Ingress at its next reconcile, within five minutes.",
      };
}

function reactionOfRayService(
  snapshot: Snapshot,
  object: KubeObject,
  service: KubeObject,
  fields: Fields,
): Reaction {
  if (object.kind === "Gateway" || object.kind === "HTTPRoute")
    return {
      reverts: "soon",
      effect: `KubeRay writes this ${object.kind}'s spec back within seconds.`,
      lastingPlace: `${describe(service)}: spec.upgradeStrategy.clusterUpgradeOptions, which sets only the Gateway's class`,
    };
  const lastingPlace = `${describe(service)}: its annotations, or spec.rayClusterConfig, where a change starts a whole new cluster`;
  if (object.kind === "RayCluster" && mayChange(fields, "/spec") && replacerOf(snapshot, object))
    return {
      reverts: "soon",
      effect:
        "While this cluster is pending, an edit of its spec makes KubeRay delete it and make it again from the template.",
      lastingPlace,
    };
  const effect =
    object.kind === "Service"
      ? "Its spec is rewritten when the RayService switches clusters."
      : "A live edit lasts until the RayService replaces this cluster.";
  return { reverts: "later", effect, lastingPlace };
}

function reactionOfArgo(
  snapshot: Snapshot,
  object: KubeObject,
  argo: ArgoCd,
  fields: Fields,
): Reaction {
  const revertsOnly = (what: string, pointer: string): Reaction => ({
    reverts: mayChange(fields, pointer) ? "soon" : "no",
    effect: `The Argo CD operator reverts the ${what}, and leaves other edits.`,
  });
  const { name } = object.metadata;
  if (object.kind === "Service")
    return name === serverServiceName(snapshot, argo)
      ? revertsOnly("type", "/spec/type")
      : {
          reverts: "no",
          effect:
            "The Argo CD operator does not update this Service's spec. If it is deleted, it is made again.",
        };
  const block =
    object.kind === "Ingress"
      ? argoBlocksOf(snapshot, argo).find(({ ingressName }) => ingressName === name)
      : undefined;
  if (!block || block.updatesAll)
    return { reverts: "soon", effect: "The Argo CD operator reverts edits within seconds." };
  if (block.updatesClass) return revertsOnly("class", CLASS);
  return {
    reverts: "no",
    effect:
      "The Argo CD operator does not update this Ingress, unless it is the server's under 0.12 or later. If it is deleted, it is made again.",
  };
}
