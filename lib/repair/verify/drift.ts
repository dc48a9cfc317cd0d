import { isUserError } from "@/lib/shared/errors";
import { hashOf } from "@/lib/shared/hash";
import { listOf } from "@/lib/shared/text";
import { manifestOf } from "@/lib/snapshot/changes";
import { ingest } from "@/lib/snapshot/ingest";
import type { KubeObject, RawObject } from "@/lib/snapshot/objects";
import { describeRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Writer } from "@/lib/sources/types";
import { FreshObjects } from "../preview/fresh-objects";
import { contentOf } from "../write/fields";
import type { RepairRecord } from "../history/record";
import { isTakenBack, stands, type RepairStep } from "../history/steps";
import type { Drift } from "../types";

function driftOf(step: RepairStep, current: RawObject | undefined): Drift | undefined {
  if (step.state === "restored") {
    if (isTakenBack(step, current)) return undefined;
    if (stands(step, current)) return "redone";
  } else if (stands(step, current)) return undefined;
  return current ? "overwritten" : "deleted";
}

function fingerprint({ state }: RepairStep, object: KubeObject | undefined): string {
  return hashOf([state, object?.metadata.uid, object && contentOf(manifestOf(object))], 16);
}

export function withDriftFrom(step: RepairStep, current: RawObject | undefined): RepairStep {
  const read = current && ingest(current);
  const seen = fingerprint(step, read?.state === "read" ? read.object : undefined);
  return { ...step, drift: driftOf(step, current), seen };
}

/**
 * Notes what has become of each write. The cache is trimmed and may lag, so it only tells which
 * objects have changed since the last look, and those are read. Undefined when one cannot be.
 */
export async function withDrift(
  snapshot: Snapshot,
  writer: Writer,
  record: RepairRecord,
): Promise<RepairRecord | undefined> {
  const changed = record.steps.filter((step) => {
    const { kind, namespace, name } = step.object;
    const matters =
      step.state === "written" || (step.state === "restored" && record.state === "undone");
    return (
      matters &&
      (snapshot.get(kind, namespace, name).state === "unseen" ||
        fingerprint(step, objectAt(snapshot, step.object)) !== step.seen)
    );
  });
  const fresh = new FreshObjects(writer);
  try {
    await fresh.read(changed.map(({ object }) => object));
  } catch (error) {
    if (isUserError(error)) return undefined;
    throw error;
  }
  const steps = record.steps.map((step) =>
    changed.includes(step) ? withDriftFrom(step, fresh.get(step.object)) : step,
  );
  return { ...record, steps };
}

export function objectsOf(steps: readonly RepairStep[]): string {
  return listOf(steps.map(({ object }) => describeRef(object)));
}

/** "The change to X was overwritten, and Y was deleted". Empty when all of them stand. */
export function describeDrift(steps: readonly RepairStep[]): string {
  const [overwritten = [], deleted = []] = ["overwritten", "deleted"].map((kind) =>
    steps.filter(({ drift }) => drift === kind),
  );
  return [
    overwritten.length > 0 && `The change to ${objectsOf(overwritten)} was overwritten`,
    deleted.length > 0 && `${objectsOf(deleted)} ${deleted.length > 1 ? "were" : "was"} deleted`,
  ]
    .filter(Boolean)
    .join(", and ");
}
