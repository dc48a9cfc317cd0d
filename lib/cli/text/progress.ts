import { count } from "@/lib/shared/text";
import { KINDS } from "@/lib/snapshot/kinds";
import type { Source } from "@/lib/sources/types";

/** "Reading prod: 12,500 objects; ingresses 4,500, secrets 8,000", naming the kinds still to come. */
export function progressLine(source: Source): string {
  const { progress } = source.status();
  if (!progress) return `Reading ${source.name}`;
  const loading = progress.kinds
    .filter(({ done }) => !done)
    .toSorted((a, b) => b.objects - a.objects)
    .map(({ kind, objects }) => `${KINDS[kind].plural} ${objects.toLocaleString("en")}`);
  return `Reading ${source.name}: ${count(progress.objects, "object")}${loading.length > 0 ? `; ${loading.join(", ")}` : ""}`;
}
