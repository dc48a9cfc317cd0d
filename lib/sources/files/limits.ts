import { UserError } from "@/lib/shared/errors";
import { MAX_DEPTH, MAX_OBJECT_BYTES } from "@/lib/shared/yaml/aliases";

export const MEGABYTE = 1024 * 1024;

/** A dump of 10,000 apps with their Pods and Secrets is about 600 MB. */
const MAX_TOTAL_MEGABYTES = 2048;

/** Half of the longest string that V8 holds. */
const MAX_PIECE_MEGABYTES = 256;

export const TOO_DEEP = `Values are nested more than ${MAX_DEPTH} levels deep, which is the limit.`;
export const TOO_LARGE = `This object comes to more than ${MAX_OBJECT_BYTES / MEGABYTE} MB as JSON, which is the API server's limit.`;
export const TOO_MANY_ALIASES = `Aliases and merge keys add more than ${MAX_OBJECT_BYTES / MEGABYTE} MB to this document, which is the limit. The API server takes no larger object.`;

export function checkTotalSize(bytes: number, name: string): void {
  if (bytes <= MAX_TOTAL_MEGABYTES * MEGABYTE) return;
  throw new UserError(
    "too-large",
    `${name}: The manifests come to more than ${MAX_TOTAL_MEGABYTES / 1024} GB, which is the limit. Check them in parts.`,
  );
}

export function checkPieceSize(length: number, name: string): void {
  if (length <= MAX_PIECE_MEGABYTES * MEGABYTE) return;
  throw new UserError(
    "too-large",
    `${name}: More than ${MAX_PIECE_MEGABYTES} MB would have to be read in one piece, which is the limit for one object and for a file that is edited.`,
  );
}
