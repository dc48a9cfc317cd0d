"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/copy";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice, Warnings } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { SeverityBadge } from "@/components/ui/severity";
import { ShowMore } from "@/components/ui/show-more";
import type { FindingSummary, LocalReason, Preview } from "@/lib/repair/types";
import type { Brief } from "@/lib/server/views/brief-effects";
import { count } from "@/lib/shared/text";
import { refKey } from "@/lib/snapshot/refs";
import { Diff } from "./diff";
import { LinkTo, ObjectLink } from "./links";
import { Owners } from "./owners";
import { ChangedUrls } from "./route-changes";

/** What a fix or an undo would do: findings, then routes, then the objects. */
export function PreviewDetail({ preview }: { preview: Brief<Preview> }): ReactNode {
  const { totals, resolved, introduces, diffs, owners, commands, warnings, local, skipped } =
    preview;
  if (local?.cause === "gone" || local?.cause === "changed") return <LocalNotice reason={local} />;
  return (
    <div className="space-y-5">
      {local && <LocalNotice reason={local} />}
      {skipped && (
        <Notice tone="warning" title={`${count(skipped.length, "write")} cannot be undone`}>
          {skipped.map(({ object, reason }) => (
            <p key={refKey(object)}>{reason}</p>
          ))}
          <p>This undoes only the rest. The repair lists the old values, to restore by hand.</p>
        </Notice>
      )}
      <Warnings warnings={warnings} />
      {resolved.length > 0 && (
        <Section
          title={`Resolves (${totals?.resolves ?? resolved.length})`}
          action={
            introduces.length === 0 && (
              <span className="text-xs text-muted">Introduces no finding</span>
            )
          }
        >
          <FindingLines findings={resolved} total={totals?.resolves} />
        </Section>
      )}
      {introduces.length > 0 && (
        <Section title={`Introduces (${totals?.introduces ?? introduces.length})`}>
          <FindingLines findings={introduces} total={totals?.introduces} />
        </Section>
      )}
      <ChangedUrls effects={preview} />
      <Section
        title="Changes"
        action={
          local ? (
            <Badge tone="neutral">Computed here</Badge>
          ) : (
            <Badge tone="ok">Dry run passed</Badge>
          )
        }
      >
        <ShowMore items={diffs} first={10}>
          {(shown) =>
            shown.map(({ object, before, after }) => (
              <Diff
                key={refKey(object)}
                before={before}
                after={after}
                title={
                  <>
                    <ObjectLink object={object} /> {!before && <Badge>Created</Badge>}
                    {!after && <Badge>Deleted</Badge>}
                  </>
                }
              />
            ))
          }
        </ShowMore>
      </Section>
      {owners.map((ownership) => (
        <Section
          key={refKey(ownership.object)}
          title="Owner"
          action={<ObjectLink object={ownership.object} />}
        >
          <Owners ownership={ownership} />
        </Section>
      ))}
      {commands.length > 0 && (
        <Disclosure summary="As kubectl commands" open={local?.cause === "forbidden"}>
          <CodeBlock text={commands.join("\n")} label="Copy the commands" />
        </Disclosure>
      )}
    </div>
  );
}

const LOCAL_TITLES: Record<LocalReason["cause"], string> = {
  files: "There is no cluster to apply this to",
  forbidden: "You may not make this change",
  webhook: "An admission webhook stands in the way",
  refused: "The API server refuses this change",
  stale: "The cluster cannot be reached",
  gone: "This fix is no longer offered",
  changed: "The fault has changed",
};

function LocalNotice({
  reason: { cause, message, webhook, finding },
}: {
  reason: LocalReason;
}): ReactNode {
  return (
    <Notice
      tone={["webhook", "refused", "stale", "changed"].includes(cause) ? "warning" : "neutral"}
      title={LOCAL_TITLES[cause]}
    >
      <p>{cause === "files" ? <Prose text={message} /> : message}</p>
      {webhook && !message.includes(webhook) && <p className="code">{webhook}</p>}
      {finding && (
        <LinkTo to={{ finding }} className="link">
          {cause === "webhook" ? "Open the finding to fix first" : "Open the finding"}
        </LinkTo>
      )}
    </Notice>
  );
}

export function FindingLines({
  findings,
  total = findings.length,
}: {
  findings: readonly FindingSummary[];
  total?: number;
}): ReactNode {
  return (
    <ShowMore items={findings} first={8}>
      {(shown) => (
        <ul className="space-y-1.5">
          {shown.map(({ id, severity, summary, object }) => (
            <li key={id} className="flex items-start gap-3">
              <span className="flex w-20 shrink-0">
                <SeverityBadge severity={severity} />
              </span>
              <span className="min-w-0 wrap-anywhere">
                {summary} {!summary.includes(object.name) && <ObjectLink object={object} />}
              </span>
            </li>
          ))}
          {shown.length === findings.length && total > findings.length && (
            <li className="text-xs text-muted">And {total - findings.length} more.</li>
          )}
        </ul>
      )}
    </ShowMore>
  );
}
