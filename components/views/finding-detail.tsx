"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { SeverityBadge } from "@/components/ui/severity";
import { ShowMore } from "@/components/ui/show-more";
import type { PublicFinding } from "@/lib/diagnosis/types";
import type { FindingView } from "@/lib/server/views/finding";
import { refKey } from "@/lib/snapshot/refs";
import { Answer, Url } from "./answer";
import { Evidence } from "./evidence";
import { LinkTo, ObjectLink } from "./links";
import { Owners } from "./owners";

type PublicFix = PublicFinding["fixes"][number];

interface Props {
  view: FindingView;
  /** The control that goes with a fix, such as a Preview button. */
  renderFix?: (fix: PublicFix) => ReactNode;
}

export function FindingHeading({ finding }: { finding: PublicFinding }): ReactNode {
  const { severity, object, summary, source } = finding;
  return (
    <div className="space-y-1.5">
      <p className="flex flex-wrap items-center gap-x-2">
        <SeverityBadge severity={severity} />
        <ObjectLink object={object} />
        {source && (
          <span className="code text-muted">
            {source.file}:{source.line}
          </span>
        )}
      </p>
      <h2 className="text-base font-semibold wrap-anywhere">{summary}</h2>
    </div>
  );
}

export function FixKind({ safe }: { safe: boolean }): ReactNode {
  return (
    <span className="ml-1">
      {safe ? <Badge tone="ok">Safe</Badge> : <Badge>Your choice</Badge>}
    </span>
  );
}

export function FindingDetail({ view, renderFix }: Props): ReactNode {
  const { finding, check, evidence, traces, ownership } = view;
  const { moreRelated = 0 } = finding;
  return (
    <div className="space-y-5">
      <div className="space-y-2">
        <FindingHeading finding={finding} />
        <p className="wrap-anywhere whitespace-pre-line">{finding.detail}</p>
        {finding.silenced && <Notice tone="neutral">Silenced by {finding.silenced}.</Notice>}
      </div>

      <Section title={finding.fixes.length > 0 ? "Fixes" : "What to do"}>
        {finding.fixes.length === 0 && check && (
          <p>
            <Prose text={check.remedy} />
          </p>
        )}
        {finding.fixes.map((fix) => (
          <div
            key={fix.id}
            className="flex flex-wrap items-center gap-3 rounded-lg border px-3 py-2"
          >
            <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
              <p className="font-medium">
                {fix.title} <FixKind safe={fix.safe} />
              </p>
              {fix.consequence && <p className="text-muted">{fix.consequence}</p>}
            </div>
            {renderFix?.(fix)}
          </div>
        ))}
        {finding.command && <CodeBlock text={finding.command} label="Copy the command" />}
      </Section>

      {traces.length > 0 && (
        <Section title="Affected URLs">
          <ul className="divide-y rounded-lg border">
            {traces.map((trace) => (
              <li
                key={trace.url}
                className="flex flex-wrap items-center justify-between gap-x-4 px-3 py-1.5"
              >
                <LinkTo to={{ trace: trace.url }}>
                  <Url url={trace.url} />
                </LinkTo>
                <Answer trace={trace} />
              </li>
            ))}
          </ul>
        </Section>
      )}

      {evidence.length > 0 && (
        <Section title="Evidence">
          {evidence.map((item, index) => (
            <Evidence key={index} evidence={item} />
          ))}
        </Section>
      )}

      {finding.related.length > 0 && (
        <Section title={`Related objects (${finding.related.length + moreRelated})`}>
          <ShowMore items={finding.related} first={6}>
            {(shown) => (
              <ul className="space-y-1">
                {shown.map((object) => (
                  <li key={refKey(object)}>
                    <ObjectLink object={object} />
                  </li>
                ))}
              </ul>
            )}
          </ShowMore>
          {moreRelated > 0 && (
            <p className="text-xs text-muted">
              Only the first {finding.related.length} can be listed here.{" "}
              <code className="code">ingress-doctor check -o json</code> gives all.
            </p>
          )}
        </Section>
      )}

      {ownership && (
        <Section title="Owner">
          <Owners ownership={ownership} />
        </Section>
      )}

      <p className="border-t pt-3 text-xs text-muted">
        Found by{" "}
        <LinkTo to={{ check: finding.check }} className="code underline">
          {finding.check}
        </LinkTo>
        . To silence it, annotate the object with{" "}
        <code className="code">ingress-doctor/ignore: {finding.check}</code>
      </p>
    </div>
  );
}
