import ipaddr from "ipaddr.js";
import type { ObjectOf } from "@/lib/snapshot/objects";

export type Pool = ObjectOf<"IPAddressPool">;

const LAST_IPV4 = 0xffffffffn;

function toNumber(address: string): bigint | undefined {
  if (!ipaddr.isValid(address)) return undefined;
  return ipaddr
    .parse(address)
    .toByteArray()
    .reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n);
}

/** A pool's entries are CIDR blocks or `first-last` ranges. */
function rangesOf(pool: Pool): [bigint, bigint][] {
  return (pool.spec?.addresses ?? []).flatMap((entry): [bigint, bigint][] => {
    const [first = "", bits] = entry.split("/");
    const [from, to] = (first.includes("-") ? first.split("-") : [first, first]).map((address) =>
      toNumber(address.trim()),
    );
    if (from === undefined || to === undefined || (bits !== undefined && !/^\d{1,3}$/.test(bits)))
      return [];
    const hostMask =
      bits === undefined
        ? 0n
        : (1n << BigInt(Math.max((first.includes(":") ? 128 : 32) - Number(bits), 0))) - 1n;
    return [[from & ~hostMask, to | hostMask]];
  });
}

/** Some firmware drops packets for an IPv4 address that ends in .0 or .255. */
function isAvoided({ spec }: Pool, address: bigint): boolean {
  return Boolean(spec?.avoidBuggyIPs) && address <= LAST_IPV4 && (address + 1n) % 256n <= 1n;
}

export function poolHolds(pool: Pool, address: string): boolean {
  const number = toNumber(address);
  return (
    number !== undefined &&
    !isAvoided(pool, number) &&
    rangesOf(pool).some(([from, to]) => from <= number && number <= to)
  );
}

export function sizeOf(pool: Pool): bigint {
  return rangesOf(pool).reduce((sum, [from, to]) => {
    const endingIn = (byte: bigint): bigint =>
      (to + 256n - byte) / 256n - (from + 255n - byte) / 256n;
    const avoided =
      pool.spec?.avoidBuggyIPs && to <= LAST_IPV4 ? endingIn(0n) + endingIn(255n) : 0n;
    return sum + (to - from + 1n) - avoided;
  }, 0n);
}

/** Of its IPv4 addresses. */
export function firstFreeAddress(pool: Pool, taken: readonly string[]): string | undefined {
  const used = new Set(taken.map(toNumber));
  for (const [from, to] of rangesOf(pool).filter(([, last]) => last <= LAST_IPV4))
    for (let address = from; address <= to; address++)
      if (!used.has(address) && !isAvoided(pool, address))
        return ipaddr.IPv4.parse(String(address)).toString();
  return undefined;
}
