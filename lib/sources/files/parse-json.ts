import { MAX_DEPTH } from "@/lib/shared/yaml/aliases";
import { TOO_DEEP } from "./limits";
import { parseYaml } from "./parse-yaml";
import { manifestError, placeAt, type ParsedDocument, type Span, type TextFile } from "./text-file";

const [QUOTE, BACKSLASH, SPACE] = [0x22, 0x5c, 0x20];
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [0x7b, 0x7d, 0x5b, 0x5d];

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** Finds where a map or list ends, and the maps that are its own or its `items`' elements. */
function scan(file: TextFile, start: number): { end: number; items: Span[] } {
  const { text } = file;
  const isList = text.charCodeAt(start) === OPEN_BRACKET;
  const itemDepth = isList ? 1 : 2;
  let items: Span[] = [];
  let [depth, itemStart, inItems] = [0, start, isList];
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === SPACE) continue;
    if (code === QUOTE) {
      if (depth === 1 && !isList) inItems = text.startsWith('"items"', at);
      at = endOfString(text, at) - 1;
    } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      if (depth === itemDepth) itemStart = at;
      else if (depth === itemDepth - 1 && inItems) items = [];
      if (++depth > MAX_DEPTH) throw manifestError(placeAt(file, at), TOO_DEEP, "too-large");
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      if (--depth === 0) return { end: at + 1, items };
      if (depth === itemDepth && inItems) items.push({ start: itemStart, end: at + 1 });
    }
  }
  return { end: text.length, items };
}

/** Where JSON values follow one another, of which the last may be cut short. Undefined for other text. */
export function jsonValuesIn(file: TextFile): (Span & { items: Span[] })[] | undefined {
  const scanned: (Span & { items: Span[] })[] = [];
  const content = /\S/g;
  for (let next; (next = content.exec(file.text));) {
    if ((next[0] !== "{" && next[0] !== "[") || file.text.startsWith("{{", next.index))
      return undefined;
    const { end, items } = scan(file, next.index);
    scanned.push({ start: next.index, end, items });
    content.lastIndex = end;
  }
  return scanned;
}

/** Undefined when the text is not JSON. */
export function parseJson(file: TextFile, warnings: string[]): ParsedDocument[] | undefined {
  return jsonValuesIn(file)?.flatMap(({ items, ...span }): ParsedDocument[] => {
    let value: unknown;
    try {
      value = JSON.parse(file.text.slice(span.start, span.end));
    } catch {
      // It may be flow-style YAML; if not, that parser's error has the line, which this one lacks.
      return parseYaml(file, span, warnings);
    }
    return [
      { value, span, itemSpans: (_list, at) => (at === span ? items : scan(file, at.start).items) },
    ];
  });
}
