import { perObject } from "@/lib/shared/collections";
import { ALL_KINDS, type Kind } from "./kinds";

/** Why some objects of a kind may exist without being in the snapshot. */
export interface UnseenKind {
  reason: string;
  /** Namespaces that were read in full all the same. */
  except?: string[];
  /** Set while the first load is under way. */
  isEarly?: true;
}

/** A kind without an entry was read in full, so what is not there is absent. */
export type Coverage = Partial<Record<Kind, UnseenKind>>;

export const STILL_BEING_READ = "The cluster is still being read.";

/** Whether this is the early part of a first load, which lasts for seconds. */
export const isEarly = perObject((coverage: Coverage) =>
  Object.values(coverage).some((unseen) => unseen.isEarly),
);

export function unseenEverywhere(reason: string): Coverage {
  return Object.fromEntries(ALL_KINDS.map((kind) => [kind, { reason }]));
}

export function unseenReason(
  coverage: Coverage,
  kind: Kind,
  namespace: string | undefined,
): string | undefined {
  const unseen = coverage[kind];
  return unseen && !(namespace && unseen.except?.includes(namespace)) ? unseen.reason : undefined;
}
