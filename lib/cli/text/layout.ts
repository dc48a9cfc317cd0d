import { printable } from "@/lib/shared/text";
import { styled, type Line } from "../terminal";

/** One long path must not push every other row off the screen. */
const WIDEST_COLUMN = 48;

export function table(heading: readonly string[], rows: readonly (readonly string[])[]): Line[] {
  const all = [heading, ...rows].map((row) => row.map(printable));
  const widths = heading.map((_, column) =>
    all.reduce(
      (widest, row) => Math.max(widest, Math.min(row[column]?.length ?? 0, WIDEST_COLUMN)),
      0,
    ),
  );
  const [first = "", ...rest] = all.map((row) =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "),
  );
  return [styled("bold", first.trimEnd()), ...rest];
}

export function indented(lines: readonly Line[]): Line[] {
  return lines.map((line) => ["  ", line].flat());
}

/** A heading over its lines, or nothing when there are none. */
export function section(title: string, lines: readonly Line[]): Line[] {
  return lines.length > 0 ? [styled("bold", title), ...indented(lines), ""] : [];
}

/** The lines of the first entries, and where to find the rest. */
export function firstOf<T>(
  most: number,
  entries: readonly T[],
  linesOf: (entry: T) => Line[],
): Line[] {
  const left = entries.length - most;
  return [
    ...entries.slice(0, most).flatMap(linesOf),
    ...(left > 0 ? [`${left} more are in -o json.`] : []),
  ];
}
