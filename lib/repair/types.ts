import type { Severity } from "@/lib/checks/types";
import type { Diff } from "@/lib/diagnosis/diff";
import type { PublicFinding } from "@/lib/diagnosis/types";
import type { MigrateOptions } from "@/lib/migrate/types";
import type { Ownership } from "@/lib/owners/types";
import type { RouteChange } from "@/lib/routing/types";
import type { Change } from "@/lib/snapshot/changes";
import type { ObjectRef } from "@/lib/snapshot/refs";
import type { FixValue } from "@/lib/symptoms/types";

/** The fix id that stands for every safe fix at once. */
export const ALL_SAFE = "all-safe";

/** The fix id that stands for applying a migration. */
export const MIGRATION = "migration";

export interface FixRequest {
  fix: string;
  /** Which one, for the fix `migration`. */
  migration?: Omit<MigrateOptions, "namespace">;
  /** For a fix that takes one. Without it, the default. */
  value?: string;
  /** Narrows `all-safe` and `migration`. */
  namespace?: string;
  /** These narrow `all-safe` as they do a list of findings. */
  q?: string;
  severity?: Severity;
  /** Of an earlier preview. With it, a fault that has since changed is followed to its new fix. */
  digest?: string;
}

export interface UndoRequest {
  /** Undo what can be undone, and leave the writes that cannot. */
  partial?: boolean;
  digest?: string;
}

/** A write that an undo leaves as it is. */
export interface SkippedWrite {
  object: ObjectRef;
  reason: string;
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
  cause: "files" | "forbidden" | "webhook" | "refused" | "stale" | "gone" | "changed";
  message: string;
  /** The admission webhook that refused the dry run, or is down. */
  webhook?: string;
  /** The finding on that webhook's Service, to fix first; for `changed` and `gone`, the one to open instead. */
  finding?: string;
}

export type FindingSummary = Pick<PublicFinding, "id" | "severity" | "summary" | "object">;

export interface Preview extends Diff {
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
  /** The fix that it shows, which is a new one if the fault has changed since an earlier preview. */
  fix?: string;
  /** For a fix that takes a value: its form, and the one that this preview uses. */
  value?: FixValue & { chosen: string };
  /** Only for the undo of part of a repair. */
  skipped?: SkippedWrite[];
}

/** What a record of version 1 may hold. */
export const STORED_STATES = [
  "pending",
  "verified",
  "unresolved",
  "reverted",
  "partial",
  "failed",
  "unknown",
  "undone",
] as const;

export type RepairState = (typeof STORED_STATES)[number] | "superseded" | "unreadable";

export const WRITE_STATES = ["planned", "unknown", "written", "failed", "restored"] as const;

/** `unknown`: sent with no reply yet. `restored`: written, then rolled back or undone. */
export type WriteState = (typeof WRITE_STATES)[number];

export const DRIFTS = ["overwritten", "deleted", "redone"] as const;

/** What others have done to a write since it was made, or since it was undone. */
export type Drift = (typeof DRIFTS)[number];

/** A side that is missing had no such field. */
export interface FieldValues {
  field: string;
  before?: unknown;
  after?: unknown;
}

export interface RepairWrite {
  object: ObjectRef;
  action: "patch" | "create" | "delete";
  state: WriteState;
  drift?: Drift;
  fields: FieldValues[];
}

export interface Repair {
  id: string;
  state: RepairState;
  /** What the state means here, and the next step. */
  message: string;
  fix: string;
  title: string;
  cluster: string;
  user: string;
  /** ISO 8601. Empty if the record is too damaged to say. */
  at: string;
  /** Why it was made. */
  findings: FindingSummary[];
  /** Where it wrote, and where the routes are that it was meant to mend. */
  namespaces: string[];
  /** One that it was meant to mend, to probe. */
  url?: string;
  writes: RepairWrite[];
  canUndo: boolean;
  undo?: {
    user: string;
    at: string;
    /** `reverted`: something put the repair back. `failed`: a Helm Job did not succeed. */
    state: "pending" | "verified" | "reverted" | "unresolved" | "failed";
    /** Generated because of the fix, and still there. */
    remaining: ObjectRef[];
    skipped: SkippedWrite[];
  };
}

export function isMoving({ state, undo }: Repair): boolean {
  return state === "pending" || state === "unknown" || undo?.state === "pending";
}
