import type { Change } from "@/lib/snapshot/changes";
import type { Kind } from "@/lib/snapshot/kinds";
import type { RawObject } from "@/lib/snapshot/objects";
import type { ObjectRef } from "@/lib/snapshot/refs";
import type { Focus, Snapshot } from "@/lib/snapshot/snapshot";

export interface SourceStatus {
  connection: "loading" | "live" | "stale";
  /** When the data was last known to be current. Missing if it never was. */
  currentAt?: number;
  /** Why it is not live, and the next step. */
  problem?: { code: string; message: string };
  /** While a cluster is being read. */
  progress?: Progress;
  /** During the first load: the routes are in the snapshot, and other kinds are still unseen. */
  partial?: true;
}

export interface Progress {
  kindsDone: number;
  kindsTotal: number;
  objects: number;
  /** Those that have objects or are still being read. */
  kinds: { kind: Kind; objects: number; done: boolean }[];
}

/** Where a snapshot comes from: a cluster, files, or the sample. */
export interface Source {
  readonly type: "live" | "files" | "sample";
  /** The kubeconfig context, "files" or "sample". */
  readonly name: string;
  /** The API server's URL, without credentials. */
  readonly server?: string;
  /** Changes in place between turns of the event loop, so read it synchronously. */
  readonly snapshot: Snapshot;
  status(): SourceStatus;
  /** Resolves after the first load, or its early part if that is enough, or rejects with a `UserError` when that fails. */
  ready(enough?: Pick<SourceStatus, "partial">): Promise<void>;
  /**
   * For a cluster that is read on demand: runs the question, reads what it looked for and did not
   * see, and runs it again until it misses nothing. The question must have no side effects.
   */
  answer?<T>(question: (snapshot: Snapshot) => T, focus?: Focus): Promise<T>;
  /** Calls back, coalesced, when the snapshot or the status changes. Returns the way to stop. */
  subscribe(listener: () => void): () => void;
  /** Missing for files. */
  readonly writer?: Writer;
  /** For files: where an object, or the nearest existing parent of a field, is written. */
  locate?(
    ref: ObjectRef,
    field?: readonly (string | number)[],
  ): { file: string; line: number } | undefined;
  close(): void;
}

export type WriteResult =
  /** `object` is what is, or would be, stored. Missing after a delete. */
  | { state: "written"; object?: RawObject; warnings: string[] }
  /** A `test` failed, or the object is gone or already exists. */
  | { state: "conflict"; message: string }
  | { state: "forbidden"; message: string }
  | { state: "webhook"; webhook: string; down: boolean; message: string }
  | { state: "refused"; message: string }
  /** Sent, but no reply came: it may or may not have happened. */
  | { state: "unknown"; message: string };

export interface Writer {
  /** The whole stored object, untrimmed and fresh; undefined when it does not exist. */
  read(ref: ObjectRef): Promise<RawObject | undefined>;
  /** `uid` is the precondition of a delete. */
  write(change: Change, options: { dryRun: boolean; uid?: string }): Promise<WriteResult>;
  /** Who the API server takes the caller to be. */
  whoAmI(): Promise<string>;
}
