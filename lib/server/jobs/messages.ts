import type { ErrorCode } from "@/lib/shared/errors";
import type { Progress } from "@/lib/shared/progress";
import type { Granted } from "../team/rights";
import type { SnapshotState } from "./replica";

export interface JobOrder {
  name: string;
  input: unknown;
  /** Missing when the caller may see everything. */
  granted?: Granted;
  tracking: boolean;
}

/** Updates go as JSON, because parsed objects take half the memory of cloned ones. */
export type ToProcess =
  { type: "updates"; json: string } | ({ type: "job"; state: SnapshotState } & JobOrder);

export type FromProcess =
  | { type: "progress"; progress: Progress }
  | { type: "done"; result: unknown }
  | { type: "refused"; code: ErrorCode; message: string; extra: Record<string, unknown> }
  | { type: "crashed"; message: string; stack?: string };
