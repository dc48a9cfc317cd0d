import type { KubeObject } from "@/lib/snapshot/objects";
import { describe, qualifiedName, refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { configOf, helmChartOf, helmReleaseOf } from "./helm-charts";
import type { Manager } from "./types";

const OWNER_KIND = "objectset.rio.cattle.io/owner-gvk";
const OWNER_NAME = "objectset.rio.cattle.io/owner-name";

/** Helm, the RKE2 and k3s Helm controller, their manifests folder, and Rancher. */
export function packageManagers(snapshot: Snapshot, object: KubeObject): Manager[] {
  const chart = helmChartOf(snapshot, object);
  if (!chart) return [...helmManager(object), ...rancherManager(object)];
  const config = configOf(snapshot, chart);
  const manager: Manager = {
    name: describe(chart),
    object: refOf(chart),
    reverts: "later",
    effect:
      "A live patch lasts until the chart's next install Job, which runs on an upgrade or a change of its values.",
    lastingPlace: `valuesContent of HelmChartConfig ${qualifiedName(chart.metadata)}`,
  };
  return [manager, ...(config ? rancherManager(config) : [])];
}

function helmManager(object: KubeObject): Manager[] {
  // The managed-by label proves nothing: charts print it themselves.
  const release = helmReleaseOf(object);
  if (!release) return [];
  const effect = object.notes?.appliers?.includes("helm")
    ? "Helm applies it server-side, so after a live patch of a field that the chart renders, the next upgrade fails with a conflict until it is run with --force-conflicts."
    : "The next upgrade resets the fields that the chart renders. Added annotations stay.";
  return [
    {
      name: `Helm release ${qualifiedName(release)}`,
      reverts: "later",
      effect,
      lastingPlace: "the release's values",
    },
  ];
}

function rancherManager({ kind, metadata }: KubeObject): Manager[] {
  const { annotations = {}, labels = {}, name } = metadata;
  if (annotations[OWNER_KIND]?.endsWith("Kind=Addon")) {
    const file = annotations[OWNER_NAME] ?? name;
    // Rancher writes a provisioned cluster's chartValues into this one file.
    if (file === "managed-chart-config") {
      const effect =
        "Rancher rewrites it when it next applies the cluster's configuration, and the server applies that file again at start.";
      return [
        {
          name: "Rancher",
          reverts: "later",
          effect,
          lastingPlace: `spec.rkeConfig.chartValues.${name} of the cluster in Rancher`,
        },
      ];
    }
    const lastingPlace =
      kind === "HelmChart"
        ? "a HelmChartConfig of the same name"
        : `the file ${file} in /var/lib/rancher/{rke2,k3s}/server/manifests on every server`;
    return [
      {
        name: "The server's manifests folder",
        reverts: "later",
        effect: "The server applies the file again when it changes and at every start.",
        lastingPlace,
      },
    ];
  }
  const bundle = labels["fleet.cattle.io/bundle-name"] ?? annotations["objectset.rio.cattle.io/id"];
  if (
    !bundle ||
    !(helmReleaseOf({ kind, metadata } as KubeObject) || labels["fleet.cattle.io/bundle-name"])
  )
    return [];
  const effect =
    "Fleet marks the bundle as modified, and resets it at its next deployment, or at once with correctDrift on.";
  return [
    {
      name: `Fleet bundle ${bundle}`,
      reverts: "later",
      effect,
      lastingPlace: "the GitRepo's source",
    },
  ];
}
