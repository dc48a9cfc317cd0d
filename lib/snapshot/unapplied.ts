import { entryOf } from "@/lib/shared/collections";
import { WORKLOAD_KINDS, type Kind } from "./kinds";
import type { ObjectOf, Service, Workload } from "./objects";
import {
  describePlaceholder,
  hasPlaceholder,
  mayBecome,
  placeholdersOf,
  placeholdersUnder,
} from "./placeholders";
import { whyObjectMayCome, whyPodsMayCome } from "./producers";
import { describe, isStored, namespaceOf, type ObjectRef } from "./refs";
import type { Index, Lookup, Snapshot } from "./snapshot";
import { readinessOf, selectPods, selectWorkloads, templateLabels } from "./workloads";

// Manifests that were never applied lack what applying them brings. That is unseen, not absent.

const vagueIndexes = new Map<Kind, Index>();

/** The objects of a kind with a placeholder in what they are looked up by. */
export function vagueObjects<K extends Kind>(snapshot: Snapshot, kind: K): readonly ObjectOf<K>[] {
  const index: Index = vagueIndexes.get(kind) ?? {
    id: `${kind}-placeholders`,
    kind,
    ignoresStatus: true,
    keys: (object) =>
      placeholdersOf(object).some(
        ({ field }) =>
          (field.length === 2 && field[0] === "metadata") ||
          (field[1] === "template" && field[3] === "labels") ||
          (kind === "EndpointSlice" && field[1] === "labels") ||
          kind === "ReferenceGrant",
      )
        ? [""]
        : [],
    // Only files hold placeholders.
    selections: () => [],
  };
  vagueIndexes.set(kind, index);
  return snapshot.find(index, "").items as readonly ObjectOf<K>[];
}

/** The answer to a lookup that found nothing, in a kind that was read in full. */
export function notFound(snapshot: Snapshot, ref: ObjectRef): Lookup<never> {
  const { kind, namespace = "", name } = ref;
  if (hasPlaceholder(name) || hasPlaceholder(namespace))
    return { state: "unseen", reason: "its name holds a placeholder." };
  const namesake = vagueObjects(snapshot, kind).find(
    (object) => mayBecome(object.metadata.name, name) && mayBecome(namespaceOf(object), namespace),
  );
  const reason = namesake
    ? `it may be ${describe(namesake)}, whose name holds a placeholder.`
    : whyObjectMayCome(snapshot, ref);
  return reason ? { state: "unseen", reason } : { state: "absent" };
}

/** Why a Service may get pods from something other than the workloads that it selects. */
export function whyPodsUnseen(snapshot: Snapshot, service: Service): string | undefined {
  const namespace = namespaceOf(service);
  const selector = service.spec?.selector ?? {};
  const workloads = selectWorkloads(snapshot, namespace, selector).items;
  const produced = whyPodsMayCome(
    snapshot,
    namespace,
    selector,
    workloads.map(({ metadata }) => metadata.name),
  );
  if (produced || workloads.length > 0) return produced;

  const [own] = [
    ...placeholdersUnder(service, ["spec", "selector"]),
    ...placeholdersUnder(service, ["metadata", "namespace"]),
  ];
  if (own) return `${describePlaceholder(service, own)}.`;
  const match = WORKLOAD_KINDS.flatMap((kind) => vagueObjects(snapshot, kind) as Workload[]).find(
    (workload) =>
      mayBecome(namespaceOf(workload), namespace) &&
      Object.entries(selector).every(([key, value]) =>
        mayBecome(entryOf(templateLabels(workload), key) ?? "", value),
      ),
  );
  return match && `they may be those of ${describe(match)}, which holds a placeholder.`;
}

/** Why a Service with a selector has no endpoint yet, when that says nothing about its health. */
export function whyEndpointsUnseen(snapshot: Snapshot, service: Service): string | undefined {
  const namespace = namespaceOf(service);
  const selector = service.spec?.selector ?? {};
  const pods = selectPods(snapshot, namespace, selector).items;
  if (pods.some(({ status }) => status?.phase)) return undefined;
  const unapplied = [
    ...pods,
    ...selectWorkloads(snapshot, namespace, selector).items.filter((each) => !readinessOf(each)),
  ].find((source) => !isStored(source));
  return unapplied
    ? `${describe(unapplied)} has not been applied, so its endpoints are not written yet.`
    : whyPodsUnseen(snapshot, service);
}
