import type { Change } from "@/lib/snapshot/changes";
import type { FieldPath, ObjectRef } from "@/lib/snapshot/refs";

export const SEVERITIES = ["error", "warning", "info"] as const;

/** Error is broken now, warning will break or silently does nothing, info is advice. */
export type Severity = (typeof SEVERITIES)[number];

export interface Evidence {
  object: ObjectRef;
  /** The field to mark. It may not exist, when its absence is the fault. */
  field?: FieldPath;
}

export interface Fix {
  /** `<finding id>-<slug>`. */
  id: string;
  title: string;
  /** The one unambiguous remedy, which exposes nothing, restarts no pod and deletes nothing. */
  safe: boolean;
  /** What choosing it gives up or exposes. Shown above Apply. */
  consequence?: string;
  changes: Change[];
}

export interface Finding {
  /** Stable across runs and machines. */
  id: string;
  check: string;
  severity: Severity;
  object: ObjectRef;
  related: ObjectRef[];
  summary: string;
  detail: string;
  /** The first entry is where the fault is written. */
  evidence: Evidence[];
  /** Example URLs that it affects. */
  urls: string[];
  fixes: Fix[];
  /** A command to copy, for what we do not do ourselves. */
  command?: string;
  /** No object created later could cure it, so an enforcing webhook may deny the change. */
  incurable?: true;
  /** It passes by itself if all goes well, so a change is never said to introduce it. */
  awaited?: true;
  /** It describes a sound default, so no list or count has it. Its id and its fixes work. */
  unlisted?: true;
  /** Why it is hidden: the annotation or the flag. */
  silenced?: string;
  source?: { file: string; line: number };
}

export interface NotChecked {
  check: string;
  reason: string;
  /** How many subjects it applies to, and the first few of them. */
  count: number;
  objects: ObjectRef[];
}

export type Family =
  | "Classes"
  | "Controllers"
  | "Load balancers"
  | "Gateway API"
  | "Routes and rewrites"
  | "Backends"
  | "TLS"
  | "Annotations"
  | "Ray"
  | "Argo CD"
  | "Manifests";

/** A check's entry in the reference. */
export interface CheckInfo {
  /** In links and CI: never renamed. */
  id: string;
  family: Family;
  /** The worst that it reports. */
  severity: Severity;
  title: string;
  /** When it fires, and which lookalikes it leaves alone. */
  description: string;
  remedy: string;
}
