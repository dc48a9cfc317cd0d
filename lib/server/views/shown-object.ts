import { redactHelmSpec } from "@/lib/report/redact-values";
import type { KubeObject, RawObject } from "@/lib/snapshot/objects";
import { HIDDEN_VALUE, YUNIKORN_CONFIG_MAPS } from "@/lib/snapshot/trim";

/** An object as a browser may see it: as trimmed, less our notes and anything that may be secret. */
export function shownObject(object: KubeObject): RawObject {
  const { notes: _notes, ...manifest } = object;
  if (object.kind === "ConfigMap" && YUNIKORN_CONFIG_MAPS.includes(object.metadata.name))
    return { ...manifest, data: hidden(object.data), binaryData: hidden(object.binaryData) };
  if (object.kind !== "HelmChart" && object.kind !== "HelmChartConfig") return manifest;
  return { ...manifest, spec: redactHelmSpec(object.spec ?? {}, "excerpt") };
}

function hidden(data: Record<string, string> | undefined): RawObject | undefined {
  return data && Object.fromEntries(Object.keys(data).map((key) => [key, HIDDEN_VALUE]));
}
