import { dequal } from "dequal";
import { diffArrays } from "diff";
import {
  isMap,
  isScalar,
  isSeq,
  type Pair,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { isRecord } from "../collections";
import { blockLines, flowText, hanging, inlineScalar, lineEndingOf, type Quote } from "./render";

/** Offsets into a text; `end` is exclusive. */
interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

export interface Tree {
  root: ParsedNode | null;
  /** Add it to a node's range to get an offset in the text. */
  shift: number;
}

type Fields = Record<string, unknown>;
type ParsedPair = Pair<ParsedNode, ParsedNode | null>;
type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

/**
 * The smallest edits of `text` that turn the map written at `root` from `before` into `after`.
 * None when they would restate a number that lost digits on reading. Read the result back to check it.
 */
export function splicesFor(
  text: string,
  { root, shift }: Tree,
  before: Fields,
  after: Fields,
): Splice[] {
  if (!root) return [];
  const isJson = /^\{\s*"/.test(text.slice(root.range[0] + shift, root.range[1] + shift));
  const editor = new Editor(text, shift, isJson);
  editor.reconcile(root, before, after);
  return editor.isLossy ? [] : editor.splices;
}

export function keyOfPair({ key }: Pair): string | undefined {
  return isScalar(key) ? String(key.source ?? key.value) : undefined;
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  let [result, copied] = ["", 0];
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, splice.start) + splice.text;
    copied = Math.max(copied, splice.end);
  }
  return result + text.slice(copied);
}

export function startOfLine(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

function valueOf(parent: Collection, index: number): ParsedNode | null {
  return (isMap(parent) ? parent.items[index]?.value : parent.items[index]) ?? null;
}

function holdsRoundedNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return (
    typeof value === "object" && value !== null && Object.values(value).some(holdsRoundedNumber)
  );
}

class Editor {
  readonly splices: Splice[] = [];
  isLossy = false;
  private readonly lineEnding: string;

  constructor(
    private readonly text: string,
    private readonly shift: number,
    private readonly isJson: boolean,
  ) {
    this.lineEnding = lineEndingOf(text);
  }

