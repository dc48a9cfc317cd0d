import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { SEVERITY_WORDS } from "@/components/ui/severity";
import type { Route } from "@/lib/routing/types";
import type { RuleStatus } from "@/lib/server/views/rule-status";
import { verdictOf } from "./answer";
import { LinkTo } from "./links";
import { RouteState } from "./route";

interface Props extends Pick<Route, "state"> {
  status: RuleStatus;
}

/** Leads to the finding, or to the trace where there is none. */
export function RuleStatusBadges({ state, status }: Props): ReactNode {
  const { example, outcome, isBroken, onlyOver, fault } = status;
  const { tone, word } = isBroken
    ? ({ tone: "error", word: onlyOver ? `${onlyOver.toUpperCase()} broken` : "Broken" } as const)
    : fault
      ? { tone: fault.severity, word: SEVERITY_WORDS[fault.severity] }
      : verdictOf(outcome, isBroken);
  return (
    <>
      {/* The example of an idle rule is answered by another, which is not to this one's credit. */}
      {(isBroken || fault || state === "active") && (
        <LinkTo
          to={fault ? { finding: fault.id } : { ...example, trace: example.url }}
          title={fault?.summary}
          className="inline-flex min-h-6 shrink-0 items-center"
        >
          <Badge tone={tone}>{word}</Badge>
          {fault && <span className="sr-only">: {fault.summary}</span>}
        </LinkTo>
      )}
      <RouteState state={state} />
    </>
  );
}
