import { dequal } from "dequal";
import { applyPatch, type Operation } from "rfc6902";
import { isRecord } from "@/lib/shared/collections";
import { ingestTrusted } from "./ingest";
import type { KubeObject, RawObject } from "./objects";
import { describeRef, refOf, valueAt, type FieldPath, type ObjectRef } from "./refs";
import { objectAt, type Snapshot, type Update } from "./snapshot";
import { invalidNote } from "./validation";

export type PatchOperation = Extract<Operation, { op: "add" | "remove" | "replace" | "test" }>;

export type Change =
  | { object: ObjectRef; patch: PatchOperation[] }
  | { object: ObjectRef; create: RawObject }
  | { object: ObjectRef; delete: true };

/** Sets a field, or removes it when `value` is undefined. */
export interface Edit {
  path: FieldPath;
  value: unknown;
}

/** Fields that tell list items apart, so that a reordered list fails the patch. */
export const IDENTIFYING_FIELDS = ["host", "path", "groupName", "name", "port", "containerPort"];

export function toPointer(path: FieldPath): string {
  return path
    .map((part) => `/${String(part).replaceAll("~", "~0").replaceAll("/", "~1")}`)
    .join("");
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** Turns edits into a JSON Patch that first tests the object's UID and each field it touches. */
export function patchFor(target: RawObject, edits: readonly Edit[]): PatchOperation[] {
  let draft = target;
  const tests = new Map<string, PatchOperation>();
  const writes: PatchOperation[] = [];
  const test = (path: FieldPath): void => {
    const value = valueAt(target, path);
    if (value !== undefined)
      tests.set(toPointer(path), { op: "test", path: toPointer(path), value });
  };

  test(["metadata", "uid"]);
  for (const edit of edits) {
    const current = valueAt(draft, edit.path);
    if (dequal(current, edit.value)) continue;
    edit.path.forEach((part, depth) => {
      const item = edit.path.slice(0, depth + 1);
      const field =
        typeof part === "number" &&
        IDENTIFYING_FIELDS.find((name) => valueAt(target, [...item, name]) !== undefined);
      if (field) test([...item, field]);
    });
    test(edit.path);
    const write = writeFor(draft, edit, current);
    draft = copiedAlong(draft, edit.path) as RawObject;
    applyPatch(draft, [structuredClone(write)]);
    writes.push(write);
  }
  return writes.length > 0 ? [...tests.values(), ...writes] : [];
}

/** Copies only the parents of a field, since a route of a thousand rules may have as many fixes. */
function copiedAlong(value: unknown, [key, ...rest]: FieldPath): unknown {
  if (key === undefined || typeof value !== "object" || value === null) return value;
  const copy = (Array.isArray(value) ? [...value] : { ...value }) as RawObject;
  if (Object.hasOwn(copy, key)) copy[key] = copiedAlong(copy[key], rest);
  return copy;
}

function writeFor(draft: RawObject, { path, value }: Edit, current: unknown): PatchOperation {
  if (value === undefined) return { op: "remove", path: toPointer(path) };
  if (current !== undefined) return { op: "replace", path: toPointer(path), value };
  const depth =
    path.findIndex((_, index) => valueAt(draft, path.slice(0, index + 1)) === undefined) + 1;
  const nested = path
    .slice(depth)
    .reduceRight<unknown>(
      (inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }),
      value,
    );
  return { op: "add", path: toPointer(path.slice(0, depth)), value: nested };
}

/** The object as its author wrote it, which is what a patch is made against. */
export function manifestOf(object: KubeObject): RawObject {
  const { notes, ...manifest } = object;
  const written = notes?.invalid?.written;
  if (!written) return notes?.original ?? manifest;
  const metadata = { ...manifest.metadata, ...(written.metadata as RawObject) };
  return { ...manifest, ...written, metadata };
}

/** No change at all when the edits are already in place. */
export function changeFor(object: KubeObject, edits: readonly Edit[]): Change[] {
  const patch = patchFor(manifestOf(object), edits);
  return patch.length > 0 ? [{ object: refOf(object), patch }] : [];
}

/** Returns the patched copy, or undefined when a test fails or a path is gone. */
export function patched(
  target: RawObject,
  patch: readonly PatchOperation[],
): RawObject | undefined {
  const copy = structuredClone(target);
  return applyPatch(copy, structuredClone([...patch])).every((error) => error === null)
    ? copy
    : undefined;
}

/** Reads a changed manifest back in, keeping the notes that came from outside it. */
export function reingest(manifest: RawObject, previous: KubeObject | undefined): KubeObject {
  const object = ingestTrusted(manifest);
  const { original: _converted, ...notes } = previous?.notes ?? {};
  if (notes.invalid?.written || (notes.invalid && previous?.notes?.original))
    notes.invalid = invalidNote(manifest, object.kind);
  if (!notes.invalid) delete notes.invalid;
  return Object.keys(notes).length > 0
    ? { ...object, notes: { ...notes, ...object.notes } }
    : object;
}

export function updateFor(snapshot: Snapshot, change: Change): Update {
  const ref = change.object;
  if ("delete" in change) return { ref };
  if ("create" in change) return { ref, object: ingestTrusted(change.create) };
  const current = objectAt(snapshot, ref);
  const result = current && patched(manifestOf(current), change.patch);
  if (!isRecord(result)) throw new Error(`The patch does not apply to ${describeRef(ref)}.`);
  return { ref, object: reingest(result, current) };
}

export function updateTo(object: KubeObject): Update {
  return { ref: refOf(object), object };
}
