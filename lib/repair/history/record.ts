import * as z from "zod/mini";
import { SEVERITIES } from "@/lib/checks/types";
import { isRouteKind } from "@/lib/route-kinds";
import { unique } from "@/lib/shared/collections";
import type { ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { RepairContext } from "../context";
import { shownValues } from "../display/shown-values";
import { objectRef, step } from "./steps";
import { STORED_STATES, type Repair } from "../types";

/** A Helm release that the repair makes the cluster install again. */
const release = z.object({
  name: z.string(),
  namespace: z.string(),
  job: objectRef,
  /** A Job that had ended before the write, and so says nothing about it. */
  earlierJob: z.optional(z.string()),
});

const undo = z.object({
  user: z.string(),
  at: z.string(),
  state: z.enum(["pending", "verified", "reverted"]),
  /** Narrows `pending`: nothing more is expected, though it may yet be verified. */
  stalled: z.optional(z.enum(["unresolved", "failed"])),
  remaining: z.array(objectRef),
  skipped: z.optional(z.array(z.object({ object: objectRef, reason: z.string() }))),
  releases: z.array(release),
});

/**
 * The stored form of a repair. Later releases must keep reading version 1. New facts go in optional
 * fields and not in new states, so that an earlier release can still read and undo the repair.
 */
export const repairRecord = z.object({
  version: z.literal(1),
  id: z.string(),
  cluster: z.object({ name: z.string(), server: z.optional(z.string()) }),
  fix: z.string(),
  title: z.string(),
  user: z.string(),
  at: z.string(),
  state: z.enum(STORED_STATES),
  message: z.string(),
  findings: z.array(
    z.object({
      id: z.string(),
      check: z.string(),
      severity: z.enum(SEVERITIES),
      summary: z.string(),
      object: objectRef,
      url: z.optional(z.string()),
      /** One object of each kind and namespace that the summary may name. */
      mentions: z.array(objectRef),
    }),
  ),
  /** For a suspect's fix, which has no finding: what is to be in force. */
  setting: z.optional(
    z.object({
      slug: z.string(),
      subject: objectRef,
      key: z.optional(z.string()),
      name: z.string(),
      value: z.string(),
    }),
  ),
  /** It has no finding either: its objects are to be accepted. */
  isMigration: z.optional(z.boolean()),
  steps: z.array(step),
  /** Ingresses that an owner has yet to write; `was` is a hash of the one that it replaces. */
  awaited: z.array(z.object({ object: objectRef, was: z.optional(z.string()) })),
  /** What an owner is expected to create because of the repair. */
  generated: z.array(objectRef),
  releases: z.array(release),
  /** An owner may revert the change within seconds. */
  contested: z.boolean(),
  /** The process that is writing. It renews `until` for as long as it lives. */
  worker: z.optional(z.object({ host: z.string(), pid: z.number(), until: z.number() })),
  undo: z.optional(undo),
  /** An undo that got no reply and was not found when read back: it may still be under way. */
  lostUndo: z.optional(z.object({ undo, mayLandUntil: z.number() })),
  /** Ids of the faults that its objects had, or were expected to get, beside those that it mends. */
  otherFaults: z.optional(z.array(z.string())),
  /** Why the writing stopped early. */
  cause: z.optional(z.string()),
  /** It was verified once, so there is no Job or owner left to wait for. */
  wasVerified: z.optional(z.boolean()),
  /** Narrows `reverted`: the change is gone, and so is the fault. */
  superseded: z.optional(z.boolean()),
});

export type RepairRecord = z.infer<typeof repairRecord>;
export type Undo = z.infer<typeof undo>;
export type HelmRelease = z.infer<typeof release>;

export function canUndo({ state, steps, worker }: RepairRecord): boolean {
  if (worker || state === "unknown") return false;
  // A write that an undo skipped can follow once it stands again.
  return steps.some((write) => write.state === "written" && !(state === "undone" && write.drift));
}

export function stillThere(snapshot: Snapshot, refs: readonly ObjectRef[]): ObjectRef[] {
  return refs.filter(
    ({ kind, namespace, name }) => snapshot.get(kind, namespace, name).state !== "absent",
  );
}

/** A controller's repair is written in its own namespace, and mends the routes of others. */
function affectedBy({ steps, findings, setting }: RepairRecord): ObjectRef[] {
  return [
    ...[...steps, ...findings].map(({ object }) => object),
    ...findings.flatMap(({ mentions }) => mentions.filter(({ kind }) => isRouteKind(kind))),
    ...(setting ? [setting.subject] : []),
  ];
}

export function publicRepair(
  record: RepairRecord,
  { source, maySee = () => true }: RepairContext,
): Repair {
  const { id, state, message, fix, title, user, at, undo, lostUndo } = record;
  return {
    id,
    state: state === "reverted" && record.superseded ? "superseded" : state,
    message: lostUndo
      ? `${message} An undo by ${lostUndo.undo.user} got no reply and may still arrive, so look again in two minutes.`
      : message,
    fix,
    title,
    cluster: record.cluster.name,
    user,
    at,
    findings: record.findings
      .filter(({ object }) => maySee(object))
      .map(({ check, mentions, url: _url, ...finding }) => ({
        ...finding,
        summary: mentions.every(maySee)
          ? finding.summary
          : `${check} (involves objects that you may not read)`,
      })),
    namespaces: unique(
      affectedBy(record)
        .filter(maySee)
        .flatMap(({ namespace }) => namespace ?? []),
    ),
    url: record.findings.find(
      ({ url, object, mentions }) => url && [object, ...mentions].every(maySee),
    )?.url,
    writes: record.steps.map((write) => ({
      object: write.object,
      action: write.action,
      state: write.state,
      drift: write.drift,
      fields: shownValues(write),
    })),
    canUndo: canUndo(record),
    undo:
      state === "undone" && undo
        ? {
            user: undo.user,
            at: undo.at,
            state: (undo.state === "pending" && undo.stalled) || undo.state,
            remaining: stillThere(source.snapshot, undo.remaining).filter(maySee),
            skipped: undo.skipped ?? [],
          }
        : undefined,
  };
}
