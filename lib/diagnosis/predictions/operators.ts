import { argoBlocksOf, generateArgoIngress, serverServiceName } from "@/lib/owners/argocd";
import { ingressesGeneratedBy } from "@/lib/owners/generated";
import { asStored, plannedIngresses } from "@/lib/owners/planned";
import { updateTo } from "@/lib/snapshot/changes";
import type { ArgoCd, Ingress, ObjectOf, RayCluster } from "@/lib/snapshot/objects";
import { namespaceOf, refOf } from "@/lib/snapshot/refs";
import { present, type Snapshot, type Update } from "@/lib/snapshot/snapshot";
import { afterRayChange, afterRayServiceChange } from "./kuberay";
import type { Transition } from "./predictor";

export function predictOperator({ snapshot, was, is }: Transition): Update[] {
  if (!is)
    return was
      ? ingressesGeneratedBy(snapshot, was).map((ingress) => ({ ref: refOf(ingress) }))
      : [];
  if (is.kind === "RayService")
    return afterRayServiceChange(snapshot, was as ObjectOf<"RayService"> | undefined, is);
  if (is.kind !== "RayCluster" && is.kind !== "ArgoCD") return [];
  return is.kind === "RayCluster"
    ? afterRayChange(snapshot, was as RayCluster | undefined, is)
    : [...plannedIngresses(snapshot, is).map(updateTo), ...afterArgoChange(snapshot, is)];
}

function overwritten(live: Ingress, { metadata, spec }: Ingress): Update {
  return updateTo(
    asStored({ ...live, metadata: { ...live.metadata, annotations: metadata.annotations }, spec }),
  );
}

function afterArgoChange(snapshot: Snapshot, argo: ArgoCd): Update[] {
  const generated = ingressesGeneratedBy(snapshot, argo);
  const updates = argoBlocksOf(snapshot, argo).flatMap((block): Update[] => {
    const live = generated.find(({ metadata }) => metadata.name === block.ingressName);
    if (!live) return [];
    if (!block.spec.enabled) return [{ ref: refOf(live) }];
    const wanted = generateArgoIngress(argo, block);
    if (block.updatesAll) return [overwritten(live, wanted)];
    return block.updatesClass
      ? [
          overwritten(live, {
            ...live,
            spec: { ...live.spec, ingressClassName: wanted.spec?.ingressClassName },
          }),
        ]
      : [];
  });

  const service = present(
    snapshot.get("Service", namespaceOf(argo), serverServiceName(snapshot, argo)),
  );
  const type = argo.spec?.server?.service?.type;
  return service && type && service.spec?.type !== type
    ? [...updates, updateTo({ ...service, spec: { ...service.spec, type } })]
    : updates;
}
