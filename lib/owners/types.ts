import type { ObjectRef } from "@/lib/snapshot/refs";

/** Something that writes an object again, and what that means for a live patch. */
export interface Manager {
  /** "Helm release shop/cart". */
  name: string;
  object?: ObjectRef;
  /** Whether and when a live patch is reverted, or makes the next upgrade fail. */
  effect: string;
  reverts: "soon" | "later" | "no" | "unknown";
  /** Where the lasting change goes. */
  lastingPlace: string;
}

export interface Ownership {
  object: ObjectRef;
  /** Nearest first: RayCluster, RayService, Helm, Flux. */
  managers: Manager[];
  /** YAML to copy into the lasting place. Present when this describes a change. */
  lastingChange?: string;
}
