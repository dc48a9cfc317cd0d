import type { EditPlan } from "@/lib/owners/edits";
import type { Kind } from "@/lib/snapshot/kinds";
import type { ObjectOf } from "@/lib/snapshot/objects";
import type { FieldPath, ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Read } from "./reads";
import type { CheckInfo, Evidence, Severity } from "./types";

export interface FixDraft {
  /** Lower case. With the finding's id it makes the fix's id. */
  slug: string;
  title: string;
  /** Undefined, or without changes, when the fix cannot be made: it is then not offered. */
  plan: EditPlan | undefined;
  /** Withdrawn if the plan has a caveat, or if trying the fix turns up a new fault. */
  safe?: boolean;
  consequence?: string;
}

export interface Fault {
  type: "fault";
  /** Tells apart several faults of one check on one object. Part of the finding's id. */
  key?: string;
  /** The check's own by default. */
  severity?: Severity;
  /** The subject's field to mark. */
  at?: FieldPath;
  summary: string;
  detail: string;
  /** More objects and fields to show. They count as related. */
  evidence?: Evidence[];
  related?: ObjectRef[];
  urls?: string[];
  fixes?: FixDraft[];
  command?: string;
  blocking?: boolean;
  transient?: boolean;
  unlisted?: boolean;
  /** Keys from `causes.ts`. A fault that is a symptom of what another explains is folded into it. */
  explains?: string[];
  symptomOf?: string[];
}

export interface NotCheckedResult {
  type: "not-checked";
  reason: string;
}

export interface Subject<K extends Kind = Kind> {
  snapshot: Snapshot;
  object: ObjectOf<K>;
  /** The snapshot before the change, for a check that `checksChange`. */
  before?: Snapshot;
}

/** A quick test that is false only where the check would yield nothing. */
export type Precondition<K extends Kind = Kind> = (subject: Subject<K>) => boolean;

export interface Check<K extends Kind = Kind> extends CheckInfo {
  subjects: readonly K[];
  /** What it looks up. Its tests hide each of these in turn, and fail if the list is wrong. */
  reads: readonly Read[];
  /** Of those, what it can miss a fault without. While one is unseen, it is listed as not checked. */
  needs?: readonly Read[];
  /** Also checks the Ingresses that an operator would generate, and blames their owner. */
  checksPlanned?: true;
  /** Also runs while a first load has only routes and Services. The others wait for the rest. */
  checksEarly?: true;
  /** Checks objects that are being deleted, and no others. Every other check skips them. */
  checksDeleted?: true;
  /** Checks only manifests that the API server would refuse, so no kind is listed for its sake. */
  checksInvalid?: true;
  /** Runs only when two snapshots are compared, for a fault that neither shows alone. */
  checksChange?: true;
  /** A `Precondition`. It only saves time: checks that share one ask it once for each subject. */
  when?(subject: Subject<NoInfer<K>>): boolean;
  run(subject: Subject<K>): Iterable<Fault | NotCheckedResult>;
}

export function defineCheck<K extends Kind>(check: Check<K>): Check<K> {
  return check;
}

export function fault(draft: Omit<Fault, "type">): Fault {
  return { type: "fault", ...draft };
}

/** `what` names the thing that could not be seen; `reason` comes from the lookup. */
export function notChecked(what: string, reason: string): NotCheckedResult {
  return { type: "not-checked", reason: `${what}: ${reason}` };
}
