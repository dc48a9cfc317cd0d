import * as z from "zod/mini";
import { CHECKS } from "@/lib/checks";
import { isHarmful, type Difference } from "@/lib/diagnosis/diff";
import { isRoute, ROUTE_KINDS, rulesOf } from "@/lib/route-kinds";
import { whyOversized } from "@/lib/route-kinds/oversized";
import { isUserError, messageOf } from "@/lib/shared/errors";
import { printable } from "@/lib/shared/text";
import { isQuotable, redactUrlsIn, wordsOf } from "@/lib/shared/urls";
import { ingest } from "@/lib/snapshot/ingest";
import type { Kind } from "@/lib/snapshot/kinds";
import type { KubeObject, RawObject } from "@/lib/snapshot/objects";
import { describeRef, refOf, sameRef, valueAt } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Source } from "@/lib/sources/types";
import { isQueueConfigMap } from "@/lib/sources/yunikorn";
import { isWrittenIn, review, type ReviewOptions } from "./review";
import type { ReviewedFinding } from "./types";

const rawObject = z.nullish(z.record(z.string(), z.unknown()));

/** Only the uid is needed to answer. Whatever else is wrong ends in admitting with a warning. */
export const admissionReview = z.object({ request: z.looseObject({ uid: z.string() }) });

const admissionRequest = z.object({
  operation: z.string(),
  namespace: z.nullish(z.string()),
  subResource: z.nullish(z.string()),
  object: rawObject,
  oldObject: rawObject,
});

export interface AdmissionVerdict {
  allowed: boolean;
  status?: { code: number; message: string };
  warnings?: string[];
  auditAnnotations?: Record<string, string>;
}

export interface AdmitOptions extends Pick<ReviewOptions, "yunikornUrl" | "ignore"> {
  enforce?: boolean;
  onError?(error: unknown): void;
  /** Runs `verdictOn`, for a server that must keep answering meanwhile. */
  review?(change: ChangeToReview): Promise<AdmissionVerdict>;
}

export interface ChangeToReview extends Pick<AdmitOptions, "yunikornUrl" | "ignore" | "enforce"> {
  object: KubeObject;
  old?: KubeObject;
}

const REVIEWED_KINDS: readonly Kind[] = [
  ...ROUTE_KINDS,
  "IngressClass",
  "Gateway",
  "ListenerSet",
  "ReferenceGrant",
  "Service",
  "RayCluster",
  "ArgoCD",
];

/** A snippet, a Traefik rule, and the value that a header or a query is compared with. */
const MAY_HOLD_CREDENTIAL = /snippet|^(match|headers|queryParams)$/;

/** The API server cuts warnings short once they come to 4,096 characters. */
const MAX_WARNINGS = 7;
const MAX_WARNING_LENGTH = 500;

/** Never throws: the webhook fails open. */
export async function admit(
  source: Source,
  request: unknown,
  options: AdmitOptions = {},
): Promise<AdmissionVerdict> {
  try {
    const parsed = admissionRequest.safeParse(request);
    return parsed.success
      ? await reviewRequest(source, parsed.data, options)
      : unchecked("the request is malformed");
  } catch (error) {
    options.onError?.(error);
    return unchecked(
      isUserError(error)
        ? `its review did not finish (${error.message})`
        : `of an internal error (${messageOf(error)})`,
    );
  }
}

function unchecked(cause: string): AdmissionVerdict {
  return {
    allowed: true,
    warnings: [
      asWarning(
        `ingress-doctor admitted this without checking it, because ${redactUrlsIn(cause)}.`,
      ),
    ],
  };
}

async function reviewRequest(
  source: Source,
  request: z.infer<typeof admissionRequest>,
  options: AdmitOptions,
): Promise<AdmissionVerdict> {
  if (!["CREATE", "UPDATE"].includes(request.operation) || request.subResource)
    return { allowed: true };
  if (!request.object) return unchecked("the request holds no object");
  const read = (raw: RawObject): ReturnType<typeof ingest> =>
    ingest(raw, request.namespace || undefined);
  const proposed = read(request.object);
  if (proposed.state === "invalid") return unchecked(proposed.problem);
  if (proposed.state === "unrelated" || !isReviewed(proposed.object)) return { allowed: true };
  const oversized = whyOversized(proposed.object);
  if (oversized) return unchecked(oversized.replace(/\.$/, ""));

  const { connection } = source.status();
  if (connection !== "live")
    return unchecked(
      `its cache of the cluster is ${connection === "stale" ? "out of date" : "not ready"}`,
    );
  const old = request.oldObject ? read(request.oldObject) : undefined;
  if (request.operation === "UPDATE" && old?.state !== "read")
    return unchecked("the stored object could not be read");

  const { yunikornUrl, ignore, enforce } = options;
  const change = {
    object: proposed.object,
    old: old?.state === "read" ? old.object : undefined,
    yunikornUrl,
    ignore,
    enforce,
  };
  return options.review?.(change) ?? verdictOn(source.snapshot, change);
}

