import { type PublicFinding } from "@/lib/diagnosis/types";
import { inForce } from "@/lib/routing/in-force";
import { describeAnswer } from "@/lib/routing/trace";
import { leadingTrace } from "@/lib/routing/trace/broken";
import { closeLosersOf } from "@/lib/routing/trace/could-match";
import { describeFinalAnswer, describeSchemeChoice, fullUrlOf } from "@/lib/routing/trace/describe";
import type { RouteChange, TraceStep, Trace } from "@/lib/routing/types";
import { unique } from "@/lib/shared/collections";
import { describeRef } from "@/lib/snapshot/refs";
import { styled, type Line, type Piece } from "../terminal";
import { fixLines, headline } from "./findings";
import { firstOf, indented, section } from "./layout";

const MARKS: Record<TraceStep["state"], Piece> = {
  ok: styled("green", "ok      "),
  broken: styled("red", "broken  "),
  unknown: styled("yellow", "unknown "),
};

const MOST_LOSERS = 10;

function inForceLines(trace: Trace): Line[] {
  const lines = inForce(trace).map(({ name, value, setting, source }): Line => [
    value ? `${name}: ${value}` : name,
    styled("dim", `  ${setting} ${source ? `of ${describeRef(source.object)}` : "by default"}`),
  ]);
  return lines.length > 0 && trace.guardsUnseen
    ? [...lines, `There may be more. ${trace.guardsUnseen}`]
    : lines;
}

/** The answer is then only what the rules say, or what would follow. */
function blockedNote({ steps, outcome, controller }: Trace): Piece {
  const blocked = steps.find(
    ({ hop, state }) =>
      state === "broken" &&
      (outcome === "proxy" ||
        outcome === "redirect" ||
        ((hop === "address" || hop === "controller") && controller)),
  );
  return blocked
    ? styled("red", `, but its ${blocked.hop} ${blocked.hop === "endpoints" ? "are" : "is"} broken`)
    : "";
}

function loserLines(trace: Trace): Line[] {
  return firstOf(MOST_LOSERS, closeLosersOf(trace), ({ rule, reason }) => [
    `${describeRef(rule.source)} ${rule.host}${rule.path}: ${reason}`,
  ]);
}

export function traceLines(first: Trace, findings: readonly PublicFinding[]): Line[] {
  const trace = leadingTrace(first);
  const { otherScheme, redirects = [], loop, others = trace.others } = first;
  const cause = findings.find(({ id }) => id === trace.brokenBy);
  const compact = (title: string, lines: Line[]): Line[] => section(title, lines).slice(0, -1);
  return [
    [
      styled("bold", fullUrlOf(first)),
      " → ",
      styled("bold", describeFinalAnswer(first)),
      blockedNote(trace),
    ],
    ...indented([
      ...(otherScheme
        ? [`${describeSchemeChoice(first)} ${describeFinalAnswer(otherScheme)}.`]
        : []),
      ...compact(
        loop ? "Redirects in a loop" : "Redirects",
        (loop || redirects.length > 0 ? [first, ...redirects] : []).map((each): Line => [
          `${fullUrlOf(each)} → ${describeAnswer(each)}`,
          styled("dim", each === trace ? "  traced below" : ""),
        ]),
      ),
      ...trace.steps.map(({ state, hop, text }): Line => [
        MARKS[state],
        styled("dim", hop.padEnd(11)),
        text,
      ]),
      ...compact("Cause", cause ? [cause.summary, cause.detail] : []),
      ...compact(
        "Captures",
        (trace.captures ?? []).map((text, index) => `$${index + 1} = "${text}"`),
      ),
      ...compact(
        "Chosen by chance",
        (trace.candidates ?? []).map(({ service, share }) => `${service}: ${share}`),
      ),
      ...compact("Guards and limits in force", inForceLines(trace)),
      ...compact("Rules that lost", loserLines(trace)),
      ...compact(
        others?.some(({ steps }) => steps.some(({ hop }) => hop === "listener"))
          ? "Other Gateways and controllers"
          : "Other controllers",
        (others ?? []).map((other): Line => [
          `${other.controller} → ${describeAnswer(other)}`,
          styled("dim", other.via ? `  --via ${other.via}` : ""),
        ]),
      ),
      ...compact("Caveats", unique([...trace.caveats, ...first.caveats])),
      ...compact(
        "Findings along this path",
        findings.flatMap((finding) => [headline(finding), ...indented(fixLines(finding))]),
      ),
    ]),
  ];
}

export function routeChangeLines(
  changes: readonly RouteChange[],
  labels = ["before", "after "],
): Line[] {
  return changes.flatMap(({ url, before, after }): Line[] => [
    url,
    [styled("dim", `  ${labels[0]}  `), describeAnswer(before), blockedNote(before)],
    [styled("dim", `  ${labels[1]}  `), describeAnswer(after), blockedNote(after)],
  ]);
}