  /** Returns false when the node cannot be edited within, so that its parent writes it anew. */
  reconcile(node: ParsedNode | null, before: unknown, after: unknown, inFlow = false): boolean {
    if (dequal(before, after)) return true;
    if (isMap(node) && isRecord(before) && isRecord(after))
      return this.reconcileMap(node as YAMLMap.Parsed, before, after);
    if (isSeq(node) && Array.isArray(before) && Array.isArray(after))
      return this.reconcileList(node as YAMLSeq.Parsed, before, after);
    if (!isScalar(node) || node.range[0] === node.range[1] || typeof after === "object")
      return false;

    if (node.type === "BLOCK_LITERAL" && typeof before === "string" && typeof after === "string")
      return this.reconcileLines(node, before, after);

    const { start, end } = this.spanOf(node);
    if (this.text.slice(start, end).includes("\n") || (String(after).includes("\n") && !inFlow))
      return false;
    this.isLossy ||= holdsRoundedNumber(after);
    const quote = /["']/.exec(this.text.charAt(start))?.[0] as Quote;
    this.splices.push({
      start,
      end,
      text: inlineScalar(after, this.isJson ? '"' : quote, inFlow),
    });
    return true;
  }

  /** A `|` block keeps its header, its indentation and every line that stays. */
  private reconcileLines(node: ParsedNode, before: string, after: string): boolean {
    const [was, is] = [before, after].map((text) => text.trimEnd()) as [string, string];
    // The header states how the text ends, and the first line sets the indentation.
    const keepsHeader = before.slice(was.length) === after.slice(is.length);
    if (!keepsHeader || !/^\n*\S/.test(was) || !/^\n*\S/.test(is) || /[^\P{Cc}\n\t]/u.test(is))
      return false;
    const block = this.spanOf(node);
    const start = this.endOfLine(block.start) + this.lineEnding.length;
    const written = this.text.slice(start, block.end).split(this.lineEnding);
    const indent = /^ */.exec(written.find((line) => line.trim()) ?? "")?.[0] ?? "";
    const lines = diffArrays(was.split("\n"), is.split("\n")).flatMap(
      ({ added, removed, value }) => {
        if (added) return value.map((line) => line && indent + line);
        const old = written.splice(0, value.length);
        return removed ? [] : old;
      },
    );
    this.splices.push({ start, end: block.end, text: lines.join(this.lineEnding) });
    return true;
  }

  private reconcileMap(map: YAMLMap.Parsed, before: Fields, after: Fields): boolean {
    const pairs = map.items as ParsedPair[];
    const own = pairs.map((pair) => keyOfPair(pair) ?? "");
    const lastIndexOf = new Map(own.map((key, index) => [key, index]));
    // A key that comes from a merge is changed by overriding it here.
    const added = Object.keys(after).filter(
      (key) => !lastIndexOf.has(key) && !dequal(before[key], after[key]),
    );
    if (pairs.length === 0 || Object.keys(after).length === 0) return false;

    const removed: number[] = [];
    pairs.forEach((pair, index) => {
      const key = own[index] as string;
      if (!Object.hasOwn(before, key)) return;
      if (Object.hasOwn(after, key)) {
        if (
          lastIndexOf.get(key) === index &&
          !this.reconcile(pair.value, before[key], after[key], map.flow)
        )
          this.rewrite(map, index, { [key]: after[key] });
        return;
      }
      // A new key takes the place of a removed one, so that a renamed key stays where it was.
      const [successor] = added.splice(
        Math.max(
          0,
          added.findIndex((name) => dequal(after[name], before[key])),
        ),
        1,
      );
      if (successor === undefined) removed.push(index);
      else if (!dequal(after[successor], before[key]))
        this.rewrite(map, index, { [successor]: after[successor] });
      else this.reconcile(pair.key, key, successor, map.flow);
    });
    this.remove(map, removed);
    for (const key of added) this.append(map, { [key]: after[key] });
    return true;
  }

  private reconcileList(list: YAMLSeq.Parsed, before: unknown[], after: unknown[]): boolean {
    if (before.length === 0 || after.length === 0) return false;
    const removed: number[] = [];
    let next = 0;
    list.items.forEach((item, index) => {
      const isSurplus = before.length - index > after.length - next;
      if (isSurplus && (next === after.length || !dequal(before[index], after[next])))
        return void removed.push(index);
      if (!this.reconcile(item, before[index], after[next], list.flow))
        this.rewrite(list, index, [after[next]]);
      next++;
    });
    this.remove(list, removed);
    for (const item of after.slice(next)) this.append(list, [item]);
    return true;
  }

  private rewrite(parent: Collection, index: number, entry: Fields | unknown[]): void {
    const { start, end } = this.entrySpan(parent, index);
    // A comment moves to the first line, as it would become part of a block of text on the last.
    const comment = parent.flow ? "" : this.text.slice(end, this.endOfLine(end));
    const text = this.render(parent, entry, start).replace(/(?=[\r\n])|$/, () => comment);
    this.splices.push({ start, end: end + comment.length, text });
  }

  private append(parent: Collection, entry: Fields | unknown[]): void {
    const last = parent.items.length - 1;
    const index = isMap(parent) && this.endsInOpenBlock(parent) ? last - 1 : last;
    const { start, end } = this.entrySpan(parent, Math.max(index, 0));
    const newLine = this.lineEnding + this.indentAt(start);
    const text = this.render(parent, entry, start);
    if (index < 0 || (index < last && this.endsInOpenBlock(valueOf(parent, index)))) {
      const at = this.entrySpan(parent, last).start;
      return void this.splices.push({ start: at, end: at, text: text + newLine });
    }
    const at = parent.flow ? end : this.endOfLine(end);
    const separator = !parent.flow ? newLine : this.beginsLine(start) ? `,${newLine}` : ", ";
    this.splices.push({ start: at, end: at, text: separator + text });
  }

  /** A new line after such a block of text would add to its value, or take its blank lines. */
  private endsInOpenBlock(node: ParsedNode | null): boolean {
    if (isMap(node) || isSeq(node))
      return !node.flow && this.endsInOpenBlock(valueOf(node, node.items.length - 1));
    if (!isScalar(node) || !node.type?.startsWith("BLOCK")) return false;
    const rest = this.text.slice(this.spanOf(node).end, node.range[1] + this.shift);
    return !/^[ \t]*(\r\n?|\n)$/.test(rest);
  }

  private remove(parent: Collection, indexes: readonly number[]): void {
    const firstKept = parent.items.findIndex((_, index) => !indexes.includes(index));
    for (const index of indexes) {
      const { start, end } = this.entrySpan(parent, index);
      const ownsLines =
        !parent.flow && (index > firstKept || this.beginsLine(this.entrySpan(parent, 0).start));
      let span: Span;
      if (ownsLines)
        span = {
          start: startOfLine(this.text, start) - this.lineEnding.length,
          end: this.endOfLine(end),
        };
      else if (index < firstKept) span = { start, end: this.entrySpan(parent, index + 1).start };
      else span = { start: this.entrySpan(parent, index - 1).end, end };
      this.splices.push({ ...span, text: "" });
    }
  }

  /** One entry, as a map or list of one, in the style of its parent and at the column of `at`. */
  private render(parent: Collection, entry: Fields | unknown[], at: number): string {
    this.isLossy ||= holdsRoundedNumber(entry);
    if (!parent.flow) return hanging(blockLines(entry), this.indentAt(at), this.lineEnding);
    if (!this.isJson) return flowText(entry).slice(1, -1);
    if (!this.beginsLine(at)) return JSON.stringify(entry).slice(1, -1);
    const step = /^[ \t]+/m.exec(this.text)?.[0].slice(0, 10) ?? "  ";
    const lines = JSON.stringify(entry, null, step).split("\n").slice(1, -1);
    return hanging(
      lines.map((line) => line.slice(step.length)),
      this.indentAt(at),
      this.lineEnding,
    );
  }

  /** From the key or dash to the end of the value, without a comment that follows. */
  private entrySpan(parent: Collection, index: number): Span {
    if (isMap(parent)) {
      const { key, value } = parent.items[index] as ParsedPair;
      const { start, end } = this.spanOf(key);
      const isEmpty = !value || value.range[0] === value.range[1];
      return { start, end: isEmpty ? this.text.indexOf(":", end) + 1 : this.spanOf(value).end };
    }
    const { start, end } = this.spanOf(parent.items[index] as ParsedNode);
    if (parent.flow) return { start, end };
    const from =
      index === 0 ? this.spanOf(parent).start : this.endOfLine(this.entryEnd(parent, index - 1));
    const dash =
      index === 0 ? 0 : (/^[ \t]*(?=-)/m.exec(this.text.slice(from, start + 1)) ?? undefined);
    return { start: from + (dash ? dash.index + dash[0].length : 0), end };
  }

  private entryEnd(parent: Collection, index: number): number {
    return isMap(parent)
      ? this.entrySpan(parent, index).end
      : this.spanOf(parent.items[index] as ParsedNode).end;
  }

  private spanOf(node: ParsedNode): Span {
    const start = node.range[0] + this.shift;
    if ((isMap(node) || isSeq(node)) && !node.flow)
      return { start, end: this.entryEnd(node as Collection, node.items.length - 1) };
    return {
      start,
      end: start + this.text.slice(start, node.range[1] + this.shift).trimEnd().length,
    };
  }

  private endOfLine(offset: number): number {
    const breaks = /\r|\n|$/g;
    breaks.lastIndex = offset;
    return breaks.exec(this.text)?.index ?? offset;
  }

  private beginsLine(offset: number): boolean {
    return !/\S/.test(this.text.slice(startOfLine(this.text, offset), offset));
  }

  private indentAt(offset: number): string {
    return this.text.slice(startOfLine(this.text, offset), offset).replace(/\S/g, " ");
  }
}
