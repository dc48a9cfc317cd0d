"use client";

import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/copy";
import { Disclosure } from "@/components/ui/disclosure";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { describeField } from "@/lib/snapshot/refs";
import type { Cause } from "@/lib/symptoms/types";
import { FixRow } from "./finding-detail";
import { LinkTo, ObjectLink } from "./links";

const LABELS = { finding: "Finding", suspect: "Suspect", outside: "Outside the settings" };

interface Props {
  causes: readonly Cause[];
  onPreview?: (fix: string) => void;
}

export function Causes({ causes, onPreview }: Props): ReactNode {
  return (
    <Section title="Causes of what you saw, likeliest first">
      {causes.length === 0 ? (
        <p className="text-muted">None: what you saw is no failure.</p>
      ) : (
        <ol aria-label="Causes" className="divide-y rounded-lg border">
          {causes.map((cause, index) => (
            <li key={cause.id} className="flex gap-3 p-3">
              <span aria-hidden className="font-semibold text-muted tabular-nums">
                {index + 1}
              </span>
              <CauseDetail cause={cause} isFirst={index === 0} onPreview={onPreview} />
            </li>
          ))}
        </ol>
      )}
    </Section>
  );
}

function CauseDetail({
  cause: { id, type, summary, detail, object, evidence, confirm, fixes },
  isFirst,
  onPreview,
}: Pick<Props, "onPreview"> & { cause: Cause; isFirst: boolean }): ReactNode {
  const places = evidence.length > 0 ? evidence : object ? [{ object, field: undefined }] : [];
  return (
    <div className="min-w-0 flex-1 space-y-2 wrap-anywhere">
      <p className="font-semibold">
        {type === "finding" ? <LinkTo to={{ finding: id }}>{summary}</LinkTo> : summary}{" "}
        <Badge tone={type === "finding" ? "error" : "neutral"}>{LABELS[type]}</Badge>
      </p>
      <p>{detail}</p>
      {places.map((place, index) => (
        <p key={index}>
          <ObjectLink object={place.object} />{" "}
          {place.field && <span className="code text-muted">{describeField(place.field)}</span>}
        </p>
      ))}
      {confirm && (
        <Disclosure summary="How to confirm it" open={isFirst}>
          <p>{confirm.text}</p>
          {confirm.command && <CodeBlock text={confirm.command} label="Copy the command" />}
        </Disclosure>
      )}
      <Fixes fixes={fixes} onPreview={onPreview} />
    </div>
  );
}

function Fixes({
  fixes,
  onPreview,
}: Pick<Props, "onPreview"> & { fixes: PublicFinding["fixes"] }): ReactNode {
  return fixes.map((fix) => (
    <FixRow key={fix.id} fix={fix}>
      {onPreview && (
        <Button icon={Eye} aria-label={`Preview: ${fix.title}`} onClick={() => onPreview(fix.id)}>
          Preview
        </Button>
      )}
    </FixRow>
  ));
}

/** The finding that explains a trace's broken hop. */
export function BreakingFinding({
  finding: { id, summary, detail, fixes },
  onPreview,
}: Pick<Props, "onPreview"> & { finding: PublicFinding }): ReactNode {
  return (
    <Section title="Cause">
      <div role="group" aria-label="Cause" className="space-y-2 wrap-anywhere">
        <p className="font-semibold">
          <LinkTo to={{ finding: id }}>{summary}</LinkTo>
        </p>
        <p className="whitespace-pre-line">{detail}</p>
        <Fixes fixes={fixes} onPreview={onPreview} />
      </div>
    </Section>
  );
}
