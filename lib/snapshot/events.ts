import { compareText } from "@/lib/shared/text";
import type { KubeObject, ObjectOf } from "./objects";
import { keyOf, qualifiedName } from "./refs";
import { defineIndex, type Snapshot } from "./snapshot";

type Event = ObjectOf<"Event">;

const warningsByObject = defineIndex({
  id: "event-object",
  kind: "Event",
  keys: ({ type, involvedObject: about, metadata }) =>
    type === "Warning" && about?.name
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
