import { compareText } from "@/lib/shared/text";
import type { KubeObject, ObjectOf } from "./objects";
import { keyOf, qualifiedName } from "./refs";
import { defineIndex, type Snapshot } from "./snapshot";

type Event = ObjectOf<"Event">;

/** The API server mends these itself, and can raise one for any Service that is being created. */
const SELF_REPAIRS = ["ClusterIPNotAllocated", "PortNotAllocated"];

const warningsByObject = defineIndex({
  id: "event-object",
  kind: "Event",
  keys: ({ type, reason = "", involvedObject: about, metadata }) =>
    type === "Warning" && !SELF_REPAIRS.includes(reason) && about?.name
      ? [
          `${about.kind}/${qualifiedName({ namespace: about.namespace ?? metadata.namespace, name: about.name })}`,
        ]
      : [],
});

/** Warning events about an object, newest first. They expire, so having none proves nothing. */
export function warningsAbout(snapshot: Snapshot, object: KubeObject): Event[] {
  const time = (event: Event): string =>
    event.lastTimestamp ?? event.metadata.creationTimestamp ?? "";
  return snapshot
    .find(warningsByObject, keyOf(object))
    .items.filter(
      ({ involvedObject }) =>
        !involvedObject?.uid || !object.metadata.uid || involvedObject.uid === object.metadata.uid,
    )
    .sort((a, b) => compareText(time(b), time(a)));
}
