import { only, unique } from "@/lib/shared/collections";
import { parseImage } from "@/lib/shared/version";
import { isKind } from "@/lib/snapshot/kinds";
import type { Ingress, KubeObject, Pod } from "@/lib/snapshot/objects";
import { namespaceOf } from "@/lib/snapshot/refs";
import type { Metadata } from "@/lib/snapshot/shapes/common";
import { defineIndex, type Lookup, type Snapshot } from "@/lib/snapshot/snapshot";
import {
  containersOf,
  defineWorkloadIndex,
  findWorkloads,
  isOwnedBy,
} from "@/lib/snapshot/workloads";

type OwnerReference = NonNullable<Metadata["ownerReferences"]>[number];

export function ownerReferenceTo({ kind, metadata: { name, uid } }: KubeObject): OwnerReference {
  return { kind, name, uid, controller: true };
}

export function controllerReferenceOf(object: KubeObject): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find(({ controller }) => controller);
}

/** The controlling owner. Unseen also when it is of a kind that we do not read. */
export function controllerOwnerOf(snapshot: Snapshot, object: KubeObject): Lookup<KubeObject> {
  const reference = controllerReferenceOf(object);
  if (!reference) return { state: "absent" };
  if (!isKind(reference.kind))
    return { state: "unseen", reason: `We do not read ${reference.kind} objects.` };
  const found = snapshot.get(reference.kind, namespaceOf(object), reference.name);
  return found.state === "present" && !isOwnedBy(object, found.value) ? { state: "absent" } : found;
}

const ingressesByOwner = defineIndex({
  id: "ingress-owner",
  kind: "Ingress",
  namespaced: true,
  keys: (ingress) =>
    (ingress.metadata.ownerReferences ?? []).map(({ kind, name }) => `${kind}/${name}`),
});

export function ingressesGeneratedBy(snapshot: Snapshot, owner: KubeObject): Ingress[] {
  return snapshot
    .find(ingressesByOwner, `${owner.kind}/${owner.metadata.name}`, namespaceOf(owner))
    .items.filter((ingress) => isOwnedBy(ingress, owner));
}

const OPERATOR_IMAGES = { kuberay: /kuberay[/-]operator$/, argocd: /argocd-operator$/ };

type Operator = keyof typeof OPERATOR_IMAGES;

const operatorWorkloads = defineWorkloadIndex(
  "operator",
  (workload) =>
    Object.entries(OPERATOR_IMAGES)
      .filter(([, pattern]) =>
        containersOf(workload).some(({ image }) => pattern.test(parseImage(image).repository)),
      )
      .map(([operator]) => operator),
  { ignoresStatus: true },
);

/** From the operator's image. One in the object's own namespace wins; disagreement gives none. */
export function operatorVersion(
  snapshot: Snapshot,
  operator: Operator,
  namespace: string,
): string | undefined {
  const all = findWorkloads(snapshot, operatorWorkloads, operator).items;
  const local = all.filter((workload) => namespaceOf(workload) === namespace);
  const images = (local.length > 0 ? local : all)
    .flatMap(containersOf)
    .map(({ image }) => parseImage(image));
  return only(
    unique(
      images
        .filter(({ repository }) => OPERATOR_IMAGES[operator].test(repository))
        .map(({ version }) => version),
    ),
  );
}

/** cert-manager's short-lived challenge Ingress, which shares a host on purpose. */
export function isAcmeSolver({ metadata }: KubeObject): boolean {
  return (
    metadata.labels?.["acme.cert-manager.io/http01-solver"] === "true" ||
    metadata.name.startsWith("cm-acme-http-solver-")
  );
}

export function workloadNameOf(pod: Pod): { kind: string; name: string } {
  const owner = controllerReferenceOf(pod);
  const hash =
    pod.metadata.labels?.["pod-template-hash"] ??
    pod.metadata.labels?.["rollouts-pod-template-hash"];
  if (owner?.kind === "ReplicaSet" && hash && owner.name.endsWith(`-${hash}`))
    return { kind: "Deployment", name: owner.name.slice(0, -hash.length - 1) };
  return owner ?? { kind: "Pod", name: pod.metadata.name };
}
