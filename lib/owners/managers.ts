import { stringify } from "yaml";
import { fromPointer, manifestOf, patched, type Change } from "@/lib/snapshot/changes";
import type { KubeObject, RawObject } from "@/lib/snapshot/objects";
import { describe, keyOf, refOf, valueAt } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { controllerOwnerOf, controllerReferenceOf } from "./generated";
import { deliveryManagers } from "./gitops";
import { operatorManager, unreadOwner } from "./operator-managers";
import { packageManagers } from "./packages";
import type { Manager, Ownership } from "./types";

/** With the JSON pointers of the `fields` that a patch changes, the answer is about that patch. */
export function ownershipOf(snapshot: Snapshot, object: KubeObject, fields?: string[]): Ownership {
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
        ? operatorManager(snapshot, current, above, current === object ? fields : undefined)
        : unreadOwner(reference.kind, reference.name),
    );
    current = above;
  }
  return { object: refOf(object), managers };
}

/** Who would undo a change, and the YAML to put where it lasts. */
export function ownershipOfChange(snapshot: Snapshot, change: Change): Ownership {
  const object = objectAt(snapshot, change.object);
  if (!object) return { object: change.object, managers: [] };
  if (!("patch" in change)) return ownershipOf(snapshot, object);
  const fields = change.patch.filter(({ op }) => op !== "test").map(({ path }) => path);
  const ownership = ownershipOf(snapshot, object, fields);
  if (ownership.managers.every(({ reverts }) => reverts === "no")) return ownership;

  const after = patched(manifestOf(object), change.patch);
  const fragment: RawObject = {};
  for (const field of fields) copyField(after, fragment, fromPointer(field));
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
