import type { PublicFinding } from "@/lib/diagnosis/types";
import type { Ownership } from "@/lib/owners/types";
import type { RouteChange } from "@/lib/routing/types";
import type { Change } from "@/lib/snapshot/changes";
import type { ObjectRef } from "@/lib/snapshot/refs";

/** The fix id that stands for every safe fix at once. */
export const ALL_SAFE = "all-safe";

export interface FixRequest {
  fix: string;
  /** Narrows `all-safe`. */
  namespace?: string;
}

/** One object before and after, as YAML of the fields that the snapshot keeps. */
export interface ObjectDiff {
  object: ObjectRef;
  /** Empty when the object is created. */
  before: string;
  /** Empty when the object is deleted. */
  after: string;
}

/** Why a preview was computed here and not by the API server. */
export interface LocalReason {
  cause: "files" | "forbidden" | "webhook" | "refused" | "stale" | "gone";
  message: string;
  /** The admission webhook that refused the dry run, or is down. */
  webhook?: string;
  /** The finding on that webhook's Service, to fix first. */
  finding?: string;
}

export type FindingSummary = Pick<PublicFinding, "id" | "severity" | "summary" | "object">;

export interface Preview {
  digest: string;
  changes: Change[];
  routeChanges: RouteChange[];
  resolves: string[];
  introduces: PublicFinding[];
  title: string;
  safe: boolean;
  consequence?: string;
  diffs: ObjectDiff[];
  /** Missing when the diffs come from a server-side dry run. Otherwise Apply would be refused. */
  local?: LocalReason;
  /** The findings behind `resolves`. */
  resolved: FindingSummary[];
  /** For each changed object that something else manages. */
  owners: Ownership[];
  /** The same changes as kubectl commands, quoted for a POSIX shell. */
  commands: string[];
  /** What the API server warned of, and what an undo leaves behind. */
  warnings: string[];
}

export const REPAIR_STATES = [
  "pending",
  "verified",
  "unresolved",
  "reverted",
  "partial",
  "failed",
  "unknown",
  "undone",
] as const;

export type RepairState = (typeof REPAIR_STATES)[number];

export const WRITE_STATES = ["planned", "unknown", "written", "failed", "restored"] as const;

/** `unknown`: sent with no reply yet. `restored`: written, then rolled back or undone. */
export type WriteState = (typeof WRITE_STATES)[number];

export interface Repair {
  id: string;
  state: RepairState;
  /** What the state means here, and the next step. */
  message: string;
  fix: string;
  title: string;
  cluster: string;
  user: string;
  /** ISO 8601. */
  at: string;
  /** Why it was made. */
  findings: FindingSummary[];
  writes: { object: ObjectRef; action: "patch" | "create" | "delete"; state: WriteState }[];
  canUndo: boolean;
  undo?: {
    user: string;
    at: string;
    /** `reverted`: something put the repair back. */
    state: "pending" | "verified" | "reverted";
    /** Generated because of the fix, and still there. */
    remaining: ObjectRef[];
  };
}

export function isMoving({ state, undo }: Repair): boolean {
  return state === "pending" || state === "unknown" || undo?.state === "pending";
}
