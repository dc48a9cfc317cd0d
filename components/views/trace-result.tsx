"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card, Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { leadingTrace } from "@/lib/routing/trace/broken";
import { fullUrlOf } from "@/lib/routing/trace/describe";
import type { Trace } from "@/lib/routing/types";
import { unique } from "@/lib/shared/collections";
import type { Cause } from "@/lib/symptoms/types";
import { Answer, Url } from "./answer";
import { BreakingFinding, Causes } from "./causes";
import { FindingList } from "./finding-list";
import { OtherControllers, OtherScheme, Redirects } from "./further-traces";
import { Hops, Steps } from "./hops";
import { GuardsAndLimits } from "./in-force";
import { Losers } from "./losers";
import { Rewrite } from "./rewrite";

interface Props {
  trace: Trace;
  findings?: readonly PublicFinding[];
  curl?: string;
  causes?: readonly Cause[];
  onPreview?: (fix: string) => void;
  /** Shown below the hops and the causes. */
  children?: ReactNode;
  /** Traces again through one Gateway or controller alone. */
  onVia?: (via: string) => void;
}

export function TraceResult({
  trace,
  findings = [],
  curl,
  causes,
  onPreview,
  onVia,
  children,
}: Props): ReactNode {
  const leading = leadingTrace(trace);
  const { steps, candidates, brokenBy } = leading;
  const caveats = unique([...leading.caveats, ...trace.caveats]);
  const breaking = findings.find(
    ({ id }) => id === brokenBy && !causes?.some((each) => each.id === id),
  );
  const answer = (
    <span role="status" className="min-w-0">
      {trace.loop ? <Badge tone="error">Redirect loop</Badge> : <Answer trace={leading} />}
    </span>
  );
  return (
    <Card title={<Url url={fullUrlOf(trace)} />} action={answer}>
      <div className="space-y-5 p-4">
        <OtherScheme trace={trace} />
        <Redirects trace={trace} leading={leading} />
        <Hops steps={steps} />
        {causes && <Causes causes={causes} onPreview={onPreview} />}
        {breaking && <BreakingFinding finding={breaking} onPreview={onPreview} />}
        <Rewrite trace={leading} />
        {children}
        {findings.length > 0 && (
          <Section title="Findings along this path">
            <div className="overflow-hidden rounded-lg border">
              <FindingList findings={findings} />
            </div>
          </Section>
        )}
        {caveats.length > 0 && (
          <Notice tone="neutral" title="What this answer assumes">
            {caveats.map((caveat) => (
              <p key={caveat}>{caveat}</p>
            ))}
          </Notice>
        )}

        <Section title="Why">
          <Steps steps={steps} />
        </Section>
        <GuardsAndLimits trace={leading} />
        {candidates && (
          <Section title="Chance decides">
            {candidates.map(({ service, share }) => (
              <p key={service}>
                <span className="code">{service}</span> <span className="text-muted">{share}</span>
              </p>
            ))}
          </Section>
        )}
        <OtherControllers others={trace.others ?? leading.others ?? []} onVia={onVia} />
        <Losers trace={leading} />
        {curl && (
          <Section title="Send it yourself">
            <CodeBlock text={curl} label="Copy the curl command" />
          </Section>
        )}
      </div>
    </Card>
  );
}
