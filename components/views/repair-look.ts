import type { Tone } from "@/components/ui/tones";
import type { Repair, RepairState } from "@/lib/repair/types";

type Look = { tone: Tone; word: string };

const STATES: Record<RepairState, Look> = {
  pending: { tone: "info", word: "Verifying" },
  verified: { tone: "ok", word: "Verified" },
  unresolved: { tone: "warning", word: "Unresolved" },
  reverted: { tone: "warning", word: "Reverted" },
  superseded: { tone: "neutral", word: "Superseded" },
  partial: { tone: "error", word: "Partly applied" },
  failed: { tone: "error", word: "Failed" },
  unknown: { tone: "neutral", word: "Unknown" },
  undone: { tone: "neutral", word: "Undone" },
  unreadable: { tone: "warning", word: "Unreadable" },
};

const UNDO_STATES: Record<NonNullable<Repair["undo"]>["state"], Look> = {
  pending: { tone: "info", word: "Verifying the undo" },
  verified: STATES.undone,
  reverted: { tone: "warning", word: "Undo reverted" },
  unresolved: { tone: "warning", word: "Undo unresolved" },
  failed: { tone: "error", word: "Undo failed" },
};

/** What its badge shows. */
export function lookOf({ state, undo }: Repair): Look {
  if (undo?.state === "verified" && undo.skipped.length > 0)
    return { tone: "neutral", word: "Undone in part" };
  return undo ? UNDO_STATES[undo.state] : STATES[state];
}
