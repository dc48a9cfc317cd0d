import {
  holdsStatus,
  trafficConditionsOf,
  type StatusHolder,
} from "@/lib/checks/gateway-api/status-reports";
import { findingsAbout } from "@/lib/diagnosis/select";
import { isRouteKind } from "@/lib/route-kinds";
import { listOf } from "@/lib/shared/text";
import { describe, describeRef, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";

export interface Stage {
  /** `unknown`: nothing in sight can tell. */
  state: "done" | "waiting" | "failed" | "unknown";
  detail: string;
}

function objectionTo(snapshot: Snapshot, object: StatusHolder): Stage | undefined {
  const { generation = 0 } = object.metadata;
  const conditions = trafficConditionsOf(snapshot, object).filter(
    ({ observedGeneration = generation }) => observedGeneration >= generation,
  );
  const failed = conditions.find(({ status }) => status === "False");
  if (failed)
    return {
      state: "failed",
      detail: `${describe(object)} reports ${failed.type}=False (${failed.reason ?? "no reason"}).`,
    };
  return conditions.length > 0 && conditions.every(({ status }) => status === "True")
    ? undefined
    : { state: "waiting", detail: `Its controller has yet to accept ${describe(object)}.` };
}

/** Whether these objects are stored, and their controller has taken them. Silence is not consent. */
export function acceptanceOf(snapshot: Snapshot, refs: readonly ObjectRef[]): Stage {
  const stateOf = ({ kind, namespace, name }: ObjectRef): string =>
    snapshot.get(kind, namespace, name).state;
  const names = (state: string): string =>
    listOf(refs.filter((ref) => stateOf(ref) === state).map(describeRef));
  if (names("absent"))
    return { state: "waiting", detail: `Not in the cluster yet: ${names("absent")}.` };
  if (names("unseen")) return { state: "unknown", detail: `Not in sight: ${names("unseen")}.` };

  const objects = refs.flatMap((ref) => objectAt(snapshot, ref) ?? []);
  const reported = objects.filter(holdsStatus);
  const objections = reported.flatMap((object) => objectionTo(snapshot, object) ?? []);
  const objection = objections.find(({ state }) => state === "failed") ?? objections[0];
  if (objection) return objection;
  if (reported.length > 0) return { state: "done", detail: "The controller reports it accepted." };

  const [fault] = objects
    .filter(({ kind }) => isRouteKind(kind))
    .flatMap((route) => findingsAbout(snapshot, refOf(route)))
    .filter(({ severity, check }) => severity === "error" && check.startsWith("traefik-"));
  return fault
    ? { state: "failed", detail: fault.summary }
    : {
        state: "done",
        detail: "It is stored. Traefik writes no status, so only a probe confirms it.",
      };
}
