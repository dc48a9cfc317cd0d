import * as z from "zod/mini";
import { isRecord } from "@/lib/shared/collections";
import { UserError } from "@/lib/shared/errors";
import { describeField, type FieldPath } from "@/lib/snapshot/refs";

export const REPORT_KIND = "IngressDoctorReport";
export const REPORT_VERSION = 1;

/** Of its JSON, also after decompression. */
export const MAX_REPORT_BYTES = 32 * 1024 * 1024;

const text = z.optional(z.string());
const texts = z.array(z.string());

/** `method`, `via` and `headers`, each as `Name: value`, go with `url`. */
export const scopeShape = {
  finding: text,
  namespace: text,
  url: text,
  method: text,
  via: text,
  headers: z.optional(texts),
};

const comparedRequest = z.object({
  url: z.string(),
  /** Missing for GET. */
  method: text,
  headers: z.optional(texts),
  /** Why the report would answer it wrongly. */
  unknown: text,
});

const valueMatch = z.object({
  type: z.enum(["header", "query"]),
  name: z.string(),
  value: z.string(),
  isRegex: z.boolean(),
});

export const notesSchema = z.optional(
  z.object({
    appliers: z.optional(texts),
    changedAt: z.optional(z.number()),
    oversized: text,
    prunedClasses: z.optional(z.record(z.string(), z.string())),
    placeholders: z.optional(
      z.array(
        z.object({ field: z.array(z.union([z.string(), z.number()])), variable: z.string() }),
      ),
    ),
    headers: z.optional(
      z.object({ names: z.optional(texts), fault: z.optional(z.enum(["name", "value"])) }),
    ),
    certificate: z.optional(
      z.union([
        z.object({
          state: z.literal("valid"),
          names: texts,
          notBefore: z.int().check(z.gte(-8e15), z.lte(8e15)),
          notAfter: z.int().check(z.gte(-8e15), z.lte(8e15)),
        }),
        z.object({ state: z.literal("invalid"), problem: z.string() }),
        z.object({ state: z.literal("unseen"), reason: z.string() }),
      ]),
    ),
    queueVerdict: z.optional(
      z.union([
        z.object({ state: z.literal("allowed") }),
        z.object({ state: z.enum(["refused", "unchecked"]), reason: z.string() }),
      ]),
    ),
  }),
);

const reportSchema = z.object({
  kind: z.literal(REPORT_KIND),
  version: z.literal(REPORT_VERSION),
  /** Which kinds and lookups its sender knew of. The first release wrote none, and means 1. */
  edition: z.optional(z.int().check(z.gte(1))),
  takenAt: z.iso.datetime(),
  cluster: z.string(),
  serverVersion: text,
  scope: z.object(scopeShape),
  anonymised: z.boolean(),
  /** The findings that it is about. Their text is derived again from the objects. */
  findings: texts,
  /** Checks whose findings rest on text that may not leave the cluster. */
  withheld: texts,
  /** The hosts whose URLs can be traced. */
  hosts: texts,
  /** On other hosts, the requests whose answers were compared with the cluster's. */
  requests: z.optional(z.array(comparedRequest)),
  /** Routes' tests of a header or a query whose real value is left out. */
  standIns: z.optional(z.array(valueMatch)),
  /** How many of the objects, from the first, are checked. The rest are their context. */
  subjects: z.int(),
  objects: z.array(z.record(z.string(), z.unknown())),
  /** Objects that were looked for and did not exist, as `Kind/namespace/name`. */
  absent: texts,
  /** By the name of a lookup, the keys whose objects are all here. Any other lookup may have more. */
  complete: z.record(z.string(), texts),
  /** By kind, what the sender could not see either. */
  gaps: z.record(z.string(), z.object({ reason: z.string(), except: z.optional(texts) })),
});

export type Report = z.infer<typeof reportSchema>;
export type ComparedRequest = z.infer<typeof comparedRequest>;
export type ValueMatch = z.infer<typeof valueMatch>;
export type Scope = Report["scope"];

export function damagedReport(problem: string): UserError {
  return new UserError(
    "bad-report",
    `This report is damaged: ${problem}. Ask its sender for a new one.`,
  );
}

export function newerReport(): UserError {
  return new UserError(
    "bad-report",
    "This report is in a newer format. Update ingress-doctor to open it.",
  );
}

export function parseReport(json: string): Report {
  if (json.length > MAX_REPORT_BYTES) throw reportTooLarge();
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw damagedReport("it is not JSON");
  }
  if (isRecord(value) && typeof value.version === "number" && value.version > REPORT_VERSION)
    throw newerReport();
  const parsed = reportSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw damagedReport(
    `${describeField((parsed.error.issues[0]?.path ?? []) as FieldPath) || "it"} is not valid`,
  );
}

export function reportTooLarge(): UserError {
  return new UserError(
    "too-large",
    `This report holds more than ${MAX_REPORT_BYTES >> 20} MB, which is the limit.`,
  );
}
