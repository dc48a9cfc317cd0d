"use client";

import clsx from "clsx";
import { BellOff, Wrench } from "lucide-react";
import { useContext, type MouseEvent, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { SeverityBadge } from "@/components/ui/severity";
import { useSteadyRows } from "@/components/ui/use-steady-rows";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { count } from "@/lib/shared/text";
import { LinksContext, ObjectName } from "./links";

interface Props {
  findings: readonly PublicFinding[];
  selected?: string | null;
  /** Opens a finding in place. Without it, rows are links to the finding's page. */
  onSelect?: (id: string) => void;
}

export function FindingList({ findings, selected, onSelect }: Props): ReactNode {
  const { href, Anchor } = useContext(LinksContext);
  const rows = useSteadyRows(findings, ({ id }) => id);
  return (
    <ul aria-label="Findings" className="@container divide-y">
      {rows.map(({ key: id, item, gone, events }) => {
        const address = href({ finding: id }) ?? (onSelect && `#${id}`);
        const className = clsx(
          "flex items-start gap-3 border-l-2 py-2 pr-3 pl-2.5 -outline-offset-2",
          id === selected ? "border-accent bg-accent-soft" : "border-transparent",
          address && id !== selected && "hover:bg-hover",
        );
        const open = (event: MouseEvent): void => {
          if (!onSelect || event.metaKey || event.ctrlKey || event.shiftKey) return;
          event.preventDefault();
          onSelect(id);
        };
        const content = <FindingSummary finding={item} gone={gone} />;
        return (
          <li key={id} {...events}>
            {address ? (
              <Anchor
                href={address}
                data-row={id}
                aria-current={id === selected || undefined}
                className={className}
                onClick={open}
              >
                {content}
              </Anchor>
            ) : (
              <div className={className}>{content}</div>
            )}
          </li>
        );
      })}
    </ul>
  );
}

function FindingSummary({ finding, gone }: { finding: PublicFinding; gone: boolean }): ReactNode {
  const { severity, summary, object, related, fixes, silenced } = finding;
  const safe = fixes.some((fix) => fix.safe);
  return (
    <>
      <span className="flex w-19 shrink-0">
        {gone ? <Badge tone="ok">Cleared</Badge> : <SeverityBadge severity={severity} />}
      </span>
      <span className="min-w-0 flex-1">
        <span className={clsx("block font-medium wrap-anywhere", gone && "line-through")}>
          {summary}
        </span>
        <span className="block text-muted">
          <ObjectName object={object} />
          {related.length > 0 && (
            <span className="text-xs whitespace-nowrap"> · {related.length} related</span>
          )}
        </span>
      </span>
      {silenced && (
        <Badge>
          <BellOff aria-hidden className="size-3" />
          Silenced
        </Badge>
      )}
      {fixes.length > 0 && (
        <span
          className={clsx(
            "flex h-5 shrink-0 items-center gap-1 text-xs font-medium",
            safe ? "text-accent" : "text-muted",
          )}
        >
          <Wrench aria-hidden className="size-3.5" />
          <span className="@max-xl:sr-only">
            {safe ? "Safe fix" : count(fixes.length, "fix", "fixes")}
          </span>
        </span>
      )}
    </>
  );
}
