import * as z from "zod/mini";
import { SEVERITIES } from "@/lib/checks/types";
import type { RepairContext } from "./context";
import { objectRef, step } from "./steps";
import { REPAIR_STATES, type Repair } from "./types";

/** A Helm release that the repair makes the cluster install again. */
const release = z.object({
  name: z.string(),
  namespace: z.string(),
  job: objectRef,
  /** A Job that had ended before the write, and so says nothing about it. */
  earlierJob: z.optional(z.string()),
});

/** The stored form of a repair. Later releases must keep reading version 1. */
export const repairRecord = z.object({
  version: z.literal(1),
  id: z.string(),
  cluster: z.object({ name: z.string(), server: z.optional(z.string()) }),
  fix: z.string(),
  title: z.string(),
  user: z.string(),
  at: z.string(),
  state: z.enum(REPAIR_STATES),
  message: z.string(),
  findings: z.array(
    z.object({
      id: z.string(),
      check: z.string(),
      severity: z.enum(SEVERITIES),
      summary: z.string(),
      object: objectRef,
      /** One object of each kind and namespace that the summary may name. */
      mentions: z.array(objectRef),
    }),
  ),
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
  undo: z.optional(
    z.object({
      user: z.string(),
      at: z.string(),
      state: z.enum(["pending", "verified", "reverted"]),
      remaining: z.array(objectRef),
      releases: z.array(release),
    }),
  ),
});

export type RepairRecord = z.infer<typeof repairRecord>;
export type Release = z.infer<typeof release>;

export function canUndo({ state, steps, worker }: RepairRecord): boolean {
  const settled = !worker && state !== "undone" && state !== "unknown";
  return settled && steps.some((written) => written.state === "written");
}

export function publicRepair(
  record: RepairRecord,
  { maySee = () => true }: Pick<RepairContext, "maySee">,
): Repair {
  const { id, state, message, fix, title, user, at, undo } = record;
  return {
    id,
    state,
    message,
    fix,
    title,
    cluster: record.cluster.name,
    user,
    at,
    findings: record.findings
      .filter(({ object }) => maySee(object))
      .map(({ check, mentions, ...finding }) => ({
        ...finding,
        summary: mentions.every(maySee)
          ? finding.summary
          : `${check} (involves objects that you may not read)`,
      })),
    writes: record.steps.map(({ object, action, state: written }) => ({
      object,
      action,
      state: written,
    })),
    canUndo: canUndo(record),
    undo:
      state === "undone" && undo
        ? {
            user: undo.user,
            at: undo.at,
            state: undo.state,
            remaining: undo.remaining.filter(maySee),
          }
        : undefined,
  };
}
