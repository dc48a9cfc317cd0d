import { diffJob } from "../api/diff";
import { migrateJob, migrationProgressJob } from "../api/migrate";
import { planJob, proposeJob } from "../api/repairs";
import { reportFileJob, reportLinkJob } from "../api/reports";
import { diagnosisJob, reviewJob } from "../api/reviews";
import { validateJob } from "../api/validate";
import { comparisonJob } from "../views/comparison";
import { migrationViewJob } from "../views/migration";
import { playgroundJob } from "../views/playground";
import type { Job } from "./job";

export const JOBS: readonly Job<never, unknown>[] = [
  comparisonJob,
  diagnosisJob,
  diffJob,
  migrateJob,
  migrationProgressJob,
  migrationViewJob,
  planJob,
  playgroundJob,
  proposeJob,
  reportFileJob,
  reportLinkJob,
  reviewJob,
  validateJob,
];
