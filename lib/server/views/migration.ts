import type { Diff } from "@/lib/diagnosis/diff";
import { migrate } from "@/lib/migrate";
import type { MigratedHost, MigrateOptions, MigrationPlan } from "@/lib/migrate/types";
import { isUserError } from "@/lib/shared/errors";
import { nameOf } from "@/lib/snapshot/refs";
import { defineQuery, listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { isLargeMigration } from "../api/migrate";
import { pageOf } from "../http/paging";
import { defineJob } from "../jobs/job";
import { MOST_EFFECTS } from "./brief-effects";

const MOST_YAML_CHARACTERS = 100_000;
const STATES: MigratedHost["state"][] = ["blocked", "differs", "exact"];

export interface PlanView extends Pick<MigrationPlan, "target" | "notes"> {
  /** One page, worst first. */
  hosts: MigratedHost[];
  total: number;
  counts: Record<MigratedHost["state"], number>;
  objects: number;
  /** Missing when it is too long to show. `GET /migrate` has it. */
  manifests?: string;
  proof: Diff;
  totals: Record<"differences" | "unproven", number>;
}

export interface MigrationView {
  gatewayClasses: string[];
  gateways: string[];
  plan?: PlanView;
  /** Why there is no plan, such as a target that has yet to be chosen. */
  problem?: string;
}

/** It proves every host, which turning a page must not repeat. */
const cachedPlan = defineQuery(
  "migration-plan",
  ({ to, namespace, gatewayClass, gateway, exact }: MigrateOptions) =>
    JSON.stringify([to, namespace, gatewayClass, gateway, exact]),
  (snapshot: Snapshot, options: MigrateOptions) => migrate(snapshot, options),
);

type Query = MigrateOptions & { offset?: number; limit?: number };

function viewOf(plan: MigrationPlan, query: Query): PlanView {
  const { target, notes, hosts, objects, manifests, verdict, differences, unproven } = plan;
  const [blocked = [], differs = [], exact = []] = STATES.map((state) =>
    hosts.filter((host) => host.state === state),
  );
  return {
    target,
    notes,
    hosts: pageOf([...blocked, ...differs, ...exact], query),
    total: hosts.length,
    counts: { blocked: blocked.length, differs: differs.length, exact: exact.length },
    objects: objects.length,
    manifests: manifests.length > MOST_YAML_CHARACTERS ? undefined : manifests,
    proof: {
      verdict,
      differences: differences.slice(0, MOST_EFFECTS),
      unproven: unproven.slice(0, MOST_EFFECTS),
    },
    totals: { differences: differences.length, unproven: unproven.length },
  };
}

function migrationView(snapshot: Snapshot, query: Query): MigrationView {
  const gatewayClasses = listAll(snapshot, "GatewayClass").items.map(nameOf);
  const gateways = listAll(snapshot, "Gateway").items.map(nameOf);
  const { ingresses, namespace, gatewayClass, gateway } = query;
  // A caller can make up any number of names, and each would stay in the cache.
  const isWorthKeeping =
    !ingresses?.length &&
    listAll(snapshot, "Ingress", namespace).items.length > 0 &&
    (!gatewayClass || gatewayClasses.includes(gatewayClass)) &&
    (!gateway || gateways.includes(gateway));
  try {
    const plan = (isWorthKeeping ? cachedPlan : migrate)(snapshot, query);
    return { gatewayClasses, gateways, plan: viewOf(plan, query) };
  } catch (error) {
    if (!isUserError(error)) throw error;
    return { gatewayClasses, gateways, problem: error.message };
  }
}

export const migrationViewJob = defineJob({
  name: "migration-view",
  run: migrationView,
  isHeavy: isLargeMigration,
  onePass: true,
});
