import { expect, it } from "vitest";
import { parse } from "yaml";
import { changeFor } from "@/lib/snapshot/changes";
import { objectAt } from "@/lib/snapshot/snapshot";
import { ingress, manifest } from "@/lib/sources/sample/builders";
import { rke2Cluster } from "@/lib/sources/sample/controllers";
import { kubeRayOperator, rayCluster } from "@/lib/sources/sample/operators";
import { snapshotOf } from "@/tests/support/checks";
import { ownershipOf, ownershipOfChange } from "./managers";

const HELM = { "meta.helm.sh/release-name": "cart", "meta.helm.sh/release-namespace": "shop" };
const TRACKED = { "argocd.argoproj.io/tracking-id": "shop:networking.k8s.io/Ingress:shop/cart" };
const flux = (controller) => ({
  [`${controller}.toolkit.fluxcd.io/name`]: "apps",
  [`${controller}.toolkit.fluxcd.io/namespace`]: "flux",
});
const addon = (name) => ({
  "objectset.rio.cattle.io/owner-gvk": "k3s.cattle.io/v1, Kind=Addon",
  "objectset.rio.cattle.io/owner-name": name,
});
const cart = (meta) => ingress("shop/cart", meta);
const application = (automated) =>
  manifest("argoproj.io/v1alpha1", "Application", "argocd/shop", {
    spec: { syncPolicy: { automated } },
  });
const config = (annotations) =>
  manifest(
    "helm.cattle.io/v1",
    "HelmChartConfig",
    "kube-system/rke2-ingress-nginx",
    {},
    { annotations },
  );

function serverSideApplied(object) {
  return {
    ...object,
    metadata: { ...object.metadata, managedFields: [{ manager: "helm", operation: "Apply" }] },
  };
}

function managersOf(object, ...rest) {
  const snapshot = snapshotOf([object, rest]);
  const { managers } = ownershipOf(
    snapshot,
    objectAt(snapshot, { kind: object.kind, ...object.metadata }),
  );
  return managers.map(
    ({ name, reverts, effect, lastingPlace }) => `${name} [${reverts}] ${effect} ${lastingPlace}`,
  );
}

it.each([
  [
    "Helm",
    [cart({ annotations: HELM })],
    /^Helm release shop\/cart \[later\] The next upgrade resets/,
  ],
  [
    "Helm's server-side apply",
    [serverSideApplied(cart({ annotations: HELM }))],
    /next upgrade fails/,
  ],
  [
    "Argo CD's self-heal",
    [cart({ annotations: TRACKED }), application({ selfHeal: true })],
    /\[soon\]/,
  ],
  [
    "Argo CD with automation off",
    [cart({ annotations: TRACKED }), application({ selfHeal: true, enabled: false })],
    /\[later\] .*next sync/,
  ],
  ["an Application in another cluster", [cart({ annotations: TRACKED })], /\[unknown\]/],
  [
    "a Flux Kustomization",
    [
      cart({ labels: flux("kustomize") }),
      manifest("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "flux/apps", {
        spec: { interval: "10m" },
      }),
    ],
    /\[soon\] .*every 10m/,
  ],
  [
    "an object exempt from Flux",
    [
      cart({
        labels: flux("kustomize"),
        annotations: { "kustomize.toolkit.fluxcd.io/reconcile": "disabled" },
      }),
    ],
    /\[no\]/,
  ],
  [
    "drift detection",
    [
      cart({ labels: flux("helm") }),
      manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", "flux/apps", {
        spec: { driftDetection: { mode: "enabled" } },
      }),
    ],
    /\[soon\]/,
  ],
  ["the manifests folder", [config(addon("ingress"))], /the file ingress in \/var\/lib\/rancher/],
  [
    "Rancher's chart values",
    [config(addon("managed-chart-config"))],
    /chartValues\.rke2-ingress-nginx/,
  ],
  ["Fleet", [cart({ labels: { "fleet.cattle.io/bundle-name": "shop" } })], /^Fleet bundle shop/],
  [
    "RKE2's chart",
    [rke2Cluster().find(({ kind }) => kind === "Service"), rke2Cluster()],
    /^HelmChart .*valuesContent of HelmChartConfig/,
  ],
])("knows %s", (_name, [object, ...rest], expected) => {
  expect(managersOf(object, rest)).toEqual([expect.stringMatching(expected)]);
});

it("takes no label that a chart prints, and no copied id, as proof", () => {
  const labels = { "app.kubernetes.io/managed-by": "Helm", "app.kubernetes.io/instance": "shop" };
  const annotations = { "argocd.argoproj.io/tracking-id": "shop:ray.io/RayCluster:shop/cart" };
  expect(managersOf(cart({ labels, annotations }), application({ selfHeal: true }))).toEqual([]);
});

it("climbs from a generated Ingress through its RayService to Helm", () => {
  const rayService = manifest("ray.io/v1", "RayService", "ml/serve", {}, { annotations: HELM });
  const [cluster, ...made] = rayCluster("ml/demo", { annotations: HELM });
  cluster.metadata.ownerReferences = [
    { kind: "RayService", name: "serve", uid: rayService.metadata.uid, controller: true },
  ];
  expect(managersOf(made.at(-1), cluster, rayService, kubeRayOperator("1.7.0"))).toEqual([
    expect.stringMatching(/^RayCluster ml\/demo \[soon\]/),
    expect.stringMatching(/^RayService ml\/serve \[later\].*whole new cluster/),
    expect.stringMatching(/^Helm release/),
  ]);
});

it("gives the lasting change as YAML to copy", () => {
  const snapshot = snapshotOf([cart({ annotations: { ...HELM, old: "x" } })]);
  const edits = [
    { path: ["metadata", "annotations", "new"], value: "on" },
    { path: ["metadata", "annotations", "old"], value: undefined },
  ];
  const [change] = changeFor(
    objectAt(snapshot, { kind: "Ingress", namespace: "shop", name: "cart" }),
    edits,
  );
  expect(parse(ownershipOfChange(snapshot, change).lastingChange, { version: "1.1" })).toEqual({
    metadata: { annotations: { new: "on", old: null } },
  });
});
