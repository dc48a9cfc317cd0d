import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { isMoving, type Repair } from "@/lib/repair/types";
import { refKey } from "@/lib/snapshot/refs";
import { ObjectLink } from "./links";
import { FindingLines } from "./preview";
import { lookOf } from "./repair-look";
import { RepairWrites } from "./repair-writes";

export function RepairBadge({ repair }: { repair: Repair }): ReactNode {
  const { tone, word } = lookOf(repair);
  return <Badge tone={tone}>{word}</Badge>;
}

export function RepairDetail({ repair }: { repair: Repair }): ReactNode {
  const { title, user, at, message, writes, findings, undo } = repair;
  const { tone, word } = lookOf(repair);
  return (
    <>
      <div>
        <h2 className="text-base font-semibold wrap-anywhere">{title}</h2>
        <p className="wrap-anywhere text-muted">
          Applied by {user} <Age at={at} />.
          {undo && (
            <>
              {" "}
              Undone by {undo.user} <Age at={undo.at} />.
            </>
          )}
        </p>
      </div>
      <div role="status" aria-label="State of the repair">
        <Notice
          tone={tone}
          title={word}
          action={
            isMoving(repair) && (
              <LoaderCircle aria-hidden className="mt-0.5 size-4 animate-spin text-muted" />
            )
          }
        >
          {message}
        </Notice>
      </div>
      <Section title="Writes">
        <RepairWrites writes={writes} />
      </Section>
      {undo && undo.remaining.length > 0 && (
        <Section title="Generated because of the fix, and still there">
          {undo.remaining.map((object) => (
            <p key={refKey(object)}>
              <ObjectLink object={object} />
            </p>
          ))}
        </Section>
      )}
      {findings.length > 0 && (
        <Section title="Why it was made">
          <FindingLines findings={findings} />
        </Section>
      )}
    </>
  );
}
