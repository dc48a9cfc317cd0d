import { parseDocument } from "yaml";
import { isRecord } from "@/lib/shared/collections";
import type { KubeObject, RawObject } from "@/lib/snapshot/objects";
import { valueAt } from "@/lib/snapshot/refs";
import { HIDDEN_VALUE, YUNIKORN_CONFIG_MAPS } from "@/lib/snapshot/trim";

/** The chart settings that findings are about. Any other value may be a credential. */
const SHOWN_VALUES = [
  "controller.service.enabled",
  "controller.service.type",
  "controller.publishService.enabled",
  "controller.hostPort.enabled",
  "controller.hostNetwork",
  "service.enabled",
  "service.type",
  "service.spec.type",
];

/** An object as a browser may see it: as trimmed, less our notes and anything that may be secret. */
export function shownObject(object: KubeObject): RawObject {
  const { notes: _notes, ...manifest } = object;
  if (object.kind === "ConfigMap" && YUNIKORN_CONFIG_MAPS.includes(object.metadata.name))
    return { ...manifest, data: hidden(object.data), binaryData: hidden(object.binaryData) };
  if (object.kind !== "HelmChart" && object.kind !== "HelmChartConfig") return manifest;

  const { valuesContent, values, set, ...rest }: RawObject = object.spec ?? {};
  const spec = {
    ...rest,
    valuesContent: typeof valuesContent === "string" ? shownValuesText(valuesContent) : undefined,
    values: isRecord(values) ? shownValues((path) => valueAt(values, path)).toJS() : undefined,
    set: isRecord(set)
      ? Object.fromEntries(Object.entries(set).filter(([key]) => SHOWN_VALUES.includes(key)))
      : undefined,
  };
  return { ...manifest, spec };
}

function hidden(data: Record<string, string> | undefined): RawObject | undefined {
  return data && Object.fromEntries(Object.keys(data).map((key) => [key, HIDDEN_VALUE]));
}

function shownValues(read: (path: string[]) => unknown): ReturnType<typeof parseDocument> {
  const shown = parseDocument("");
  for (const path of SHOWN_VALUES.map((key) => key.split("."))) {
    const value = read(path);
    if (typeof value === "boolean" || typeof value === "string") shown.setIn(path, value);
  }
  return shown;
}

function shownValuesText(text: string): string {
  const written = parseDocument(text);
  const shown = shownValues((path) => written.getIn(path));
  return `# Only the values that expose the controller are shown.\n${shown.contents ? shown.toString() : ""}`;
}
