import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tones";
import { isMoving, type Repair, type RepairState, type WriteState } from "@/lib/repair/types";
import { refKey } from "@/lib/snapshot/refs";
import { ObjectLink } from "./links";
import { FindingLines } from "./preview";

type Look = { tone: Tone; word: string };

const STATES: Record<RepairState, Look> = {
  pending: { tone: "info", word: "Verifying" },
  verified: { tone: "ok", word: "Verified" },
  unresolved: { tone: "warning", word: "Unresolved" },
  reverted: { tone: "warning", word: "Reverted" },
  partial: { tone: "error", word: "Partly applied" },
  failed: { tone: "error", word: "Failed" },
  unknown: { tone: "neutral", word: "Unknown" },
  undone: { tone: "neutral", word: "Undone" },
};

const WRITES: Record<WriteState, Look> = {
  planned: { tone: "neutral", word: "Not sent" },
  unknown: { tone: "warning", word: "No reply yet" },
  written: { tone: "ok", word: "Written" },
  failed: { tone: "error", word: "Failed" },
  restored: { tone: "neutral", word: "Restored" },
};

function lookOf({ state, undo }: Repair): Look {
  if (undo?.state === "pending") return { tone: "info", word: "Verifying the undo" };
  return undo?.state === "reverted" ? { tone: "warning", word: "Undo reverted" } : STATES[state];
}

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
        <ul className="divide-y rounded-lg border">
          {writes.map(({ object, action, state }) => (
            <li key={refKey(object)} className="flex items-center gap-3 px-3 py-1.5">
              <span className="w-12 shrink-0 capitalize">{action}</span>
              <span className="min-w-0 flex-1">
                <ObjectLink object={object} />
              </span>
              <Badge tone={WRITES[state].tone}>{WRITES[state].word}</Badge>
            </li>
          ))}
        </ul>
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
      <Section title="Why it was made">
        <FindingLines findings={findings} />
      </Section>
    </>
  );
}
