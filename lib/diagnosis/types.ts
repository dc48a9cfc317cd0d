import type { Finding, NotChecked, Severity } from "@/lib/checks/types";
import type { RouteChange } from "@/lib/routing/types";
import type { ObjectRef } from "@/lib/snapshot/refs";
import type { Diff } from "./diff";

/** One check that could not run, on one object or on all of a kind. */
export interface Unchecked {
  check: string;
  reason: string;
  object?: ObjectRef;
}

export interface Diagnosis {
  /** Worst first, one per cause. Includes unlisted findings, and those silenced by annotation. */
  findings: Finding[];
  /** `unchecked`, tallied. */
  notChecked: NotChecked[];
  unchecked: Unchecked[];
  /** Ids of every fault seen, also those folded into their cause. */
  faultIds: ReadonlySet<string>;
}

export interface FindingFilter {
  namespace?: string;
  severity?: Severity;
  q?: string;
  /** Check ids or finding ids to silence, from `--ignore`. */
  ignore?: readonly string[];
  showSilenced?: boolean;
  /** Ids to list although their findings are `unlisted`. */
  named?: readonly string[];
}

/** The JSON of `check`. Fixes carry no changes here: a preview shows those. */
export interface FindingList {
  version: 1;
  findings: PublicFinding[];
  notChecked: NotChecked[];
  /** Before the severity filter and the search, without silenced findings. */
  counts: Record<Severity, number>;
  silenced: number;
}

export type PublicFinding = Omit<Finding, "fixes"> & {
  fixes: Omit<Finding["fixes"][number], "changes">[];
};

export interface Comparison extends Diff {
  routeChanges: RouteChange[];
  resolves: string[];
  introduces: Finding[];
}
