import { promisify } from "node:util";
import { gunzip, gzipSync } from "node:zlib";
import { isRecord } from "@/lib/shared/collections";

/**
 * A value that only a reply needs, already written as JSON. A whole cluster's may run to hundreds
 * of megabytes, which the request thread can neither hold nor write in one go.
 */
export interface PackedJson {
  gzippedJson: Uint8Array[];
}

const PIECE_CHARACTERS = 256 * 1024;

/** Deep enough for the lists of a preview inside an error. */
const DEPTH = 2;

function isPacked(value: unknown): value is PackedJson {
  return (
    isRecord(value) &&
    Array.isArray(value.gzippedJson) &&
    value.gzippedJson[0] instanceof Uint8Array
  );
}

export function holdsPacked(value: unknown, depth = DEPTH): boolean {
  if (isPacked(value)) return true;
  return (
    depth > 0 &&
    isRecord(value) &&
    Object.values(value).some((part) => holdsPacked(part, depth - 1))
  );
}

/** The halves of a surrogate pair that is cut are escaped, and read back as one. */
function* partsOfText(text: string): Generator<string> {
  yield '"';
  for (let at = 0; at < text.length; at += PIECE_CHARACTERS)
    yield JSON.stringify(text.slice(at, at + PIECE_CHARACTERS)).slice(1, -1);
  yield '"';
}

/** `JSON.stringify(value)`, a field or an item at a time. */
function* partsOf(value: unknown, depth = DEPTH): Generator<string | PackedJson> {
  if (isPacked(value)) return yield value;
  if (typeof value === "string" && value.length > PIECE_CHARACTERS)
    return yield* partsOfText(value);
  if (depth === 0 || typeof value !== "object" || value === null)
    return yield JSON.stringify(value ?? null);
  const isList = Array.isArray(value);
  const entries = Object.entries(value).filter(([, part]) => isList || part !== undefined);
  yield isList ? "[" : "{";
  for (const [index, [key, part]] of entries.entries()) {
    yield `${index > 0 ? "," : ""}${isList ? "" : `${JSON.stringify(key)}:`}`;
    yield* partsOf(part, isList ? 0 : depth - 1);
  }
  yield isList ? "]" : "}";
}

/** `value` must hold nothing that is packed already. */
export function packed(value: unknown): PackedJson {
  const gzippedJson: Uint8Array[] = [];
  let text = "";
  const flush = (): void => {
    gzippedJson.push(gzipSync(text, { level: 1 }));
    text = "";
  };
  for (const part of partsOf(value))
    if ((text += part as string).length > PIECE_CHARACTERS) flush();
  flush();
  return { gzippedJson };
}

/** The JSON of a value with packed parts, which are unpacked as the reader gets to them. */
export async function* unpacked(value: unknown): AsyncGenerator<Uint8Array> {
  let text = "";
  for (const part of partsOf(value)) {
    if (typeof part === "string") {
      text += part;
      continue;
    }
    if (text) yield Buffer.from(text);
    text = "";
    for (const piece of part.gzippedJson) yield await promisify(gunzip)(piece);
  }
  if (text) yield Buffer.from(text);
}
