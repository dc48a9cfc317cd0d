import { describeNotChecked } from "@/lib/diagnosis/not-checked";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { leadingTrace, withRedirects } from "@/lib/routing/trace/broken";
import { describeAnswer, describeFinalAnswer } from "@/lib/routing/trace/describe";
import type { Trace } from "@/lib/routing/types";
import { unique } from "@/lib/shared/collections";
import { code } from "@/lib/shared/markdown";
import { printable } from "@/lib/shared/text";
import { describeRef } from "@/lib/snapshot/refs";
import type { OpenReport } from "./open";

/** Text that no Markdown renderer takes for markup, a link or a mention. */
function plain(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|~#$!]/g, "\\$&")
    .replace(/[<>&@]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function findingLines({
  id,
  check,
  severity,
  object,
  summary,
  detail,
  urls,
  related,
  fixes,
}: PublicFinding): string[] {
  const list = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`- ${label}: ${items.map(code).join(", ")}`] : [];
  return [
    `## ${severity.toUpperCase()}: ${plain(summary)}`,
    "",
    plain(detail),
    "",
    ...list("Object", [describeRef(object)]),
    ...list("URLs", urls),
    ...list("Related", related.map(describeRef)),
    ...fixes.map(({ title, safe, consequence }) =>
      `- Fix${safe ? " (safe)" : ""}: ${plain(title)}. ${plain(consequence ?? "")}`.trimEnd(),
    ),
    `- Check ${code(check)}, finding ${code(id)}`,
    "",
  ];
}

function traceLines(first: Trace): string[] {
  const hops = withRedirects(first);
  const { steps, caveats } = leadingTrace(first);
  const redirects = hops.map((hop) => `- ${code(hop.url)} → ${plain(describeAnswer(hop))}`);
  return [
    `## ${code(first.url)} → ${plain(describeFinalAnswer(first))}`,
    "",
    ...(hops.length > 1 ? [...redirects, ""] : []),
    ...steps.map(({ hop, state, text }) => `1. **${hop}** (${state}): ${plain(text)}`),
    "",
    ...unique([...caveats, ...first.caveats]).flatMap((caveat) => [plain(caveat), ""]),
  ];
}

export function toMarkdown({
  title,
  origin,
  remarks,
  findings,
  notChecked,
  whenEmpty,
  trace,
}: OpenReport): string {
  return [
    `# ${plain(title)}`,
    "",
    plain(origin),
    "",
    ...(trace ? traceLines(trace) : []),
    ...(findings.length > 0 ? findings.flatMap(findingLines) : [whenEmpty, ""]),
    ...remarks.map((remark) => `- ${plain(remark)}`),
    ...(notChecked.length > 0 ? ["", "## Not checked", ""] : []),
    ...notChecked.map((group) => `- ${plain(describeNotChecked(group))}`),
  ]
    .join("\n")
    .trimEnd()
    .concat("\n");
}
