import { WORKLOAD_KINDS } from "./kinds";
import type { Container, KubeObject, Labels, Pod, PodSpec, Workload } from "./objects";
import { namespaceOf } from "./refs";
import { hasLabels, labelPairs } from "./selectors";
import { defineIndex, joinListings, type Index, type Listing, type Snapshot } from "./snapshot";

export function templateLabels(workload: Workload): Labels {
  return workload.spec?.template?.metadata?.labels ?? {};
}

export function podSpecOf(object: Pod | Workload): PodSpec {
  return (object.kind === "Pod" ? object.spec : object.spec?.template?.spec) ?? {};
}

export function podLabelsOf(object: Pod | Workload): Labels {
  return object.kind === "Pod" ? (object.metadata.labels ?? {}) : templateLabels(object);
}

export function containersOf(object: Pod | Workload): Container[] {
  const { containers = [], initContainers = [] } = podSpecOf(object);
  // Native sidecars are init containers, and may be the ones that listen.
  return [...containers, ...initContainers.filter(({ ports }) => ports?.length)];
}

/** One index per workload kind, to be read together with `findWorkloads`. */
export function defineWorkloadIndex(
  id: string,
  keys: (workload: Workload) => readonly string[],
  options: Pick<Index, "namespaced" | "ignoresStatus"> = {},
): Index<Workload["kind"]>[] {
  return WORKLOAD_KINDS.map((kind) => ({ id: `${id}-${kind}`, kind, keys, ...options }));
}

export function findWorkloads(
  snapshot: Snapshot,
  indexes: Index<Workload["kind"]>[],
  key: string,
  namespace?: string,
): Listing<Workload> {
  return joinListings(indexes.map((index) => snapshot.find(index, key, namespace)));
}

const workloadsByLabel = defineWorkloadIndex(
  "workload-label",
  (workload) => labelPairs(templateLabels(workload)),
  { namespaced: true },
);

const podsByLabel = defineIndex({
  id: "pod-label",
  kind: "Pod",
  namespaced: true,
  keys: (pod) =>
    pod.status?.phase === "Succeeded" || pod.status?.phase === "Failed"
      ? []
      : labelPairs(pod.metadata.labels),
  selections: (label) => [{ label }],
});

/** Starts from the rarest label, so that one shared by a whole namespace costs nothing. */
function select<T extends Pod | Workload>(
  selector: Labels,
  find: (pair: string) => Listing<T>,
  size: (pair: string) => number,
): Listing<T> {
  let rarest: string | undefined;
  let fewest = Infinity;
  for (const key of Object.keys(selector)) {
    const pair = `${key}=${selector[key]}`;
    const found = size(pair);
    if (found < fewest) [rarest, fewest] = [pair, found];
    if (fewest <= 1) break;
  }
  if (rarest === undefined) return { items: [] };
  const { items, unseen } = find(rarest);
  return { items: items.filter((item) => hasLabels(podLabelsOf(item), selector)), unseen };
}

/** Finished pods are left out, as the EndpointSlice controller leaves them out. */
export function selectPods(snapshot: Snapshot, namespace: string, selector: Labels): Listing<Pod> {
  return select(
    selector,
    (pair) => snapshot.find(podsByLabel, pair, namespace),
    (pair) => snapshot.sizeHint(podsByLabel, pair, namespace),
  );
}

export function selectWorkloads(
  snapshot: Snapshot,
  namespace: string,
  selector: Labels,
): Listing<Workload> {
  return select(
    selector,
    (pair) => findWorkloads(snapshot, workloadsByLabel, pair, namespace),
    (pair) =>
      workloadsByLabel.reduce((sum, index) => sum + snapshot.sizeHint(index, pair, namespace), 0),
  );
}

export function podsOf(snapshot: Snapshot, workload: Workload): Listing<Pod> {
  return selectPods(snapshot, namespaceOf(workload), templateLabels(workload));
}

const podsByOwner = defineIndex({
  id: "pod-owner",
  kind: "Pod",
  namespaced: true,
  keys: (pod) => (pod.metadata.ownerReferences ?? []).map(({ kind, name }) => `${kind}/${name}`),
});

export function podsOwnedBy(snapshot: Snapshot, owner: KubeObject): Listing<Pod> {
  const { items, unseen } = snapshot.find(
    podsByOwner,
    `${owner.kind}/${owner.metadata.name}`,
    namespaceOf(owner),
  );
  return { items: items.filter((pod) => isOwnedBy(pod, owner)), unseen };
}

export function isOwnedBy(object: KubeObject, { kind, metadata }: KubeObject): boolean {
  return (object.metadata.ownerReferences ?? []).some(
    (ref) =>
      ref.kind === kind &&
      ref.name === metadata.name &&
      (!ref.uid || !metadata.uid || ref.uid === metadata.uid),
  );
}

export function isPodReady(pod: Pod): boolean {
  return (
    pod.status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ??
    false
  );
}

export interface Readiness {
  ready: number;
  wanted: number;
}

/** Undefined while no controller has written a status, as in a manifest. */
export function readinessOf({ kind, spec, status }: Workload): Readiness | undefined {
  if (kind === "DaemonSet") {
    const wanted = status?.desiredNumberScheduled ?? 0;
    // The API server fills these counts with zeros before any controller has looked.
    return wanted > 0 || status?.observedGeneration
      ? { ready: status?.numberReady ?? 0, wanted }
      : undefined;
  }
  const wanted = spec?.replicas ?? 1;
  const ready = status?.readyReplicas ?? status?.availableReplicas ?? 0;
  return wanted === 0 || ready > 0 || status?.replicas || status?.observedGeneration
    ? { ready, wanted }
    : undefined;
}

/** The port number that a Service's `targetPort` means on this pod. */
export function resolveTargetPort(
  object: Pod | Workload,
  target: number | string,
): number | undefined {
  if (typeof target === "number") return target;
  return containersOf(object)
    .flatMap(({ ports = [] }) => ports)
    .find(({ name }) => name === target)?.containerPort;
}
