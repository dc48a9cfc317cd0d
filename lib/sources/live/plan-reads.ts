import { groupBy } from "@/lib/shared/collections";
import { isWholeKind, type Selection } from "@/lib/snapshot/demand";

/** More selections than this in one namespace are read as that namespace. */
const MOST_PER_NAMESPACE = 4;

/** A kind is read in this many parts, or in one for every hundred of its objects if that is more. */
const MOST_PARTS = 16;
const OBJECTS_PER_PART = 100;

/**
 * The lists that cover what is wanted of a kind, or undefined when the whole kind is cheaper.
 * `size` is 0 when the API server does not count the kind's objects.
 */
export function planReads(
  wanted: readonly Selection[],
  { size, partsRead }: { size: number; partsRead: number },
): Selection[] | undefined {
  if (wanted.some(isWholeKind)) return undefined;
  const parts = [...groupBy(wanted, ({ namespace = "" }) => namespace)].flatMap(
    ([namespace, selections]) => {
      const isWhole =
        selections.length > MOST_PER_NAMESPACE ||
        selections.some((selection) => isWholeKind({ ...selection, namespace: undefined }));
      return namespace && isWhole ? [{ namespace }] : selections;
    },
  );
  return partsRead + parts.length > Math.max(MOST_PARTS, size / OBJECTS_PER_PART)
    ? undefined
    : parts;
}
