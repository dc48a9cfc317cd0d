import * as z from "zod/mini";
import { migrate } from "@/lib/migrate";
import { progressOf, type PlannedHost } from "@/lib/migrate/progress";
import { TARGETS, type MigrateOptions } from "@/lib/migrate/types";
import { objectRef } from "@/lib/repair/history/steps";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { ClusterAccess } from "../cluster-access";
import { packed } from "../http/packed-json";
import { defineJob, hasManyIngresses } from "../jobs/job";

const text = z.optional(z.string());
const target = { to: z.optional(z.enum(TARGETS)), gatewayClass: text, gateway: text };

/** In the body of a preview or a repair. */
export const migrationChoice = z.object({
  ...target,
  ingresses: z.optional(z.array(z.string())),
  exact: z.optional(z.boolean()),
});

export const migrationQuery = z.object({
  ...target,
  namespace: text,
  ingresses: z.optional(
    z.pipe(
      z.string(),
      z.transform((names) => names.split(/[\s,]+/).filter(Boolean)),
    ),
  ),
  exact: z.optional(z.stringbool()),
});

const plannedHost = z.object({
  host: z.string(),
  ingresses: z.array(objectRef),
  objects: z.array(z.object({ kind: z.string(), namespace: z.string(), name: z.string() })),
  gateway: z.optional(objectRef),
  via: text,
});

export const progressRequest = z.object({ hosts: z.array(plannedHost).check(z.maxLength(50)) });

export function inNamespace<T extends MigrateOptions>({ options }: ClusterAccess, query: T): T {
  return { ...query, namespace: query.namespace ?? options.namespace };
}

export function isLargeMigration(
  snapshot: Snapshot,
  { ingresses, namespace }: MigrateOptions,
): boolean {
  return !ingresses?.length && hasManyIngresses(snapshot, namespace);
}

export const migrateJob = defineJob({
  name: "migrate",
  run(snapshot, options: MigrateOptions) {
    const { objects: _objects, ...plan } = migrate(snapshot, options);
    return packed({ version: 1, ...plan });
  },
  isHeavy: isLargeMigration,
  onePass: true,
});

export const migrationProgressJob = defineJob({
  name: "migration-progress",
  run: (snapshot, hosts: PlannedHost[]) => hosts.map((host) => progressOf(snapshot, host)),
});
