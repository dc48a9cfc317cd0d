import type { PatchOperation } from "@/lib/snapshot/changes";

const LIST_POSITION = /\/(\d+|-)$/;

/**
 * An `add` on a map key overwrites whatever someone put there meanwhile. The API server passes a
 * `test` for null on an absent key, so one before each such `add` turns that into a conflict.
 * RFC 6902 fails that test, which is why it is added only to patches sent to a cluster.
 */
export function withAbsenceGuards(patch: readonly PatchOperation[]): PatchOperation[] {
  const tested = new Set(patch.filter(({ op }) => op === "test").map(({ path }) => path));
  return patch.flatMap((operation): PatchOperation[] =>
    operation.op === "add" && !LIST_POSITION.test(operation.path) && !tested.has(operation.path)
      ? [{ op: "test", path: operation.path, value: null }, operation]
      : [operation],
  );
}
