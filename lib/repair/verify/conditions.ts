import { holdsStatus, trafficConditionsOf } from "@/lib/checks/gateway-api/status-reports";
import { describeRef, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { waitFor, type Holdup } from "./holdup";
import { faultsOn } from "./recurrence";

/** If a controller writes conditions on the repaired object, verification waits for them too. */
export function waitForController(snapshot: Snapshot, ref: ObjectRef): Holdup | undefined {
  const object = objectAt(snapshot, ref);
  if (!holdsStatus(object)) return undefined;
  const { generation = 0 } = object.metadata;
  const conditions = trafficConditionsOf(snapshot, object);
  if (conditions.some(({ observedGeneration = generation }) => observedGeneration < generation))
    return waitFor(`its controller to report on ${describeRef(ref)}`);

  const failed = conditions.find(({ status }) => status === "False");
  // A fault that the repair never set out to mend may be why.
  const hasOtherCause = (): boolean =>
    faultsOn(snapshot, [ref]).some(
      ({ check, severity }) => severity === "error" && check !== "gateway-status-failed",
    );
  return failed && !hasOtherCause()
    ? waitFor(
        `the controller of ${describeRef(ref)}, which still reports ${failed.type}=False (${failed.reason ?? "no reason"})`,
      )
    : undefined;
}
