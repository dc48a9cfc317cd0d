import * as z from "zod/mini";
import { isRecord } from "@/lib/shared/collections";
import { MAX_DEPTH } from "@/lib/shared/yaml/aliases";
import { KINDS, recogniseKind, type Kind } from "./kinds";
import { convertLegacyIngress, isLegacyIngress } from "./legacy-ingress";
import { SHAPES, type KubeObject, type RawObject } from "./objects";
import { describeField, valueAt, type FieldPath } from "./refs";
import { metadata } from "./shapes/common";
import { trim } from "./trim";

export type Ingested =
  | { state: "read"; object: KubeObject }
  | { state: "unrelated" }
  | { state: "invalid"; field: FieldPath; problem: string };

/** Compiling a schema pays for itself after about this many objects. */
const COMPILE_AFTER = 300;

/** Twice what the API server takes, so that a route just past its limits is still checked. */
const MOST_HOST_MATCHES = 4_096;
const TOO_MANY_MATCHES = `its hostnames times its matches come to more than ${MOST_HOST_MATCHES.toLocaleString("en-US")}, which is the limit; the API server takes 16 hostnames and 128 matches`;

const TOO_DEEP = `it is nested too deeply: the limit is ${MAX_DEPTH} levels`;

function multipliesTooFar(object: KubeObject): boolean {
  if (object.kind !== "HTTPRoute" && object.kind !== "GRPCRoute") return false;
  const { hostnames, rules = [] } = object.spec ?? {};
  const matches = rules.reduce((sum, rule) => sum + (rule.matches?.length || 1), 0);
  return (hostnames?.length || 1) * matches > MOST_HOST_MATCHES;
}

const schemas = new Map<Kind, { schema: z.ZodMiniType; uses: number }>();

function schemaOf(kind: Kind): z.ZodMiniType {
  const entry = schemas.get(kind) ?? {
    schema: z.object({ apiVersion: z.string(), kind: z.string(), metadata, ...SHAPES[kind] }),
    uses: 0,
  };
  schemas.set(kind, entry);
  if (++entry.uses === COMPILE_AFTER) entry.schema = z.compile(entry.schema);
  return entry.schema;
}

/** Validates and trims an object from a cluster or a file. The input is left unchanged. */
export function ingest(raw: RawObject, defaultNamespace = "default"): Ingested {
  const kind = recogniseKind(String(raw.apiVersion), String(raw.kind));
  if (!kind) return { state: "unrelated" };

  const legacy = isLegacyIngress(raw);
  const written = legacy ? convertLegacyIngress(raw) : raw;
  const schema = schemaOf(kind);
  // A built-in kind's shape refuses null, which is rare. A custom one has free-form parts that would keep it.
  let parsed = KINDS[kind].custom ? undefined : schema.safeParse(written);
  if (!parsed?.success) {
    if (isTooDeep(written)) return { state: "invalid", field: [], problem: TOO_DEEP };
    const candidate = withoutNulls(written);
    parsed = schema.safeParse(candidate);
    if (!parsed.success) return explain(parsed.error.issues, candidate);
  }

  const object = parsed.data as KubeObject;
  if (multipliesTooFar(object))
    return { state: "invalid", field: ["spec"], problem: TOO_MANY_MATCHES };
  if (KINDS[kind].clusterScoped) delete object.metadata.namespace;
  else object.metadata.namespace ||= defaultNamespace;
  trim(object, raw);
  if (legacy) {
    const original = {
      apiVersion: raw.apiVersion,
      kind,
      metadata: object.metadata,
      spec: raw.spec,
    };
    object.notes = { ...object.notes, original };
  }
  return { state: "read", object };
}

/** For objects that this program built, where a bad shape is a bug. */
export function ingestTrusted(raw: RawObject): KubeObject {
  const result = ingest(raw);
  if (result.state === "read") return result.object;
  throw new Error(
    `Cannot read a ${String(raw.kind)}: ${result.state === "invalid" ? result.problem : "unknown kind"}`,
  );
}

/** A free-form field may nest 10,000 deep in a cluster, which would overflow the stack. */
function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (depth >= MAX_DEPTH) return true;
  for (const key in value)
    if (key !== "managedFields" && isTooDeep((value as RawObject)[key], depth + 1)) return true;
  return false;
}

/** Kubernetes reads null as "not set". Copies only the branches that hold one. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const source = value as Record<string, unknown>;
  let copy: Record<string, unknown> | undefined;
  for (const key in source) {
    if (key === "managedFields") continue;
    const cleaned = withoutNulls(source[key]);
    const dropped = cleaned === null && !Array.isArray(value);
    if (cleaned === source[key] && !dropped) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...source }) as Record<string, unknown>;
    if (dropped) delete copy[key];
    else copy[key] = cleaned;
  }
  return copy ?? value;
}

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  boolean: "a boolean",
  array: "a list",
  object: "a map",
  record: "a map",
};

function typeOf(value: unknown): string {
  if (value === null) return "empty";
  return TYPE_NAMES[Array.isArray(value) ? "array" : typeof value] ?? typeof value;
}

function explain([issue]: z.core.$ZodIssue[], candidate: unknown): Ingested {
  const field = (issue?.path ?? []) as FieldPath;
  const found = valueAt(candidate, field);
  const invalid = (problem: string): Ingested => ({
    state: "invalid",
    field,
    problem: `${describeField(field)} ${problem}`,
  });

  if (found === undefined) return invalid("is required");
  if (issue?.code === "invalid_value") return invalid(`must be one of ${issue.values.join(", ")}`);
  const expected =
    issue?.code === "invalid_type"
      ? (TYPE_NAMES[issue.expected] ?? issue.expected)
      : "a number or a string";
  const needsQuotes =
    expected === "a string" && !isRecord(found) && !Array.isArray(found) && found !== null;
  return invalid(
    `must be ${expected}, but is ${typeOf(found)}${needsQuotes ? "; put the value in quotes" : ""}`,
  );
}
