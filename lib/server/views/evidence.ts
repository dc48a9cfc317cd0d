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

  const text = shownYaml(found.value);
  const { parents, first, last, depth } = locate(text, field);
  const isSet = depth === field.length;
  const end = Math.min(last, first + MOST_MARKED - 1);
  const lines: EvidenceLine[] = [];
  let skipping = false;
  text
    .trimEnd()
    .split("\n")
    .forEach((line, index) => {
      const near =
        depth > 0 &&
        index >= first - (isSet ? CONTEXT_LINES : 0) &&
        index <= end + (isSet ? CONTEXT_LINES : 0);
      if (near || parents.includes(index)) {
        if (skipping && lines.length > 0) lines.push({ text: `${/^ */.exec(line)?.[0]}…` });
        lines.push(
          isSet && index >= first && index <= end ? { text: line, marked: true } : { text: line },
        );
        if (!isSet && index === first) lines.push(unsetLine(line, field.slice(depth)));
      }
      skipping = !near && !parents.includes(index);
    });
  if (depth === 0) lines.push({ text: `# ${describeField(field)} is not set`, marked: true });
  return { object, lines };
}

function unsetLine(parentLine: string, rest: FieldPath): EvidenceLine {
  const indent = " ".repeat((/^ */.exec(parentLine)?.[0].length ?? 0) + 2);
  const name = rest.length === 1 ? rest[0] : describeField(rest);
  return { text: `${indent}# ${name} is not set`, marked: true };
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
