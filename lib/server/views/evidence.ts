import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, stringify } from "yaml";
import type { Evidence } from "@/lib/checks/types";
import type { KubeObject } from "@/lib/snapshot/objects";
import { describeField, type FieldPath, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { shownObject } from "./shown-object";

export interface EvidenceLine {
  text: string;
  marked?: true;
}

export interface EvidenceView {
  object: ObjectRef;
  lines: EvidenceLine[];
  /** Why there are no lines, or why none is the field itself. */
  note?: string;
}

const CONTEXT_LINES = 3;
const MOST_MARKED = 24;

export function shownYaml(object: KubeObject): string {
  return stringify(shownObject(object), {
    lineWidth: 0,
    aliasDuplicateObjects: false,
    version: "1.1",
  });
}

export function evidenceView(snapshot: Snapshot, { object, field }: Evidence): EvidenceView {
  const found = snapshot.get(object.kind, object.namespace, object.name);
  if (found.state === "absent") return { object, lines: [], note: "It does not exist." };
  if (found.state === "unseen") return { object, lines: [], note: found.reason };
  if (!field?.length) return { object, lines: [] };

  return { object, lines: excerpt(shownYaml(found.value), field) };
}

/** The field with its parents and its nearest neighbours. */
function excerpt(text: string, field: FieldPath): EvidenceLine[] {
  const { parents, first, last, depth } = locate(text, field);
  if (depth === 0) return [{ text: `# ${describeField(field)} is not set`, marked: true }];

  const all = text.trimEnd().split("\n");
  const isSet = depth === field.length;
  const end = Math.min(last, first + MOST_MARKED - 1);
  const context = isSet ? CONTEXT_LINES : 0;
  const top = parents[0] ?? 0;
  const nextTop = all.findIndex(
    (line, index) => index > top && indentOf(line) === "" && line !== "",
  );
  const from = Math.max(top, first - context);
  const to = Math.min(end + context, (nextTop < 0 ? all.length : nextTop) - 1);
  const isShown = (index: number): boolean =>
    (index >= from && index <= to) || parents.includes(index);

  return all.slice(0, to + 1).flatMap((line, index): EvidenceLine[] => {
    if (index < top) return [];
    if (isSet && index >= first && index <= end) return [{ text: line, marked: true }];
    if (index === first) return [{ text: line }, unsetLine(line, field.slice(depth))];
    // An ellipsis in place of one line would save nothing.
    if (isShown(index) || (isShown(index - 1) && isShown(index + 1))) return [{ text: line }];
    return isShown(index - 1) ? [{ text: `${indentOf(line)}…` }] : [];
  });
}

function indentOf(line: string): string {
  return /^ */.exec(line)?.[0] ?? "";
}

function unsetLine(parentLine: string, rest: FieldPath): EvidenceLine {
  const name = rest.length === 1 ? rest[0] : describeField(rest);
  return { text: `${indentOf(parentLine)}  # ${name} is not set`, marked: true };
}

interface Place {
  /** The first line of each enclosing field. Lines count from 0. */
  parents: number[];
  first: number;
  last: number;
  /** How many parts of the path exist. */
  depth: number;
}

/** Where a field, or its nearest existing parent, is written. */
function locate(text: string, field: FieldPath): Place {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line - 1;
  const place: Place = { parents: [], first: 0, last: 0, depth: 0 };
  let node: unknown = parseDocument(text, { lineCounter }).contents;
  for (const part of field) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && key.value === part)
      : undefined;
    const value: unknown = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const start = pair?.key ?? value;
    if (!isNode(start) || !isNode(value) || !start.range || !value.range) break;
    place.first = lineAt(start.range[0]);
    place.last = lineAt(value.range[1] - 1);
    place.parents.push(place.first);
    place.depth++;
    node = value;
  }
  return place;
}
