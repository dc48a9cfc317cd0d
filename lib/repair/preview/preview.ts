import { isUserError } from "@/lib/shared/errors";
import { markedDigest } from "./changed-fault";
import { plannerOf, type RepairContext } from "../context";
import type { RepairPlan } from "./build-preview";
import { FreshObjects } from "./fresh-objects";
import { noSuchFix } from "./proposal";
import { obstacleIn, dryRun, writerOf } from "./dry-run";
import type { FixRequest, LocalReason, Preview } from "../types";

const MOST_ATTEMPTS = 3;

/** `plan` is missing when the fix does not exist, or no longer does. The preview then says why. */
export interface PlannedFix {
  plan?: RepairPlan;
  preview: Preview;
}

/** Writes nothing. */
export async function previewFix(context: RepairContext, request: FixRequest): Promise<Preview> {
  const { plan, preview } = await planFix(context, request);
  if (!plan && request.digest === undefined) throw noSuchFix(context.source.snapshot, request);
  return preview;
}

function planned(plan: RepairPlan): PlannedFix {
  const {
    fix,
    findings: [finding],
  } = plan.proposal;
  if (!fix) return { plan, preview: plan.preview };
  const { digest } = plan.preview;
  const marked = finding ? markedDigest(digest, finding) : digest;
  return { plan, preview: { ...plan.preview, fix, digest: marked } };
}

export async function planFix(context: RepairContext, request: FixRequest): Promise<PlannedFix> {
  const locally = async (local: LocalReason): Promise<PlannedFix> => {
    const planner = plannerOf(context);
    const found = await planner.propose({ request, ignore: context.ignore });
    return "proposal" in found ? planned(await planner.plan({ ...found, local })) : found;
  };
  const obstacle = obstacleIn(context.source);
  if (obstacle) return locally(obstacle);

  for (let attempt = 1; ; attempt++) {
    try {
      return await planOnFreshObjects(context, request);
    } catch (error) {
      if (isUserError(error, "forbidden"))
        return locally({ cause: "forbidden", message: error.message });
      if (!isUserError(error, "conflict") || attempt === MOST_ATTEMPTS) throw error;
    }
  }
}

/** The cache may lag, so the fix is worked out again from what its targets hold right now. */
async function planOnFreshObjects(
  context: RepairContext,
  request: FixRequest,
): Promise<PlannedFix> {
  const fresh = new FreshObjects(writerOf(context));
  for (;;) {
    const input = { request, ignore: context.ignore, fresh: fresh.objects };
    const found = await plannerOf(context).propose(input);
    if (!("proposal" in found)) return found;
    const learnedMore = await fresh.read(found.proposal.changes.map(({ object }) => object));
    if (!learnedMore) return planned(await dryRun(context, found.proposal, fresh));
  }
}
