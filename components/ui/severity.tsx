import type { ReactNode } from "react";
import { SEVERITIES, type Severity } from "@/lib/checks/types";
import { count } from "@/lib/shared/text";
import { Badge } from "./badge";

export const SEVERITY_WORDS: Record<Severity, string> = {
  error: "Error",
  warning: "Warning",
  info: "Advice",
};

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  return <Badge tone={severity}>{SEVERITY_WORDS[severity]}</Badge>;
}

export function SeverityCounts({ counts }: { counts: Record<Severity, number> }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1">
      {SEVERITIES.filter((severity) => counts[severity] > 0).map((severity) => (
        <Badge key={severity} tone={severity}>
          {severity === "info" ? `${counts.info} advice` : count(counts[severity], severity)}
        </Badge>
      ))}
    </span>
  );
}
