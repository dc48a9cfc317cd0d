import { isPair, isScalar, parseDocument, visit } from "yaml";
import { isRecord } from "@/lib/shared/collections";
import type { Change } from "@/lib/snapshot/changes";
import { HIDDEN_VALUE } from "@/lib/snapshot/trim";

const CREDENTIAL_KEY =
  /passw|secret(?!name)|token|credential|key$|licen[sc]e|private|authorization|^(extra)?envs?$|snippet/i;

/** Hides the values in a YAML text that look like credentials, keeping its comments and layout. */
export function maskCredentials(text: string): string {
  const ranges: [number, number][] = [];
  visit(parseDocument(text, { logLevel: "silent" }), {
    Scalar(role, { value, range }, ancestors) {
      if (role === "key" || !range || typeof value === "boolean" || value === null || value === "")
        return;
      const underCredential = ancestors.some(
        (node) => isPair(node) && isScalar(node.key) && CREDENTIAL_KEY.test(String(node.key.value)),
      );
      if (underCredential || /^\S+:\/\/[^/\s]+@/.test(String(value)))
        ranges.push([range[0], range[1]]);
    },
  });
  return ranges.reduceRight(
    (masked, [from, to]) =>
      `${masked.slice(0, from)}${HIDDEN_VALUE}${masked[to - 1] === "\n" ? "\n" : ""}${masked.slice(to)}`,
    text,
  );
}

/** A copy in which each `valuesContent` is masked. */
export function withMaskedValues<T>(value: T): T {
  if (Array.isArray(value)) return value.map(withMaskedValues) as T;
  if (!isRecord(value)) return value;
  const isPatchOfValues = typeof value.path === "string" && value.path.endsWith("/valuesContent");
  const entries = Object.entries(value).map(([key, inner]) => {
    const isValuesText =
      typeof inner === "string" &&
      (key === "valuesContent" || (isPatchOfValues && key === "value"));
    return [key, isValuesText ? maskCredentials(inner) : withMaskedValues(inner)];
  });
  return Object.fromEntries(entries) as T;
}

/** A patch of `valuesContent` restates the whole string, with whatever else the chart is given. */
export function holdsCredentials(change: Change): boolean {
  return (
    change.object.kind === "HelmChartConfig" &&
    JSON.stringify(withMaskedValues(change)) !== JSON.stringify(change)
  );
}
