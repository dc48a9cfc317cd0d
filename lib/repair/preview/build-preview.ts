import type { Finding } from "@/lib/checks/types";
import { compareSnapshots } from "@/lib/diagnosis/compare";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { predict } from "@/lib/diagnosis/predict";
import { publicFinding } from "@/lib/diagnosis/select";
import { ownershipOfChange } from "@/lib/owners/managers";
import type { Trace } from "@/lib/routing/types";
import { UserError } from "@/lib/shared/errors";
import { hashOf } from "@/lib/shared/hash";
import { reingest, type Change } from "@/lib/snapshot/changes";
import type { RawObject } from "@/lib/snapshot/objects";
import { describeRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot, type Update } from "@/lib/snapshot/snapshot";
import { kubectlCommand } from "../display/commands";
import { maskedChange, mayHoldCredentials, withoutOtherValues } from "../display/helm-credentials";
import { objectDiff } from "../display/object-diff";
import { noSuchFix, propose, type FixProposal } from "./proposal";
import type { FindingSummary, FixRequest, LocalReason, Preview } from "../types";
import { cachedManifest, fingerprintOf, fitChange, type Write } from "../write/writes";

const MASKED =
  "Chart values that could be credentials are hidden here, and stay as they are unless marked as changed.";

/** A preview, with what it takes to carry it out. */
export interface RepairPlan {
  proposal: FixProposal;
  writes: Write[];
  preview: Preview;
  /** The writes, and what owners and controllers will do in answer. */
  predicted: Update[];
  /** The ids of all the findings that it introduces, which a preview may list only in part. */
  introduced: string[];
}

export interface Circumstances {
  local?: LocalReason;
  warnings?: string[];
}

/** Needs no API server, and so also runs in a browser. */
export function previewLocally(
  snapshot: Snapshot,
  request: FixRequest,
  local: LocalReason,
): Preview {
  const proposal = propose(snapshot, request);
  if (!proposal) throw noSuchFix(snapshot, request);
  return planLocally(snapshot, proposal, { local }).preview;
}

/** Has every field of a preview, for a caller that finds nothing to do. */
export function emptyPreview(snapshot: Snapshot, local?: LocalReason): Preview {
  const nothing = {
    title: "Nothing to change",
    safe: true,
    changes: [],
    findings: [],
    warnings: [],
  };
  return planLocally(snapshot, nothing, { local }).preview;
}

export function planLocally(
  snapshot: Snapshot,
  proposal: FixProposal,
  circumstances: Circumstances,
): RepairPlan {
  const writes = proposal.changes.map((change) =>
    fitOrFail(change, cachedManifest(snapshot, change.object)),
  );
  return planOf(snapshot, proposal, writes, circumstances);
}

export function fitOrFail(change: Change, object: RawObject | undefined): Write {
  const write = fitChange(change, object);
  if (write) return write;
  throw new UserError(
    "conflict",
    `${describeRef(change.object)} is no longer as this change expects. Preview it again.`,
  );
}

export function planOf(
  snapshot: Snapshot,
  proposal: FixProposal,
  writes: Write[],
  { local, warnings = [] }: Circumstances,
): RepairPlan {
  const prediction = predict(
    snapshot,
    writes.map(({ change: { object: ref }, after }) => ({
      ref,
      object: after && reingest(after, objectAt(snapshot, ref)),
    })),
  );
  const { routeChanges, resolves, introduces, ...diff } = compareSnapshots(
    snapshot,
    prediction.snapshot,
  );
  const resolvedIds = new Set(resolves);
  const changes = writes.map(({ change }) => change);
  const answers = routeChanges.map(({ url, before, after }) => [
    url,
    answerOf(before),
    answerOf(after),
  ]);

  // Consent to a change does not cover a guard or a limit that it has since come to affect.
  const besideRoutes = diff.differences.flatMap(({ kind, url, cause }) =>
    kind === "route" ? [] : [[url, cause]],
  );

  const landmark = [
    ...proposal.findings.map(({ object }) => object),
    ...changes.map(({ object }) => object),
  ]
    .map((ref) => objectAt(snapshot, ref))
    .find((object) => object?.metadata.uid);

  const introduced = introduces.map(({ id }) => id);
  const preview: Preview = {
    digest: hashOf([writes.map(fingerprintOf), [...answers, ...besideRoutes], introduced], 32),
    changes: changes.map((change) => maskedChange(change)),
    routeChanges,
    ...diff,
    resolves,
    introduces: introduces.map((finding) => publicFinding(finding)),
    title: proposal.title,
    safe: proposal.safe,
    consequence: proposal.consequence,
    value: proposal.value,
    diffs: writes.map(objectDiff),
    local,
    resolved: diagnose(snapshot)
      .findings.filter(({ id }) => resolvedIds.has(id))
      .map(summaryOf),
    owners: proposal.changes
      .map((change) => ownershipOfChange(snapshot, withoutOtherValues(change)))
      .filter(({ managers }) => managers.length > 0),
    commands: writes.map((write) => kubectlCommand(write, landmark)),
    warnings: [
      ...(changes.some(mayHoldCredentials) ? [MASKED] : []),
      ...proposal.warnings,
      ...warnings,
      ...hiddenEffects(snapshot, prediction.snapshot),
    ],
  };
  return { proposal, writes, preview, predicted: [...prediction.updates], introduced };
}

/** A user who sees part of a cluster is told that others are affected, though not who. */
function hiddenEffects(before: Snapshot, after: Snapshot): string[] {
  if (!before.unfiltered || !after.unfiltered) return [];
  const isHidden = (view: Snapshot, { rule }: Trace): boolean =>
    rule !== undefined && !objectAt(view, rule.source);
  const { routeChanges, differences } = compareSnapshots(before.unfiltered, after.unfiltered);
  return [...routeChanges, ...differences].some(
    (change) => isHidden(before, change.before) || isHidden(after, change.after),
  )
    ? ["This also changes the answer for URLs of routes that you may not read."]
    : [];
}

export function summaryOf({
  id,
  severity,
  summary,
  object,
}: Pick<Finding, keyof FindingSummary>): FindingSummary {
  return { id, severity, summary, object };
}

/** Leaves out the steps, whose endpoint counts change all the time. */
function answerOf({ outcome, service, upstream, status, location }: Trace): unknown[] {
  return [outcome, service, upstream, status, location];
}
