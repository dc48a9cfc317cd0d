import { dequal } from "dequal";
import { isPair, parseDocument, visit } from "yaml";
import { isKeptValue, redactValuesText } from "@/lib/report/redact-values";
import { isRecord } from "@/lib/shared/collections";
import { fromPointer, type Change } from "@/lib/snapshot/changes";
import type { RawObject } from "@/lib/snapshot/objects";
import { HIDDEN_VALUE } from "@/lib/snapshot/trim";

/** A switch, or a small count or size, has no room for a credential. */
const TOO_PLAIN = /^(true|false|null|\d{1,3}([kmgs]|ms|[KMG]i)?)?$/;

const WITH_VALUES = ["HelmChart", "HelmChartConfig"];

function mayShow(path: readonly string[], value: unknown): boolean {
  return isKeptValue(path) || TOO_PLAIN.test(String(value));
}

/** Hides every value in a YAML text that could be a credential, keeping its comments and layout. */
export function maskCredentials(text: string): string {
  // At the level "silent", a second document would be passed over without an error.
  const document = parseDocument(text, { logLevel: "error" });
  if (document.errors.length > 0) return `${HIDDEN_VALUE}\n`;
  const ranges: [number, number][] = [];
  visit(document, {
    Scalar(role, { value, range }, ancestors) {
      const path = ancestors.filter(isPair).map(({ key }) => String(key));
      if (role !== "key" && range && !mayShow(path, value)) ranges.push([range[0], range[1]]);
    },
  });
  return ranges.reduceRight(
    (masked, [from, to]) =>
      `${masked.slice(0, from)}${HIDDEN_VALUE}${masked[to - 1] === "\n" ? "\n" : ""}${masked.slice(to)}`,
    text,
  );
}

/** A masked copy of what a chart or its config holds at `path`. */
function masked(value: unknown, path: readonly string[], maskText = maskCredentials): unknown {
  if (Array.isArray(value)) return value.map((item) => masked(item, path, maskText));
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, masked(inner, [...path, key], maskText)]),
    );
  const [section, field, ...inValues] = path;
  if (section !== "spec" || value === undefined) return value;
  if (field === "valuesContent" && typeof value === "string") return maskText(value);
  return (field === "values" || field === "set") && !mayShow(inValues, value)
    ? HIDDEN_VALUE
    : value;
}

export function maskedObject(object: RawObject): RawObject {
  return WITH_VALUES.includes(String(object.kind)) ? (masked(object, []) as RawObject) : object;
}

/** A patch of `valuesContent` restates the whole string, with whatever else the chart is given. */
export function maskedChange(change: Change, maskText = maskCredentials): Change {
  if (!WITH_VALUES.includes(change.object.kind) || "delete" in change) return change;
  if ("create" in change) return { ...change, create: maskedObject(change.create) };
  const patch = change.patch.map((operation) =>
    "value" in operation
      ? { ...operation, value: masked(operation.value, fromPointer(operation.path), maskText) }
      : operation,
  );
  return { ...change, patch };
}

export function mayHoldCredentials(change: Change): boolean {
  return !dequal(maskedChange(change), change);
}

/** For YAML that is copied elsewhere, where a mask would be pasted over the real value. */
export function withoutOtherValues(change: Change): Change {
  if (!("patch" in change) || !mayHoldCredentials(change)) return change;
  // A test of the shortened text would fail.
  const patch = change.patch.filter(({ op }) => op !== "test");
  return maskedChange({ ...change, patch }, (text) => redactValuesText(text, "excerpt"));
}
