import type { KubeObject } from "@/lib/snapshot/objects";
import type { Snapshot, Update } from "@/lib/snapshot/snapshot";

/** One object's change, with the snapshot that already holds it. */
export interface Transition {
  snapshot: Snapshot;
  was?: KubeObject;
  is?: KubeObject;
}

export type Predictor = (transition: Transition) => Update[];
