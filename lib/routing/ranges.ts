/** Sets of IP addresses, to tell whether one list of ranges lets in more than another. */
import ipaddr from "ipaddr.js";
import { perString } from "@/lib/shared/collections";

/** From `start` up to but not including `end`. IPv6 addresses are numbered after those of IPv4. */
type Span = readonly [start: bigint, end: bigint];

/** In order, and no two touch. */
export type Addresses = readonly Span[];

const FIRST_IPV6 = 1n << 32n;
const END = FIRST_IPV6 + (1n << 128n);

function spanOf(text: string): Span | undefined {
  const range = text.includes("/") ? text : `${text}/${text.includes(":") ? 128 : 32}`;
  if (!ipaddr.isValidCIDR(range)) return undefined;
  const [base, bits] = ipaddr.parseCIDR(range);
  const bytes = base.toByteArray();
  const size = 1n << BigInt(bytes.length * 8 - bits);
  const number = bytes.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n);
  const start = number - (number % size) + (base.kind() === "ipv6" ? FIRST_IPV6 : 0n);
  return [start, start + size];
}

export function union(sets: readonly Addresses[]): Addresses {
  const merged: [bigint, bigint][] = [];
  for (const [start, end] of sets.flat().sort(([a], [b]) => Number(a - b))) {
    const last = merged.at(-1);
    if (!last || start > last[1]) merged.push([start, end]);
    else if (end > last[1]) last[1] = end;
  }
  return merged;
}

export function allBut(set: Addresses): Addresses {
  return [...set, [END, END] as const]
    .map(([start], index): Span => [set[index - 1]?.[1] ?? 0n, start])
    .filter(([start, end]) => start < end);
}

export function covers(set: Addresses, other: Addresses): boolean {
  return union([set, other]).join() === set.join();
}

/** Of a list with commas. Undefined if any entry is no address or range. */
export const addressesIn = perString((list): Addresses | undefined => {
  const spans = list.split(",").map((text) => spanOf(text.trim()));
  return spans.every((span) => span !== undefined) ? union([spans]) : undefined;
});

export function allowsEveryone(ranges: string): boolean {
  return ranges.split(",").some((range) => range.trim() === "0.0.0.0/0");
}
