import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { rememberLast } from "@/lib/shared/collections";
import { checkPieceSize } from "./limits";
import { jsonValuesIn } from "./parse-json";
import type { TextFile } from "./text-file";

/** Small enough to unpack again for each finding's line. */
export const PART_LENGTH = 256 * 1024;

/** What is between `from` and `to` leaves the text, and `closing` makes all before `to` a whole. */
interface Cut {
  from: number;
  to: number;
  closing: string;
}

function afterLastDocument(text: string): Cut | undefined {
  const marker = [...text.matchAll(/^---(?:[ \t]+#.*|[ \t]*)\r?\n/gm)].at(-1);
  return marker && { from: 0, to: marker.index + marker[0].length, closing: "" };
}

// kubectl sorts its keys, so a List says what it is only after its items.

function beforeLastJsonItem(file: TextFile): Cut | undefined {
  const values = jsonValuesIn(file) ?? [];
  const last = values.at(-1);
  if (last && values.length > 1) return { from: 0, to: last.start, closing: "" };
  const [from, to] = [last?.items[0]?.start, last?.items.at(-1)?.start];
  if (from === undefined || to === undefined || from === to) return undefined;
  const head = file.text.slice(0, from).trimStart();
  const end = head.startsWith("[") ? "" : head.includes('"kind"') ? "}" : ',"kind":"List"}';
  // An empty item takes up the comma before it.
  return { from, to, closing: `null]${end}` };
}

function beforeLastYamlItem(text: string): Cut | undefined {
  const opening = /^items:[ \t]*\r?\n(?=( *)- )/m.exec(text);
  if (!opening) return undefined;
  const from = opening.index + opening[0].length;
  const to = text.lastIndexOf(`\n${opening[1]}- `) + 1;
  if (to <= from || /\n[^\s#-]/.test(text.slice(from, to))) return undefined;
  return { from, to, closing: /^kind:/m.test(text.slice(0, from)) ? "" : "kind: List\n" };
}

function linesIn(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

const unpack = rememberLast((packed: Buffer) => brotliDecompressSync(packed).toString());

/** A pipe cannot be read twice, so the text is kept, at about a tenth of its size. */
function packedPart({ name, text, linesBefore }: TextFile): TextFile {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 0 };
  // The copy frees the rest of the buffer that zlib allocated.
  const packed = Buffer.from(brotliCompressSync(text, { params }));
  return {
    name,
    linesBefore,
    get text() {
      return unpack(packed);
    },
  };
}

/**
 * Cuts a text, as it arrives, between documents and between the items of a list. Each part can be
 * parsed alone, so a dump may be longer than any string and is never in memory as a whole.
 */
export async function partsOf(
  name: string,
  first: string[],
  others: AsyncIterable<string>,
): Promise<TextFile[]> {
  const parts: TextFile[] = [];
  const rest = { name, text: "", linesBefore: 0 };
  let wanted = PART_LENGTH;
  const add = (piece: string): void => {
    checkPieceSize((rest.text += piece).length, name);
    if (rest.text.length < wanted) return;
    const { text } = rest;
    const cut =
      afterLastDocument(text) ?? beforeLastJsonItem({ ...rest }) ?? beforeLastYamlItem(text);
    if (cut) {
      parts.push(packedPart({ ...rest, text: text.slice(0, cut.to) + cut.closing }));
      rest.linesBefore += linesIn(text.slice(cut.from, cut.to));
      rest.text = text.slice(0, cut.from) + text.slice(cut.to);
    }
    // Doubling keeps the search linear in a text that has nowhere to cut.
    wanted = Math.max(PART_LENGTH, rest.text.length * 2);
  };
  for (const piece of first.splice(0)) add(piece);
  for await (const piece of others) add(piece);
  return [...parts, packedPart(rest)];
}
