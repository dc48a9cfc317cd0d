/** Thousands of objects pass through the API server, so these make far fewer round trips than `loadManifests`. */
import pLimit from "p-limit";
import { compareText } from "@/lib/shared/text";
import { nameOf } from "@/lib/snapshot/refs";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import type { Cluster, Json } from "@/tests/support/cluster";
import { eventually } from "@/tests/support/process";

/** The API server dates objects in whole seconds, and so does the controller's Lua its backends. */
export async function nextSecond(): Promise<void> {
  const second = () => Math.floor(Date.now() / 1000);
  const now = second();
  await eventually(() => second() > now);
}

async function create(cluster: Cluster, object: Json): Promise<void> {
  const { kind, apiVersion, metadata, spec } = object;
  // Only a create is checked for a class annotation that contradicts the field.
  const isLate = spec?.ingressClassName && metadata.annotations?.[CLASS_ANNOTATION];
  const first = isLate ? { ...object, metadata: { ...metadata, annotations: {} } } : object;
  await cluster.must(
    "POST",
    cluster.pathOf(kind, metadata.namespace, undefined, apiVersion),
    first,
  );
  if (isLate)
    await cluster.patch(kind, metadata.namespace, metadata.name, {
      metadata: { annotations: metadata.annotations },
    });
}

export async function createAll(cluster: Cluster, objects: Json[]): Promise<void> {
  const isNamespace = ({ kind }: Json) => kind === "Namespace";
  for (const stage of [objects.filter(isNamespace), objects.filter((each) => !isNamespace(each))])
    await pLimit(24).map(stage, (object) => create(cluster, object));
}

/** Keeps their order of age. Within one second the controller takes names in descending order. */
export async function createInOrder(cluster: Cluster, ingresses: Json[]): Promise<void> {
  const born = ({ metadata }: Json): string => metadata.creationTimestamp;
  const sorted = ingresses.toSorted(
    (a, b) => compareText(born(a), born(b)) || compareText(nameOf(b), nameOf(a)),
  );
  for (const [index, ingress] of sorted.entries()) {
    if (index > 0 && born(ingress) !== born(sorted[index - 1])) await nextSecond();
    await create(cluster, ingress);
  }
}

export async function removeAll(cluster: Cluster, objects: Json[]): Promise<void> {
  await pLimit(24).map(objects, ({ kind, metadata }) =>
    cluster.remove(kind, metadata.namespace, metadata.name),
  );
}
