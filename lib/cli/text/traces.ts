import { type PublicFinding } from "@/lib/diagnosis/types";
import { inForce } from "@/lib/routing/in-force";
import { describeAnswer } from "@/lib/routing/trace";
import type { RouteChange, TraceStep, Trace } from "@/lib/routing/types";
import { describeRef } from "@/lib/snapshot/refs";
import { styled, type Line, type Piece } from "../terminal";
import { fixLines, headline } from "./findings";
import { indented, section } from "./layout";

const MARKS: Record<TraceStep["state"], Piece> = {
  ok: styled("green", "ok      "),
  broken: styled("red", "broken  "),
  unknown: styled("yellow", "unknown "),
};

const MOST_LOSERS = 10;

/** Of the request that reaches the backend, which may follow a redirect. */
function inForceLines(first: Trace): Line[] {
  const trace = first.redirects?.at(-1) ?? first;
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

export function traceLines(trace: Trace, findings: readonly PublicFinding[]): Line[] {
  const losers = trace.losers
    .slice(0, MOST_LOSERS)
    .map(({ rule, reason }) => `${describeRef(rule.source)} ${rule.host}${rule.path}: ${reason}`);
  if (trace.losers.length > MOST_LOSERS)
    losers.push(`${trace.losers.length - MOST_LOSERS} more are in -o json.`);
  const compact = (title: string, lines: Line[]): Line[] => section(title, lines).slice(0, -1);
  return [
    [styled("bold", trace.url), " → ", styled("bold", describeAnswer(trace)), blockedNote(trace)],
    ...indented([
      ...trace.steps.map(({ state, hop, text }): Line => [
        MARKS[state],
        styled("dim", hop.padEnd(11)),
        text,
      ]),
      ...compact(
        "Captures",
        (trace.captures ?? []).map((text, index) => `$${index + 1} = "${text}"`),
      ),
      ...compact(
        "Chosen by chance",
        (trace.candidates ?? []).map(({ service, share }) => `${service}: ${share}`),
      ),
      ...compact(
        trace.loop ? "Redirects in a loop" : "Then",
        (trace.redirects ?? []).map((next) => `${next.url} → ${describeAnswer(next)}`),
      ),
      ...compact("Guards and limits in force", inForceLines(trace)),
      ...compact("Rules that lost", losers),
      ...compact(
        trace.others?.some(({ steps }) => steps.some(({ hop }) => hop === "listener"))
          ? "Other Gateways and controllers"
          : "Other controllers",
        (trace.others ?? []).map((other): Line => [
          `${other.controller} → ${describeAnswer(other)}`,
          styled("dim", other.via ? `  --via ${other.via}` : ""),
        ]),
      ),
      ...compact("Caveats", trace.caveats),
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
