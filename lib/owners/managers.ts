import { stringify } from "yaml";
import { fromPointer, manifestOf, patched, type Change } from "@/lib/snapshot/changes";
import type { KubeObject, RawObject } from "@/lib/snapshot/objects";
import { describe, keyOf, refOf, valueAt } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { argoBlocksOf } from "./argocd";
import { controllerOwnerOf, controllerReferenceOf } from "./generated";
import { deliveryManagers } from "./gitops";
import { ingressStyleOf } from "./kuberay";
import { packageManagers } from "./packages";
import type { Manager, Ownership } from "./types";

export function ownershipOf(snapshot: Snapshot, object: KubeObject): Ownership {
  const managers: Manager[] = [];
  const visited = new Set<string>();
  let current: KubeObject | undefined = object;
  while (current && !visited.has(keyOf(current))) {
    visited.add(keyOf(current));
    const reference = controllerReferenceOf(current);
    const owner = controllerOwnerOf(snapshot, current);
    if (!reference || owner.state === "absent") {
      // Operators copy metadata downwards, so these marks count only at the top of the chain.
      managers.push(...packageManagers(snapshot, current), ...deliveryManagers(snapshot, current));
      break;
    }
    const above: KubeObject | undefined = owner.state === "present" ? owner.value : undefined;
    managers.push(
      above
        ? operatorManager(snapshot, current, above)
        : unreadOwner(reference.kind, reference.name),
    );
    current = above;
  }
  return { object: refOf(object), managers };
}

function unreadOwner(kind: string, name: string): Manager {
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

function operatorManager(snapshot: Snapshot, object: KubeObject, owner: KubeObject): Manager {
  const manager = (
    reverts: Manager["reverts"],
    effect: string,
    lastingPlace = describe(owner),
  ): Manager => ({ name: describe(owner), object: refOf(owner), reverts, effect, lastingPlace });
  if (owner.kind === "RayCluster") {
    const style = object.kind === "Ingress" ? ingressStyleOf(snapshot, owner) : "1.6";
    if (!style)
      return manager(
        "unknown",
        "KubeRay 1.7 overwrites its Ingress and earlier releases never do. We cannot see which one runs.",
      );
    return style === "1.7"
      ? manager(
          "soon",
          "KubeRay overwrites this Ingress at its next reconcile, within five minutes.",
        )
      : manager(
          "no",
          `KubeRay made this ${object.kind} once and never updates it. If it is deleted, it is made again from the RayCluster.`,
        );
  }
  if (owner.kind === "RayService") {
    const effect =
      object.kind === "Service"
        ? "Its spec is rewritten when the RayService switches clusters."
        : "A live edit lasts until the RayService replaces this cluster.";
    return manager(
      "later",
      effect,
      `${describe(owner)}: its annotations, or spec.rayClusterConfig, where a change starts a whole new cluster`,
    );
  }
  if (owner.kind === "ArgoCD") {
    const block =
      object.kind === "Ingress"
        ? argoBlocksOf(snapshot, owner).find(
            ({ ingressName }) => ingressName === object.metadata.name,
          )
        : undefined;
    if (!block || block.updatesAll)
      return manager("soon", "The Argo CD operator reverts edits within seconds.");
    if (block.updatesClass)
      return manager("soon", "The Argo CD operator reverts the class, and leaves other edits.");
    return manager(
      "no",
      "The Argo CD operator does not update this Ingress, unless it is the server's under 0.12 or later. If it is deleted, it is made again.",
    );
  }
  return { ...unreadOwner(owner.kind, owner.metadata.name), object: refOf(owner) };
}

/** Who would undo a change, and the YAML to put where it lasts. */
export function ownershipOfChange(snapshot: Snapshot, change: Change): Ownership {
  const object = objectAt(snapshot, change.object);
  if (!object) return { object: change.object, managers: [] };
  const ownership = ownershipOf(snapshot, object);
  if (!("patch" in change) || ownership.managers.every(({ reverts }) => reverts === "no"))
    return ownership;

  const after = patched(manifestOf(object), change.patch);
  const fragment: RawObject = {};
  for (const { op, path } of change.patch) {
    if (op !== "test") copyField(after, fragment, fromPointer(path));
  }
  const intoTemplate =
    ownership.managers[0]?.object?.kind === "RayService" &&
    object.kind === "RayCluster" &&
    fragment.spec;
  const lasting = intoTemplate
    ? { ...fragment, spec: { rayClusterConfig: fragment.spec } }
    : fragment;
  return {
    ...ownership,
    lastingChange: `# The changed fields of ${describe(object)}. A null is a key to remove.\n${stringify(lasting, { version: "1.1", lineWidth: 0 }).replace(/^%YAML.*\n---\n/, "")}`,
  };
}

/** A list is copied whole, since an item means nothing without its place. */
function copyField(source: unknown, target: RawObject, [key, ...rest]: string[]): void {
  if (key === undefined) return;
  const value = valueAt(source, [key]);
  if (rest.length === 0 || Array.isArray(value)) target[key] = value ?? null;
  else copyField(value, (target[key] ??= {}) as RawObject, rest);
}
