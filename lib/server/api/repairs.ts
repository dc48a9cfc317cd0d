import * as z from "zod/mini";
import { SEVERITIES } from "@/lib/checks/types";
import { awaitRepair } from "@/lib/repair/history/history";
import type { RepairPlan } from "@/lib/repair/preview/build-preview";
import { planFor, proposalFor, type PlanInput } from "@/lib/repair/preview/planner";
import { MIGRATION, type FixRequest, type Preview, type Repair } from "@/lib/repair/types";
import type { ClusterAccess } from "../cluster-access";
import { packed } from "../http/packed-json";
import { defineJob } from "../jobs/job";
import { briefEffects } from "../views/brief-effects";
import { isLargeMigration, migrationChoice } from "./migrate";

/** Long enough for a plain patch to come back through the watch. */
const VERIFY_WAIT_MS = 1_500;

const fix = {
  fix: z.string(),
  value: z.optional(z.string()),
  migration: z.optional(migrationChoice),
  namespace: z.optional(z.string()),
  q: z.optional(z.string()),
  severity: z.optional(z.enum(SEVERITIES)),
};

export const previewRequest = z.object({ ...fix, digest: z.optional(z.string()) });
export const applyRequest = z.object({ ...fix, digest: z.string() });
export const undoRequest = z.object({
  digest: z.optional(z.string()),
  partial: z.optional(z.boolean()),
});

/** "Fix all" covers the findings that the same request would list. */
export function inScope<T extends FixRequest>({ options }: ClusterAccess, request: T): T {
  return { ...request, namespace: request.namespace || options.namespace };
}

export function brieflyVerified(cluster: ClusterAccess, { id }: Repair): Promise<Repair> {
  return awaitRepair(cluster, id, { timeoutMs: VERIFY_WAIT_MS });
}

const MOST_LIGHT_CHANGES = 20;

export const proposeJob = defineJob({
  name: "repair-proposal",
  run: proposalFor,
  isHeavy: (snapshot, { request: { fix, migration, namespace } }) =>
    fix === MIGRATION && isLargeMigration(snapshot, { ...migration, namespace }),
});

export const planJob = defineJob({
  name: "repair-plan",
  run(snapshot, { brief, ...input }: PlanInput & { brief?: boolean }): RepairPlan {
    const plan = planFor(snapshot, input);
    return { ...plan, preview: brief ? briefEffects(plan.preview) : withListsPacked(plan.preview) };
  },
  isHeavy: (_, { proposal }) => proposal.changes.length > MOST_LIGHT_CHANGES,
});

/** These lists grow with the cluster, and nothing but the reply reads them. */
function withListsPacked(preview: Preview): Preview {
  const { routeChanges, differences } = preview;
  const lists: object = { routeChanges: packed(routeChanges), differences: packed(differences) };
  return { ...preview, ...lists };
}

/** Has each preview worked out in jobs, and cut short there if the caller asks for that. */
export function withPlanner(cluster: ClusterAccess, { brief }: { brief?: boolean }): ClusterAccess {
  return {
    ...cluster,
    planner: {
      propose: (input) => cluster.run(proposeJob, input),
      plan: (input) => cluster.run(planJob, { ...input, brief }),
    },
  };
}
