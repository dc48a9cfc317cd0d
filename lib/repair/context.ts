import type { ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Source, Writer } from "@/lib/sources/types";
import { storeFor } from "@/lib/store/open";
import type { Store } from "@/lib/store/types";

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
  /** Missing when the caller may see all that the source holds. */
  maySee?(ref: ObjectRef): boolean;
}

export function repairContext(
  source: Source,
  { ignore }: Pick<RepairContext, "ignore"> = {},
): RepairContext {
  const { snapshot, writer } = source;
  return { source, snapshot, writer, store: storeFor(source), ignore };
}
