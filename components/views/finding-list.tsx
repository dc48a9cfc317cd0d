"use client";

import clsx from "clsx";
import { BellOff, Wrench } from "lucide-react";
import { useContext, type MouseEvent, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { SeverityBadge } from "@/components/ui/severity";
import { useSteadyRows } from "@/components/ui/use-steady-rows";
import type { BriefFinding } from "@/lib/server/views/brief-finding";
import type { ObjectRef } from "@/lib/snapshot/refs";
import { count } from "@/lib/shared/text";
import { LinksContext } from "./links";

interface Props {
  findings: readonly BriefFinding[];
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
          "grid grid-cols-[auto_minmax(0,1fr)_auto] items-start gap-x-2.5 gap-y-1 border-l-2 py-2 pr-3 pl-2.5 -outline-offset-2 @4xl:grid-cols-[5rem_minmax(0,1fr)_19rem_4.5rem] @4xl:gap-x-3",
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

function FindingSummary({ finding, gone }: { finding: BriefFinding; gone: boolean }): ReactNode {
  const { severity, summary, object, fixes, silenced } = finding;
  const related = finding.related.length + (finding.moreRelated ?? 0);
  const safe = fixes.some((fix) => fix.safe);
  return (
    <>
      <span className="flex">
        {gone ? <Badge>Not listed</Badge> : <SeverityBadge severity={severity} />}
      </span>
      <span
        className={clsx(
          "font-medium wrap-anywhere @max-4xl:col-span-3 @max-4xl:row-start-2",
          gone && "line-through",
        )}
      >
        {summary}{" "}
        {silenced && (
          <Badge>
            <BellOff aria-hidden className="size-3" />
            Silenced
          </Badge>
        )}
      </span>
      <span className="flex items-baseline gap-2 text-muted">
        <FittedName object={object} />
        {related > 0 && (
          <span className="shrink-0 text-xs" title={count(related, "related object")}>
            +{related.toLocaleString("en")}
            <span className="sr-only"> related</span>
          </span>
        )}
      </span>
      {fixes.length > 0 && (
        <span
          className={clsx(
            "flex h-5 items-center justify-end gap-1 text-xs font-medium whitespace-nowrap",
            safe ? "text-accent" : "text-muted",
          )}
        >
          <Wrench aria-hidden className="size-3.5" />
          {safe ? "Safe fix" : count(fixes.length, "fix", "fixes")}
        </span>
      )}
    </>
  );
}

/** The namespace gives way before the name, which tells two rows apart. */
function FittedName({ object: { kind, namespace, name } }: { object: ObjectRef }): ReactNode {
  return (
    <span className="flex min-w-0 items-baseline text-xs">
      <span className="whitespace-pre">{kind} </span>
      {namespace && (
        <span className="code flex min-w-[3ch] shrink-1000">
          <span className="truncate">{namespace}</span>/
        </span>
      )}
      <span className="code truncate">{name}</span>
    </span>
  );
}
