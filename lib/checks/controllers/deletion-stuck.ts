import { listOf } from "@/lib/shared/text";
import { describe } from "@/lib/snapshot/refs";
import { defineCheck, fault } from "../define";

/** A cloud can take minutes to tear a load balancer down. */
const GRACE_MS = 15 * 60_000;

export const deletionStuck = defineCheck({
  id: "deletion-stuck",
  family: "Controllers",
  severity: "warning",
  title: "Deletion is stuck on a finalizer",
  description:
    "An Ingress or a Service was deleted more than 15 minutes ago and a finalizer still holds it. No other check looks at an object that is being deleted.",
  remedy:
    "Get the finalizer's controller working. Removing the finalizer by hand can leave a cloud load balancer behind.",
  subjects: ["Ingress", "Service"],
  reads: [],
  checksDeleted: true,
  *run({ snapshot, object }) {
    const { deletionTimestamp = "", finalizers = [] } = object.metadata;
    const deleted = Date.parse(deletionTimestamp);
    if (finalizers.length === 0 || Number.isNaN(deleted) || !snapshot.hasPassed(deleted + GRACE_MS))
      return;
    yield fault({
      at: ["metadata", "finalizers"],
      summary: `${describe(object)} has been terminating since ${deletionTimestamp}.`,
      detail: `The controller behind ${listOf(finalizers)} has not finished its clean-up. Until it does, no new ${object.kind} of this name can be created.`,
    });
  },
});
