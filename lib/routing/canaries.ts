/** How a trace tells of a canary Ingress, under every controller that reads those annotations. */
import type { Rule } from "@/lib/route-kinds/types";
import { qualifiedName } from "@/lib/snapshot/refs";
import { ruleLabel } from "./rules";
import type { TraceStep } from "./types";

/** What a client sends to choose the canary. `annotation` takes a name without its prefix. */
export function canaryTriggers(annotation: (name: string) => string | undefined): string {
  const [header, value, pattern, cookie] = [
    "header",
    "header-value",
    "header-pattern",
    "cookie",
  ].map((name) => annotation(`canary-by-${name}`));
  const byHeader =
    pattern && !value
      ? `a header ${header} that matches ${pattern}`
      : `the header ${header}: ${value || "always"}`;
  return [header && byHeader, cookie && `the cookie ${cookie}=always`].filter(Boolean).join(" or ");
}

export interface CanaryDecision {
  pick: "canary" | "primary" | "either";
  /** A sentence. */
  why: string;
  triggers: string;
}

/** It follows the primary rule's step, and stands for the rule that gets the request. */
export function canaryStep(
  primary: Rule,
  canary: Rule,
  { pick, why, triggers }: CanaryDecision,
): TraceStep {
  const name = qualifiedName(canary.source);
  const hint = triggers && pick !== "canary" ? ` To choose the canary, send ${triggers}.` : "";
  const labels = {
    canary: `Canary ${name}`,
    primary: ruleLabel(primary),
    either: "Primary or canary",
  };
  return {
    hop: "rule",
    state: pick === "either" ? "unknown" : "ok",
    label: labels[pick],
    text: `Canary Ingress ${name} shares this backend. ${why}${hint}`,
    object: (pick === "primary" ? primary : canary).source,
  };
}
