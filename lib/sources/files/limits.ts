import { UserError } from "@/lib/shared/errors";

/** A dump of 10,000 apps is about 60 MB, nests about 15 deep and has no aliases. */
const MAX_MEGABYTES = 256;
export const MAX_DEPTH = 100;
export const MAX_ALIASED_VALUES = 2_000_000;

export const TOO_DEEP = `Values are nested more than ${MAX_DEPTH} levels deep, which is the limit.`;
export const TOO_MANY_ALIASES = `Aliases and merge keys expand to more than ${MAX_ALIASED_VALUES.toLocaleString("en-US")} values, which is the limit.`;

export function checkSize(bytes: number, name: string): void {
  if (bytes <= MAX_MEGABYTES * 1024 * 1024) return;
  throw new UserError(
    "too-large",
    `${name}: The manifests come to more than ${MAX_MEGABYTES} MB, which is the limit. Check them in parts.`,
  );
}
