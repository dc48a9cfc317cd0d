import type { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import type { Demand, Selection } from "@/lib/snapshot/demand";
import type { Kind } from "@/lib/snapshot/kinds";
import type { Focus, Snapshot } from "@/lib/snapshot/snapshot";

/** Kinds of which even a check of the whole cluster looks at few objects. */
export const SELDOM_NEEDED: readonly Kind[] = ["Pod", "ConfigMap", "Job"];

/** Kinds of which a question about some hosts or one namespace looks at few objects. */
export const NEEDED_NEARBY: readonly Kind[] = [
  ...SELDOM_NEEDED,
  "Service",
  "EndpointSlice",
  "Secret",
  "NetworkPolicy",
  "Node",
];

export interface DemandReader {
  snapshot: BaseSnapshot;
  demand: Demand;
  /** Adds these to the snapshot, and notes them as read. */
  supply(wanted: [Kind, Selection[]][]): Promise<void>;
}

/** Each round reads something new and there is only so much, so it ends. */
export async function answerOnDemand<T>(
  { snapshot, demand, supply }: DemandReader,
  question: (snapshot: Snapshot) => T,
  focus?: Focus,
): Promise<T> {
  for (;;) {
    snapshot.beginRound(focus);
    const value = question(snapshot);
    const wanted = demand.takeWanted();
    if (wanted.length === 0) return value;
    // Ready endpoints settle most questions about pods, so those wait for them.
    const awaitsEndpoints = wanted.some(([kind]) => kind === "EndpointSlice");
    await supply(wanted.filter(([kind]) => kind !== "Pod" || !awaitsEndpoints));
  }
}
