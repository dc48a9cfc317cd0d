import { structuredPatch } from "diff";

export interface DiffLine {
  sign: " " | "-" | "+";
  text: string;
}

/** Runs of lines, with unchanged text left out between them unless `full`. */
export function diffHunks(before: string, after: string, full: boolean): DiffLine[][] {
  const { hunks } = structuredPatch("", "", before, after, "", "", {
    context: full ? Infinity : 3,
  });
  return hunks.map(({ lines }) =>
    lines
      .filter((line) => !line.startsWith("\\"))
      .map((line) => ({ sign: line[0] as DiffLine["sign"], text: line.slice(1) })),
  );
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
