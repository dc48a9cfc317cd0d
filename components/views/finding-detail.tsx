"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { SeverityBadge } from "@/components/ui/severity";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { ALL_SAFE, type Repair } from "@/lib/repair/types";
import type { FindingView } from "@/lib/server/views/finding";
import { Answer, Url } from "./answer";
import { Evidence } from "./evidence";
import { LinkTo, ObjectLink } from "./links";
import { Owners } from "./owners";
import { RelatedObjects, type RelatedPage } from "./related-objects";

type PublicFix = PublicFinding["fixes"][number];

interface Props {
  view: FindingView;
  relatedPage: RelatedPage;
  /** A repair that stands although the finding is still here. */
  made?: Pick<Repair, "fix">;
  /** The control that goes with a fix, such as a Preview button. */
  renderFix?: (fix: PublicFix) => ReactNode;
}

function FindingHeading({ finding }: { finding: PublicFinding }): ReactNode {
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

export function FixRow({ fix, children }: { fix: PublicFix; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-3 rounded-lg border px-3 py-2">
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <p className="font-medium">
          {fix.title} <FixKind safe={fix.safe} />
        </p>
        {fix.consequence && <p className="text-muted">{fix.consequence}</p>}
      </div>
      {children}
    </div>
  );
}

function Remedies({
  view: { finding, check },
  made,
  renderFix,
}: Omit<Props, "relatedPage">): ReactNode {
  const fixes = finding.fixes.filter(({ id, safe }) =>
    made?.fix === ALL_SAFE ? !safe : id !== made?.fix,
  );
  if (made && fixes.length === 0) return null;
  return (
    <Section title={made ? "Other fixes" : fixes.length > 0 ? "Fixes" : "What to do"}>
      {fixes.length === 0 && check && (
        <p>
          <Prose text={check.remedy} />
        </p>
      )}
      {fixes.map((fix) => (
        <FixRow key={fix.id} fix={fix}>
          {renderFix?.(fix)}
        </FixRow>
      ))}
      {finding.command && <CodeBlock text={finding.command} label="Copy the command" />}
    </Section>
  );
}

export function FindingDetail({ view, relatedPage, made, renderFix }: Props): ReactNode {
  const { finding, evidence, traces, ownership } = view;
  return (
    <div className="space-y-5">
      <div className="space-y-2">
        <FindingHeading finding={finding} />
        <p className="wrap-anywhere whitespace-pre-line">{finding.detail}</p>
        {finding.silenced && <Notice tone="neutral">Silenced by {finding.silenced}.</Notice>}
      </div>

      <Remedies view={view} made={made} renderFix={renderFix} />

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

      <RelatedObjects finding={finding} relatedPage={relatedPage} />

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
