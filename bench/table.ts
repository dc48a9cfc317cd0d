export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function memory(mb: number): string {
  return Number.isNaN(mb) ? "not measured" : `${mb.toFixed(0)} MB`;
}

export function times(ratio: number): string {
  return `${Number(ratio.toPrecision(ratio < 1 ? 2 : 3))}×`;
}

export function printTable(title: string, heading: string[], rows: string[][]): void {
  const lines = [heading, heading.map(() => "---"), ...rows].map(
    (cells) => `| ${cells.join(" | ")} |`,
  );
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}

export interface Target {
  work: string;
  measured: number;
  baseline: number;
  against: string;
  /** The highest ratio that meets the target. */
  most: number;
  format?: (amount: number) => string;
}

export function printTargets(title: string, targets: readonly Target[]): void {
  const rows = targets.map(({ work, measured, baseline, against, most, format = duration }) => [
    work,
    format(measured),
    `${format(baseline)}, ${against}`,
    times(measured / baseline),
    times(most),
    measured / baseline <= most ? "yes" : "**no**",
  ]);
  printTable(title, ["Work", "Measured", "Baseline", "Ratio", "Target", "Met"], rows);
}
