import { count, listOf } from "@/lib/shared/text";
import type { Diff, Difference } from "./types";

/** In the order that a diff lists them. */
export const DIFFERENCE_TITLES = {
  lost: "Access restriction lost",
  breaks: "Stops working",
  route: "Routed differently",
  access: "Guarded differently",
  limit: "Limit changes",
  inherent: "Controllers differ",
} as const;

export type DifferenceGroup = keyof typeof DIFFERENCE_TITLES;

export function groupOf({ losesAccess, breaks, inherent, kind }: Difference): DifferenceGroup {
  return losesAccess ? "lost" : breaks ? "breaks" : inherent ? "inherent" : kind;
}

export function describeHost(host: string): string {
  return host || "Any other host";
}

/** Every door says a verdict in these words. `totals` is for lists that were cut. */
export function describeVerdict(
  { verdict, differences, unproven }: Diff,
  totals = { differences: differences.length, unproven: unproven.length },
): string {
  const hosts = `${count(totals.unproven, "host is", "hosts are")} not proven`;
  if (verdict === "same") return "Same: every request gets the same answer.";
  if (verdict === "unproven")
    return `Unproven: no difference was found, but ${totals.unproven > 0 ? hosts : "the routes were not compared"}.`;
  const some = (group: DifferenceGroup, singular: string, plural: string): string[] => {
    const amount = differences.filter((each) => groupOf(each) === group).length;
    const isCut = amount > 0 && totals.differences > differences.length;
    return amount > 0 ? [`${isCut ? "at least " : ""}${count(amount, singular, plural)}`] : [];
  };
  const harm = [
    ...some("lost", "loses an access restriction", "lose an access restriction"),
    ...some("breaks", "stops a working URL", "stop a working URL"),
  ];
  return [
    `Different: ${count(totals.differences, "change")} in how requests are answered${harm.length > 0 ? `, of which ${listOf(harm)}` : ""}.`,
    ...(totals.unproven > 0 ? [`${hosts}.`] : []),
  ].join(" ");
}

/** What tells a witness from a plain GET of its URL, and how far the difference reaches. */
export function witnessNotes({ headers, hosts, hits }: Difference): string[] {
  return [
    ...Object.entries(headers).map(([name, value]) => `with ${name}: ${value}`),
    ...(hosts.length > 1 ? [`and ${count(hosts.length - 1, "other host")}`] : []),
    ...(hits === undefined ? [] : [count(hits, "hit")]),
  ];
}
