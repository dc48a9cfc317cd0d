/** What is recorded of an annotation case, and where our prediction differs from it. */
import { diagnose } from "@/lib/diagnosis/diagnose";
import type { LimitKind } from "@/lib/routing/limits";
import { isNginx } from "@/lib/routing/models/nginx/settings";
import { loadIngress } from "@/lib/routing/models/nginx/load";
import { runningControllers } from "@/lib/routing/controllers";
import { present } from "@/lib/snapshot/snapshot";
import { snapshotFrom, type Observed } from "@/tests/differential/compare";
import type { Json } from "@/tests/support/cluster";
import type { AnnotationCase } from "./annotation-cases";
import { controllerObjects, type Setup } from "./backdrop";
import { MALFORMED } from "./callers";
import { comparableWithGuards, traceProbe } from "./prediction";

export interface Facts {
  /** "unloadable" when nginx refuses the configuration. */
  answer: string;
  /** Those that differ from the defaults. */
  limits?: string;
  /** The controller's log says so. */
  failsValidation?: true;
  /** Its server block differs from that of an Ingress without the annotation. */
  changesConfiguration?: true;
}

export function describeAnswer({ outcome, status, location, upstream, needs }: Observed): string {
  if (status === MALFORMED.status) return "malformed";
  const guards = needs && `needs ${needs.join(" and ") || "any one"}`;
  return [outcome, status, location, upstream, guards]
    .filter(Boolean)
    .join(" ")
    .replace(/case-\d+/g, "case");
}

const DEFAULT_LIMITS: Partial<Record<LimitKind, number>> = {
  "body-size": 1024 ** 2,
  "connect-timeout": 5,
  "read-timeout": 60,
  "send-timeout": 60,
  "response-header-size": 4096,
  rate: 0,
  connections: 0,
};

export function describeLimits(amounts: Partial<Record<LimitKind, number>>): string {
  return (Object.keys(DEFAULT_LIMITS) as LimitKind[])
    .filter((kind) => (amounts[kind] ?? 0) !== DEFAULT_LIMITS[kind])
    .map((kind) => `${kind} ${amounts[kind]}`)
    .join(", ");
}

export function modelOfCases(backdrop: Json[], setup: Setup, cases: AnnotationCase[]) {
  const snapshot = snapshotFrom([
    ...backdrop,
    ...controllerObjects(setup),
    ...cases.flatMap(({ ingress, backend }) => [ingress, ...backend]),
  ]);
  const controller = runningControllers(snapshot).items.find(isNginx)!;
  const load = ({ metadata }: Json) =>
    loadIngress(snapshot, controller, present(snapshot.get("Ingress", "one0", metadata.name))!);
  return { snapshot, load };
}

/** Sentences, one for each way in which we are wrong about a case. */
export function disagreementsOver(
  backdrop: Json[],
  setup: Setup,
  results: Map<AnnotationCase, Facts>,
): string[] {
  const { snapshot, load } = modelOfCases(backdrop, setup, [...results.keys()]);
  const { findings } = diagnose(snapshot);

  return [...results].flatMap(([{ name, value, ingress: written, probe }, real]) => {
    const own = written.metadata.name;
    const { problems, dropped } = load(written);
    const problem = problems.find((each) => each.name === name);
    const reported = findings.filter(
      ({ object, severity }) => object.name === own && severity !== "info",
    );
    const answer = traceProbe(snapshot, probe);
    const says = (text: string) => reported.some(({ detail }) => detail.includes(text));
    const predicted =
      (says("refuses the whole configuration") && "unloadable") ||
      (says("a broken header") && "malformed") ||
      describeAnswer(comparableWithGuards(answer));
    const limits = describeLimits(
      Object.fromEntries(answer.limits.map(({ kind, amount }) => [kind, amount])),
    );
    return [
      predicted !== "unknown" &&
        predicted !== real.answer &&
        `${real.answer}, and we say ${predicted}`,
      real.answer.startsWith("proxy") &&
        answer.outcome === "proxy" &&
        limits !== (real.limits ?? "") &&
        `limits "${real.limits ?? ""}", and we say "${limits}"`,
      real.failsValidation && !dropped && !problem && "it fails validation, and we accept it",
      (real.failsValidation || problem) && reported.length === 0 && "we report nothing",
      real.changesConfiguration &&
        says("ignores it") &&
        "it has an effect, and we say that it is ignored",
    ].flatMap((text) => (text ? `${name}: ${JSON.stringify(value)}: ${text}` : []));
  });
}