export async function verdictOn(
  snapshot: Snapshot,
  { object, old, ...options }: ChangeToReview,
): Promise<AdmissionVerdict> {
  const ref = refOf(object);
  const { after, findings, differences } = await review(
    snapshot,
    { objects: [object], stored: { ref, object: old } },
    { ...options, quick: true },
  );

  const faults = findings.filter(({ severity }) => severity !== "info");
  // A fault that this change merely brings to light in another object is that object's old fault.
  const denied = faults.filter(
    (finding) =>
      options.enforce &&
      finding.introduced &&
      finding.severity === "error" &&
      finding.incurable &&
      isWrittenIn(finding, (other) => sameRef(other, ref)),
  );
  const rest = faults.filter((finding) => !denied.includes(finding));
  const warnings = rest.slice(0, MAX_WARNINGS).map((finding) => explain(after, finding));
  if (rest.length > MAX_WARNINGS)
    warnings.push(`${rest.length - MAX_WARNINGS} more: run ingress-doctor check.`);
  // An error that the change introduces says more than its effect would.
  const isExplained = faults.some(({ introduced, severity }) => introduced && severity === "error");
  const harmful = isExplained ? [] : differences.filter(isHarmful);
  if (harmful[0] && rest.length < MAX_WARNINGS)
    warnings.push(harmWarning(harmful[0], harmful.length - 1));
  const queues = objectAt(after, ref)?.notes?.queueVerdict;
  if (queues?.state === "unchecked") warnings.push(redactUrlsIn(queues.reason));

  const message = printable(denied.map((finding) => explain(after, finding)).join(" "));
  return {
    allowed: denied.length === 0,
    ...(denied.length > 0 && { status: { code: 400, message } }),
    ...(warnings.length > 0 && { warnings: warnings.map(asWarning) }),
    ...(faults.length > 0 && {
      auditAnnotations: { findings: faults.map(({ id }) => id).join(",") },
    }),
  };
}

/** An object that is being deleted is edited only to take its finalizers off. */
function isReviewed(object: KubeObject): boolean {
  return (
    (REVIEWED_KINDS.includes(object.kind) || isQueueConfigMap(object)) &&
    !object.metadata.deletionTimestamp
  );
}

/** What is wrong, the value at fault, and what to change. It ends up in logs, so URLs are redacted. */
function explain(snapshot: Snapshot, finding: ReviewedFinding): string {
  const [at] = finding.evidence;
  const value = at?.field && valueAt(objectAt(snapshot, at.object), at.field);
  const subject = objectAt(snapshot, finding.object);
  const routed = wordsOf(isRoute(subject) ? rulesOf(subject).map(({ path }) => path) : []);
  const showsValue =
    typeof value === "string" &&
    /^.{1,200}$/.test(value) &&
    isQuotable(value, routed) &&
    !at?.field?.some((part) => MAY_HOLD_CREDENTIAL.test(String(part))) &&
    !finding.summary.includes(value);
  const fix = finding.fixes[0]?.title;
  return [
    `${describeRef(finding.object)}${finding.introduced ? "" : " (already so)"}:`,
    redactUrlsIn(finding.summary, routed),
    showsValue ? `Found: "${value}".` : "",
    fix
      ? `Fix: ${redactUrlsIn(fix, routed)}.`
      : `${CHECKS.find(({ id }) => id === finding.check)?.remedy} ${redactUrlsIn(finding.detail, routed)}`,
    `[${finding.check}]`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** It ends up in logs, so it leaves out the witness's headers. */
function harmWarning(
  { url, losesAccess, cause, before, after }: Difference,
  others: number,
): string {
  const routed = wordsOf([before, after].flatMap(({ rule }) => rule?.path ?? []));
  const harm = losesAccess ? "is open to more callers" : "stops working";
  const more = others > 0 ? ` ${others} more: run ingress-doctor diff.` : "";
  return redactUrlsIn(`With this change ${url} ${harm}. ${cause}`, routed) + more;
}

/** The API server drops a warning that holds a control character. */
function asWarning(text: string): string {
  const line = printable(text);
  return line.length > MAX_WARNING_LENGTH
    ? `${line.slice(0, MAX_WARNING_LENGTH - 3).toWellFormed()}...`
    : line;
}
