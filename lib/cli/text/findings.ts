import { SEVERITIES, type NotChecked, type Severity } from "@/lib/checks/types";
import { groupNotChecked } from "@/lib/diagnosis/not-checked";
import type { FindingList, PublicFinding } from "@/lib/diagnosis/types";
import { unique } from "@/lib/shared/collections";
import { count, listOf } from "@/lib/shared/text";
import { describeRef } from "@/lib/snapshot/refs";
import type { CauseFix } from "@/lib/symptoms/types";
import { styled, type Line, type Style } from "../terminal";
import { indented, section } from "./layout";
import { nameOnce } from "./object-once";

const STYLES: Record<Severity, Style> = { error: "red", warning: "yellow", info: "cyan" };

export function headline({
  severity,
  source,
  object,
  summary,
}: Pick<PublicFinding, "severity" | "source" | "object" | "summary">): Line {
  const place = source ? `${source.file}:${source.line}: ` : "";
  const [before, name, after] = nameOnce(summary, object);
  return [place, styled(STYLES[severity], severity), `: ${before}`, styled("bold", name), after];
}

export function labelled(label: string, text: string | undefined): Line[] {
  return text ? [[styled("dim", label.padEnd(9)), text]] : [];
}

export function fixLines({ fixes }: { fixes: readonly CauseFix[] }): Line[] {
  return fixes.flatMap(({ id, title, safe, value }) =>
    labelled("Fix", `${id}  ${title}${safe ? " (safe)" : ""}${value ? " (or give --value)" : ""}`),
  );
}

export function findingLines(finding: PublicFinding): Line[] {
  return [
    headline(finding),
    ...indented([
      finding.detail,
      ...labelled("URLs", listOf(finding.urls, 3)),
      ...labelled("Related", listOf(finding.related.map(describeRef), 3)),
      ...fixLines(finding),
      ...labelled("Run", finding.command),
      ...labelled("Silenced", finding.silenced),
      ...labelled("Check", `${finding.check}, finding ${finding.id}`),
    ]),
    "",
  ];
}

const MOST_REASONS = 12;
const MOST_CHECKS = 3;

export function notCheckedLines(notChecked: readonly NotChecked[]): Line[] {
  const groups = groupNotChecked(notChecked);
  const lines = groups.slice(0, MOST_REASONS).flatMap(({ reason, affected, checks }): Line[] => {
    const limited = checks.length > MOST_CHECKS ? count(checks.length, "check") : listOf(checks);
    return [reason, styled("dim", `  ${affected ? `${affected}. ` : ""}Limits ${limited}.`)];
  });
  if (groups.length > MOST_REASONS)
    lines.push(`${groups.length - MOST_REASONS} more reasons are in -o json.`);
  return section("Not checked", lines);
}

/** Green only when nothing was found and nothing was out of sight. */
export function tally(
  { findings, counts, silenced, notChecked }: FindingList,
  unrendered = 0,
): Line {
  const skipped = unique(notChecked.map(({ check }) => check)).length + unrendered;
  const lacking = unique(
    notChecked.filter((entry) => entry.count > 0).map(({ check }) => check),
  ).length;
  const found = SEVERITIES.filter((severity) => counts[severity] > 0).map((severity) =>
    severity === "info" ? `${counts.info} info` : count(counts[severity], severity),
  );
  const text = [
    found.length > 0
      ? found.join(", ")
      : `No findings${skipped > 0 ? " in what could be checked" : ""}`,
    ...(silenced > 0
      ? [
          `${silenced} silenced${findings.some((finding) => finding.silenced) ? "" : " (--show-silenced)"}`,
        ]
      : []),
    ...(lacking > 0 ? [`${count(lacking, "check")} incomplete`] : []),
    ...(notChecked.some((entry) => entry.count === 0) ? ["other objects not seen"] : []),
    ...(unrendered > 0 ? [`${unrendered} not rendered`] : []),
  ].join("; ");
  return styled(found.length === 0 && skipped === 0 ? "green" : "bold", `${text}.`);
}
