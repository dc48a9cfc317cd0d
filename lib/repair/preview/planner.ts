import { dequal } from "dequal";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { reingest } from "@/lib/snapshot/changes";
import type { RawObject } from "@/lib/snapshot/objects";
import { refKey, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { MIGRATION, type FixRequest, type Preview } from "../types";
import type { Write } from "../write/writes";
import {
  emptyPreview,
  planLocally,
  planOf,
  type Circumstances,
  type RepairPlan,
} from "./build-preview";
import { whyNoFix } from "./changed-fault";
import { proposeMigration } from "./migration-proposal";
import { propose, type FixProposal } from "./proposal";

/** Objects just read from the API server, by `refKey`. One without `raw` does not exist. */
export type FreshReads = ReadonlyMap<string, { ref: ObjectRef; raw?: RawObject }>;

export interface ProposalInput {
  request: FixRequest;
  ignore?: readonly string[];
  fresh?: FreshReads;
}

/** With no such fix, the preview says why. */
export type ProposalResult = { proposal: FixProposal } | { preview: Preview };

export interface PlanInput extends Circumstances {
  proposal: FixProposal;
  /** From a dry run. Without them, the changes are fitted to the cached objects. */
  writes?: Write[];
  fresh?: FreshReads;
}

/** The two steps of a preview that may take long, which a server runs as jobs. */
export interface Planner {
  propose(input: ProposalInput): Promise<ProposalResult>;
  plan(input: PlanInput): Promise<RepairPlan>;
}

export function plannerOn(snapshot: Snapshot): Planner {
  return {
    propose: async (input) => proposalFor(snapshot, input),
    plan: async (input) => planFor(snapshot, input),
  };
}

export function proposalFor(
  cached: Snapshot,
  { request, ignore, fresh }: ProposalInput,
): ProposalResult {
  const snapshot = withFresh(cached, fresh);
  const { fix, migration, namespace } = request;
  const storedAt = (ref: ObjectRef): RawObject | undefined => fresh?.get(refKey(ref))?.raw;
  const proposal =
    fix === MIGRATION
      ? proposeMigration(snapshot, { ...migration, namespace }, storedAt)
      : propose(snapshot, request, ignore);
  return proposal ? { proposal } : { preview: emptyPreview(snapshot, whyNoFix(snapshot, request)) };
}

export function planFor(
  cached: Snapshot,
  { proposal, writes, fresh, ...circumstances }: PlanInput,
): RepairPlan {
  const snapshot = withFresh(cached, fresh);
  return writes
    ? planOf(snapshot, proposal, writes, circumstances)
    : planLocally(snapshot, proposal, circumstances);
}

function withFresh(snapshot: Snapshot, fresh: FreshReads = new Map()): Snapshot {
  const updates = [...fresh.values()]
    .map(({ ref, raw }) => ({ ref, object: raw && reingest(raw, objectAt(snapshot, ref)) }))
    .filter(({ ref, object }) => !dequal(object, objectAt(snapshot, ref)));
  if (updates.length === 0) return snapshot;
  // Diagnosed first, so that the overlay reuses all that the updates do not touch.
  diagnose(snapshot);
  return snapshot.overlay(updates);
}
