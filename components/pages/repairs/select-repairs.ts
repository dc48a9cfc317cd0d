import { lookOf } from "@/components/views/repair-look";
import type { Repair } from "@/lib/repair/types";
import { describeRef, sameRef, type ObjectRef } from "@/lib/snapshot/refs";

/** Those that affected the namespace, and whose row or writes hold every word of the search. */
export function searchRepairs(
  repairs: readonly Repair[],
  { namespace, q }: { namespace?: string; q: string },
  /** The objects on the way of a searched URL, whose repairs are found too. */
  onTheWay: readonly ObjectRef[] = [],
): Repair[] {
  const words = q.toLowerCase().split(/\s+/);
  return repairs.filter((repair) => {
    const { title, user, state, writes, namespaces } = repair;
    const objects = writes.map(({ object }) => describeRef(object));
    const text = [title, user, state, lookOf(repair).word, ...objects].join(" ").toLowerCase();
    const isFound =
      words.every((word) => text.includes(word)) ||
      writes.some(({ object }) => onTheWay.some((ref) => sameRef(ref, object)));
    return isFound && (!namespace || namespaces.includes(namespace));
  });
}

/** The last repair of a finding, from a history that is newest first, unless it was undone. */
export function repairOf(repairs: readonly Repair[], finding: string): Repair | undefined {
  const last = repairs.find(({ findings }) => findings.some(({ id }) => id === finding));
  return last?.state === "undone" ? undefined : last;
}
