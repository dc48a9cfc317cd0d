import { predict } from "@/lib/diagnosis/predict";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { MemorySource } from "@/lib/sources/memory";
import { sampleObjects } from "@/lib/sources/sample";
import type { Source } from "@/lib/sources/types";

/** The sample cluster, in which predictions stand in for the operators. */
export function openSample(): Source {
  const now = Date.now();
  return new MemorySource(
    sampleObjects().map((object) => ingestTrusted(object)),
    (snapshot, updates) => predict(snapshot, updates).updates,
    now,
  );
}
