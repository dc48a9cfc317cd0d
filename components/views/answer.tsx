import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tones";
import { isBroken } from "@/lib/routing/trace/broken";
import type { Outcome, Trace } from "@/lib/routing/types";

const OUTCOMES: Record<Outcome, { tone: Tone; word: string }> = {
  proxy: { tone: "ok", word: "Routed" },
  redirect: { tone: "info", word: "Redirect" },
  "not-found": { tone: "error", word: "Not found" },
  unavailable: { tone: "error", word: "Unavailable" },
  error: { tone: "error", word: "Error" },
  unknown: { tone: "neutral", word: "Unknown" },
};

/** `isMasked`: the outcome alone does not show that the request fails. */
export function verdictOf(
  outcome: Outcome,
  broken: boolean,
): { tone: Tone; word: string; isMasked?: true } {
  const { tone, word } = OUTCOMES[outcome];
  if (broken && tone !== "error")
    return { tone: "error", word: `${word}, but broken`, isMasked: true };
  return !broken && outcome === "error"
    ? { tone: "neutral", word: "Fixed response" }
    : { tone, word };
}

function OutcomeBadge({ trace }: { trace: Trace }): ReactNode {
  const { tone, word, isMasked } = verdictOf(trace.outcome, isBroken(trace));
  return <Badge tone={tone}>{trace.status && !isMasked ? `${trace.status} ${word}` : word}</Badge>;
}

/** A trace in one line: the outcome, and where the request ends up. */
export function Answer({ trace, hideService }: { trace: Trace; hideService?: boolean }): ReactNode {
  const { outcome, upstream, location, candidates } = trace;
  const service =
    candidates?.map(({ service: name, share }) => `${name} (${share})`).join(" or ") ??
    trace.service;
  return (
    <span className="inline-flex min-w-0 flex-wrap items-center gap-x-2">
      <OutcomeBadge trace={trace} />
      {outcome === "proxy" && upstream && <span className="code font-semibold">{upstream}</span>}
      {location && <span className="code">{location}</span>}
      {service && !location && (!hideService || candidates) && <AtService service={service} />}
    </span>
  );
}

export function AtService({ service }: { service: string }): ReactNode {
  return (
    <span className="code text-muted">
      <span className="font-sans">at </span>
      {service}
    </span>
  );
}

/** Dims the origin, so that paths line up for the eye. */
export function Url({ url }: { url: string }): ReactNode {
  const origin = /^https?:\/\/[^/?#]*/.exec(url)?.[0] ?? "";
  return (
    <span className="code">
      <span className="text-muted">{origin}</span>
      <span className="font-medium">{url.slice(origin.length)}</span>
    </span>
  );
}

export function pathOf(url: string): string {
  return url.replace(/^https?:\/\/[^/?#]*/, "") || "/";
}
