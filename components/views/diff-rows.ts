import { structuredPatch } from "diff";

export interface DiffLine {
  sign: " " | "-" | "+";
  text: string;
}

export interface Hunk {
  /** The fields that enclose its first line, outermost first. */
  within: string[];
  lines: DiffLine[];
}

/** Runs of lines, with unchanged text left out between them unless `full`. */
export function diffHunks(before: string, after: string, full: boolean): Hunk[] {
  const { hunks } = structuredPatch("", "", before, after, "", "", {
    context: full ? Infinity : 3,
  });
  const oldLines = before.split("\n");
  return hunks.map(({ lines, oldStart }) => ({
    within: parentsOfLast(oldLines.slice(0, oldStart)),
    lines: lines
      .filter((line) => !line.startsWith("\\"))
      .map((line) => ({ sign: line[0] as DiffLine["sign"], text: line.slice(1) })),
  }));
}

function parentsOfLast(lines: readonly string[]): string[] {
  const open: string[] = [];
  const indentOf = (line = ""): number => line.search(/\S/);
  for (const line of lines.filter((text) => text.trim())) {
    while (indentOf(open.at(-1)) >= indentOf(line)) open.pop();
    open.push(line);
  }
  return open.slice(0, -1).map((line) => line.replace(/^\s*(- )?|:( \|[-+]?)?$/g, ""));
}

/** Pairs each removed line with the added line that takes its place. */
export function sideBySide(lines: readonly DiffLine[]): [DiffLine?, DiffLine?][] {
  const rows: [DiffLine?, DiffLine?][] = [];
  let nextFree = 0;
  for (const line of lines) {
    if (line.sign === " ") nextFree = rows.push([line, line]);
    else if (line.sign === "-") rows.push([line]);
    else (rows[nextFree++] ??= [undefined])[1] = line;
  }
  return rows;
}
