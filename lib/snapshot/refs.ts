import { compareText } from "@/lib/shared/text";
import type { Kind } from "./kinds";
import type { KubeObject } from "./objects";

export interface ObjectRef {
  kind: Kind;
  namespace?: string;
  name: string;
}

export type FieldPath = readonly (string | number)[];

export function refOf({ kind, metadata: { namespace, name } }: KubeObject): ObjectRef {
  return namespace === undefined ? { kind, name } : { kind, namespace, name };
}

export function qualifiedName({ namespace, name }: { namespace?: string; name: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function nameOf(object: KubeObject): string {
  return qualifiedName(object.metadata);
}

export function namespaceOf(object: KubeObject): string {
  return object.metadata.namespace ?? "";
}

export function refKey(ref: ObjectRef): string {
  return `${ref.kind}/${qualifiedName(ref)}`;
}

export function keyOf(object: KubeObject): string {
  return `${object.kind}/${nameOf(object)}`;
}

export function describeRef(ref: ObjectRef): string {
  return `${ref.kind} ${qualifiedName(ref)}`;
}

export function describe(object: KubeObject): string {
  return `${object.kind} ${nameOf(object)}`;
}

export function sameRef(a: ObjectRef, b: ObjectRef): boolean {
  return a.kind === b.kind && a.name === b.name && a.namespace === b.namespace;
}

export function annotationPath(key: string): FieldPath {
  return ["metadata", "annotations", key];
}

export function describeField(path: FieldPath): string {
  const parts = path.map((part) =>
    typeof part === "string" && /^\w+$/.test(part) ? `.${part}` : `[${JSON.stringify(part)}]`,
  );
  return parts.join("").replace(/^\./, "");
}

export function valueAt(root: unknown, path: FieldPath): unknown {
  let value = root;
  for (const part of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, part))
      return undefined;
    value = (value as Record<string | number, unknown>)[part];
  }
  return value;
}

/** False for a manifest that no API server has stored, so that defaults and status are yet to come. */
export function isStored({ metadata }: KubeObject): boolean {
  return metadata.uid !== undefined || metadata.creationTimestamp !== undefined;
}

/** Oldest first. A manifest that is not stored yet will be the youngest. */
export function oldestFirst(a: KubeObject, b: KubeObject): number {
  const born = (object: KubeObject): string =>
    object.metadata.creationTimestamp ?? (isStored(object) ? "" : "~");
  return compareText(born(a), born(b));
}

/** Whether a field is `outer` itself, or lies under it. */
export function isWithin(field: FieldPath, outer: FieldPath): boolean {
  return outer.every((part, depth) => part === field[depth]);
}
