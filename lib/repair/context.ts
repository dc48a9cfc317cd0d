import type { ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Source, Writer } from "@/lib/sources/types";
import { storeFor } from "@/lib/store/open";
import type { Store } from "@/lib/store/types";
import { plannerOn, type Planner } from "./preview/planner";

/** One caller's access to one cluster. */
export interface RepairContext {
  readonly source: Source;
  /** What the caller may see. */
  readonly snapshot: Snapshot;
  /** Writes as the caller. Missing for files. */
  readonly writer?: Writer;
  readonly store: Store;
  /** Checks and findings silenced by flag, which "fix all" leaves alone. */
  readonly ignore?: readonly string[];
  /** Missing when previews may hold this thread. */
  readonly planner?: Planner;
  /** Runs the checks without holding this thread, so that reading the findings next is quick. */
  diagnosed?(snapshot: Snapshot): Promise<void>;
  /** Missing when the caller may see all that the source holds. */
  maySee?(ref: ObjectRef): boolean;
}

export function plannerOf({ planner, snapshot }: RepairContext): Planner {
  return planner ?? plannerOn(snapshot);
}

export function repairContext(
  source: Source,
  { ignore }: Pick<RepairContext, "ignore"> = {},
): RepairContext {
  const { snapshot, writer } = source;
  return { source, snapshot, writer, store: storeFor(source), ignore };
}
