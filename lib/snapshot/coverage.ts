import { ALL_KINDS, type Kind } from "./kinds";

/** Why some objects of a kind may exist without being in the snapshot. */
export interface Gap {
  reason: string;
  /** Namespaces that were read in full despite the gap. */
  except?: string[];
}

/** A kind without an entry was read in full, so what is not there is absent. */
export type Coverage = Partial<Record<Kind, Gap>>;

export function gapEverywhere(reason: string): Coverage {
  return Object.fromEntries(ALL_KINDS.map((kind) => [kind, { reason }]));
}

export function unseenReason(
  coverage: Coverage,
  kind: Kind,
  namespace: string | undefined,
): string | undefined {
  const gap = coverage[kind];
  return gap && !(namespace && gap.except?.includes(namespace)) ? gap.reason : undefined;
}
