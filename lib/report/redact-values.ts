import yaml from "js-yaml";
import { isRecord } from "@/lib/shared/collections";
import { readEmbedded } from "@/lib/shared/yaml/embedded";
import type { RawObject } from "@/lib/snapshot/objects";

/**
 * The Helm values that decide how a controller is exposed, and which class it serves. Any other may
 * be a credential, so pages, previews and reports all go by this one list.
 */
const KEPT_PATH =
  /^(controller\.)?(kind|hostNetwork|reportNodeInternalIp|watchIngressWithoutClass|ingressClass|(service|publishService|hostPort)\.(enabled|type|spec\.type|external\.enabled|pathOverride)|ingressClassResource\.(name|default|enabled))$/;

const LONGEST_PATH = 4;

/** What the comment on the missing values calls their place. */
type Place = "report" | "excerpt";

export function isKeptValue(path: readonly string[]): boolean {
  return KEPT_PATH.test(path.join("."));
}

/** The spec of a HelmChart or HelmChartConfig, with only the kept values. */
export function redactHelmSpec(spec: RawObject, place: Place): RawObject {
  const redacted = { ...spec };
  if (typeof spec.valuesContent === "string")
    redacted.valuesContent = redactValuesText(spec.valuesContent, place);
  for (const key of ["values", "set"])
    if (isRecord(spec[key])) redacted[key] = redactValues(spec[key]);
  return redacted;
}

function redactValues(values: RawObject, prefix = "", depth = 1): RawObject {
  const kept = Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
    if (typeof value !== "object") return KEPT_PATH.test(prefix + key) ? [[key, value]] : [];
    const inner =
      isRecord(value) && depth < LONGEST_PATH
        ? redactValues(value, `${prefix}${key}.`, depth + 1)
        : {};
    return Object.keys(inner).length > 0 ? [[key, inner]] : [];
  });
  return Object.fromEntries(kept);
}

export function redactValuesText(text: string, place: Place): string {
  const values = readEmbedded(text);
  // Unreadable values must stay unreadable, or the report would offer a fix that the cluster does not.
  if (!values) return `[ # These values cannot be read, and are left out of this ${place}.\n`;
  const kept = redactValues(values);
  return `# Other values are left out of this ${place}.\n${Object.keys(kept).length > 0 ? yaml.dump(kept) : ""}`;
}
