import { lookOf } from "@/components/views/repair-look";
import type { Repair } from "@/lib/repair/types";
import { describeRef } from "@/lib/snapshot/refs";

/** Those that affected the namespace, and whose row or writes hold every word of the search. */
export function searchRepairs(
  repairs: readonly Repair[],
  { namespace, q }: { namespace?: string; q: string },
): Repair[] {
  const words = q.toLowerCase().split(/\s+/);
  return repairs.filter((repair) => {
    const { title, user, state, writes, namespaces } = repair;
    const objects = writes.map(({ object }) => describeRef(object));
    const text = [title, user, state, lookOf(repair).word, ...objects].join(" ").toLowerCase();
    return (
      (!namespace || namespaces.includes(namespace)) && words.every((word) => text.includes(word))
    );
  });
}

/** The last repair of a finding, from a history that is newest first, unless it was undone. */
export function repairOf(repairs: readonly Repair[], finding: string): Repair | undefined {
  const last = repairs.find(({ findings }) => findings.some(({ id }) => id === finding));
  return last?.state === "undone" ? undefined : last;
}
