import { groupOf } from "@/lib/snapshot/kinds";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import { refOf } from "@/lib/snapshot/refs";
import { defineIndex, present, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Manager } from "./types";

export function deliveryManagers(snapshot: Snapshot, object: KubeObject): Manager[] {
  return [
    fluxRelease(snapshot, object),
    fluxKustomization(snapshot, object),
    argoApplication(snapshot, object),
  ].filter((manager) => manager !== undefined);
}

const applicationsByName = defineIndex({
  id: "application-name",
  kind: "Application",
  keys: ({ metadata }) => [metadata.name, `${metadata.namespace}_${metadata.name}`],
});

function argoApplication(
  snapshot: Snapshot,
  { apiVersion, kind, metadata }: KubeObject,
): Manager | undefined {
  const [, trackedApp, trackedObject] =
    /^([^:]+):(.*)$/.exec(metadata.annotations?.["argocd.argoproj.io/tracking-id"] ?? "") ?? [];
  // A copied id names another object, and most charts set the instance label themselves.
  const tracked =
    trackedObject?.startsWith(`${groupOf(apiVersion)}/${kind}:${metadata.namespace ?? ""}`) &&
    trackedObject.endsWith(`/${metadata.name}`);
  const name = tracked
    ? trackedApp
    : (metadata.labels?.["argocd.argoproj.io/instance"] ??
      metadata.labels?.["app.kubernetes.io/instance"]);
  if (!name) return undefined;
  const lists = ({ status }: ObjectOf<"Application">): boolean =>
    status?.resources?.some(
      (listed) =>
        listed.kind === kind &&
        listed.name === metadata.name &&
        listed.namespace === metadata.namespace,
    ) ?? false;
  const application = snapshot
    .find(applicationsByName, name)
    .items.find((candidate) => tracked || lists(candidate));
  if (!application && !tracked) return undefined;

  const manager = {
    name: `Argo CD Application ${name}`,
    lastingPlace: "the Application's source, usually in Git",
  };
  if (!application)
    return {
      ...manager,
      reverts: "unknown",
      effect:
        "The Application is not in sight. With self-heal it reverts a live patch in seconds, and otherwise at the next sync.",
    };
  const automated = application.spec?.syncPolicy?.automated;
  return automated?.selfHeal && automated.enabled !== false
    ? {
        ...manager,
        object: refOf(application),
        reverts: "soon",
        effect:
          "Self-heal is on, so a live patch of a field in the source is reverted within seconds.",
      }
    : {
        ...manager,
        object: refOf(application),
        reverts: "later",
        effect: "A live patch of a field in the source is reverted at the next sync.",
      };
}

function fluxKustomization(
  snapshot: Snapshot,
  { metadata: { labels = {}, annotations = {} } }: KubeObject,
): Manager | undefined {
  const [name, namespace] = [
    labels["kustomize.toolkit.fluxcd.io/name"],
    labels["kustomize.toolkit.fluxcd.io/namespace"],
  ];
  if (!name) return undefined;
  const found = present(snapshot.get("Kustomization", namespace, name));
  const { sourceRef, path, interval, suspend } = found?.spec ?? {};
  const manager = {
    name: `Flux Kustomization ${namespace}/${name}`,
    object: found && refOf(found),
    lastingPlace: sourceRef
      ? `${path ?? "./"} in ${sourceRef.kind} ${sourceRef.name}`
      : "the Kustomization's source",
  };
  const exempt =
    /^disabled$/i.test(annotations["kustomize.toolkit.fluxcd.io/reconcile"] ?? "") ||
    /^(IfNotPresent|Ignore)$/i.test(annotations["kustomize.toolkit.fluxcd.io/ssa"] ?? "");
  if (exempt)
    return {
      ...manager,
      reverts: "no",
      effect: "An annotation on the object tells Flux not to reconcile it.",
    };
  if (suspend)
    return {
      ...manager,
      reverts: "later",
      effect: "It is suspended, so a live patch lasts until it is resumed.",
    };
  return {
    ...manager,
    reverts: found ? "soon" : "unknown",
    effect: `Unless suspended, Flux resets the fields that are in the source ${interval ? `every ${interval}` : "at every interval"}. Added fields stay.`,
  };
}

function fluxRelease(
  snapshot: Snapshot,
  { metadata: { labels = {}, annotations = {} } }: KubeObject,
): Manager | undefined {
  const [name, namespace] = [
    labels["helm.toolkit.fluxcd.io/name"],
    labels["helm.toolkit.fluxcd.io/namespace"],
  ];
  if (!name) return undefined;
  const found = present(snapshot.get("HelmRelease", namespace, name));
  const manager = {
    name: `Flux HelmRelease ${namespace}/${name}`,
    object: found && refOf(found),
    lastingPlace: "the HelmRelease's values or postRenderers, usually in Git",
  };
  if (!found)
    return {
      ...manager,
      reverts: "unknown",
      effect:
        "The HelmRelease is not in sight. With drift detection it reverts a live patch at every interval, and otherwise at the next upgrade.",
    };
  const exempt =
    { ...labels, ...annotations }["helm.toolkit.fluxcd.io/driftDetection"] === "disabled";
  return found.spec?.driftDetection?.mode === "enabled" && !found.spec.suspend && !exempt
    ? {
        ...manager,
        reverts: "soon",
        effect: `Drift detection is on, so a live patch is reverted within ${found.spec.interval ?? "one interval"}.`,
      }
    : {
        ...manager,
        reverts: "later",
        effect: "Drift is not corrected, so a live patch lasts until the next upgrade.",
      };
}
