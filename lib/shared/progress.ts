/** How far a job has come. */
export interface Progress {
  /** Such as "Comparing hosts". */
  step: string;
  /** How much of this step is done. Missing when that is unknown. */
  percent?: number;
}

export type OnProgress = (progress: Progress) => void;

/**
 * A page that accepts this type may get a slow reply as lines of JSON: progress, then the status,
 * then the body that it would otherwise have got.
 */
export const PROGRESS_TYPE = "application/vnd.ingress-doctor.progress+ndjson";

export type ProgressLine = { progress: Progress } | { status: number };
