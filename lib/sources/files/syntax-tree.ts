import { isMap, isNode, isScalar, isSeq, parseDocument, type Pair, type YAMLMap } from "yaml";
import { rememberLast } from "@/lib/shared/collections";
import { keyOfPair, type Tree } from "@/lib/shared/yaml/splices";
import type { FieldPath } from "@/lib/snapshot/refs";
import type { Written } from "./documents";
import { placeAt, positionOf, type Place, type TextFile } from "./text-file";

/** In a longer object, finding a line would take longer than checking it. */
const LONGEST_LOCATED = 200 * 1024;

/** This parser keeps positions and is several times slower, so it sees one object at a time. */
const treeAt = rememberLast((file: TextFile, start: number, end: number): Tree => {
  // One-line JSON has huge columns, and indentation means nothing to it.
  const indent = file.text[start] === "{" ? 0 : positionOf(file, start).column;
  const text = " ".repeat(indent) + file.text.slice(start, end);
  return { root: parseDocument(text, { uniqueKeys: false }).contents, shift: start - indent };
});

export function treeOf({ file, span }: Written): Tree {
  return treeAt(file, span.start, span.end);
}

function pairNamed<P extends Pair>(map: YAMLMap & { items: P[] }, name: string): P | undefined {
  return (map.items as P[]).findLast((pair) => keyOfPair(pair) === name);
}

/** Where a field is written, or else its nearest parent that is. */
export function locateField(written: Written, field: FieldPath, { atKey = false } = {}): Place {
  const { file, span } = written;
  if (span.end - span.start > LONGEST_LOCATED)
    return placeAt(file, span.start + file.text.slice(span.start, span.end).search(/\S/));
  const tree = treeOf(written);
  let node: unknown = tree.root;
  let offset = tree.root ? tree.root.range[0] + tree.shift : span.start;
  for (const part of field) {
    const pair = isMap(node) ? pairNamed(node, String(part)) : undefined;
    const item: unknown = isSeq(node) ? node.items[Number(part)] : undefined;
    const marked = pair?.key ?? item;
    if (!isNode(marked) || !marked.range) return placeAt(file, offset);
    offset = marked.range[0] + tree.shift;
    node = pair ? pair.value : item;
  }
  if (atKey) return placeAt(file, offset);
  // A map that only wraps one value, as `port` does `number`, is shown at that value.
  const wrapped = isMap(node) && node.items.length === 1 ? node.items[0]?.value : undefined;
  return placeAt(file, isScalar(wrapped) && wrapped.range ? wrapped.range[0] + tree.shift : offset);
}
