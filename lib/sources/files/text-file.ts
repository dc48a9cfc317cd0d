import { UserError } from "@/lib/shared/errors";

export interface TextFile {
  name: string;
  text: string;
  /** For a part of a file: what to add to its own line numbers. */
  linesBefore?: number;
}

/** Offsets into a file's text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Place {
  file: string;
  line: number;
}

/** A parsed document, and where each of its list items is written. */
export interface ParsedDocument {
  value: unknown;
  span: Span;
  /** What its aliases add to it. */
  aliasedBytes?: number;
  itemSpans(list: object, span: Span): (Span | undefined)[];
}

const lineStartsByFile = new WeakMap<TextFile, number[]>();

function lineStartsOf(file: TextFile): number[] {
  let starts = lineStartsByFile.get(file);
  if (!starts) {
    starts = [0];
    const breaks = /\r\n?|\n/g;
    while (breaks.test(file.text)) starts.push(breaks.lastIndex);
    lineStartsByFile.set(file, starts);
  }
  return starts;
}

/** Lines count from 1 and columns from 0. */
export function positionOf(file: TextFile, offset: number): { line: number; column: number } {
  const starts = lineStartsOf(file);
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((starts[middle] as number) <= offset) low = middle;
    else high = middle;
  }
  return { line: low + 1, column: offset - (starts[low] as number) };
}

export function placeAt(file: TextFile, offset: number): Place {
  return { file: file.name, line: (file.linesBefore ?? 0) + positionOf(file, offset).line };
}

export function describePlace({ file, line }: Place): string {
  return `${file}:${line}`;
}

export function manifestError(
  place: Place,
  problem: string,
  code: "bad-manifest" | "too-large" = "bad-manifest",
): UserError {
  return new UserError(code, `${describePlace(place)}: ${problem}`, { source: place });
}
