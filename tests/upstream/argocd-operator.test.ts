import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { annotationPath } from "@/lib/snapshot/refs";
import { manifest } from "@/lib/sources/sample/builders";
import { argoOperator } from "@/lib/sources/sample/operators";
import { freePort } from "../support/process";
import { reconcileAll, startClusterFor } from "./support/cluster";
import { runPods } from "./support/kubelet";
import { hasUpstream, startUpstream, upstreamPath } from "./support/programs";
import { Scenario, type Owner } from "./support/scenario";
import { installSite } from "./support/site";

const PROGRAM = "argocd-operator-0.18.0";
const CLASSED = { enabled: true, ingressClassName: "nginx" };

function argo(server, { name = "demo", annotations = undefined, ...more } = {}) {
  const spec = { server: { host: "argocd.example.test", insecure: true, ...server }, ...more };
  return manifest("argoproj.io/v1beta1", "ArgoCD", `argocd/${name}`, { spec }, { annotations });
}

describe.skipIf(!hasUpstream(PROGRAM))("the Argo CD operator", () => {
  let owner: Owner;
  beforeAll(async () => {
    const cluster = await startClusterFor(PROGRAM, ["deployment", "replicaset"]);
    const metricsPort = await freePort();
    owner = {
      program: PROGRAM,
      cluster,
      kinds: [
        "IngressClass",
        "Node",
        "ConfigMap",
        "Secret",
        "ArgoCD",
        "Deployment",
        "Ingress",
        "Service",
        "Pod",
        "EndpointSlice",
      ],
      ignores: ({ kind, metadata: { namespace, name } }) =>
        namespace === "argocd" &&
        (kind === "ConfigMap" ||
          (kind === "Secret" ? name !== "argocd-secret" : /redis|repo-server|metrics/.test(name))),
      async pass() {
        await reconcileAll(cluster, "ArgoCD", metricsPort);
        await runPods(cluster);
      },
    };
    const flags = [
      `--metrics-bind-address=127.0.0.1:${metricsPort}`,
      "--health-probe-bind-address=0",
    ];
    const env = {
      KUBECONFIG: cluster.kubeconfig,
      REDIS_CONFIG_PATH: upstreamPath(`${PROGRAM}-files/redis`),
    };
    cluster.programs.push(startUpstream(PROGRAM, flags, { env }));
    await installSite(cluster, argoOperator("0.18.0"));
  });
  afterAll(() => owner?.cluster.close());

  const misspelt = { spec: { server: { ingress: { enabled: true, ingressClass: "nginx" } } } };
  const webhookServer = { host: "hooks.example.test", ingress: { enabled: true } };

  test.for([
    ["class-missing", argo({ ingress: { enabled: true } }), "class-missing", "use-nginx"],
    [
      "class-unknown",
      argo({ ingress: { enabled: true, ingressClassName: "ngnix" } }),
      "class-not-found",
      "use-nginx",
    ],
    [
      "class-field-misspelt",
      argo(misspelt.spec.server, {
        annotations: {
          "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(misspelt),
        },
      }),
      "argocd-class-field-misspelt",
      "rename",
    ],
    [
      "class-annotation",
      argo({ ingress: { enabled: true, annotations: { "kubernetes.io/ingress.class": "nginx" } } }),
      "class-annotation-deprecated",
      "use-field",
    ],
    [
      "grpc-class-missing",
      argo({ grpc: { host: "grpc.example.test", ingress: { enabled: true } } }),
      "class-missing",
      "use-nginx",
    ],
    [
      "webhook-class-missing",
      argo({}, { applicationSet: { webhookServer } }),
      "class-missing",
      "use-nginx",
    ],
    [
      "redirect-loop",
      argo({ insecure: false, ingress: CLASSED }),
      "argocd-redirect-loop",
      "use-https",
    ],
    [
      "load-balancer-pending",
      argo({ ingress: CLASSED, service: { type: "LoadBalancer" } }),
      "load-balancer-pending",
      "cluster-ip",
    ],
    [
      "long-name",
      // With its controller on, the operator stops at a label that is too long.
      argo(
        { ingress: { enabled: true } },
        { name: "platform-delivery-for-the-payments-team", controller: { enabled: false } },
      ),
      "class-missing",
      "use-nginx",
    ],
  ])("%s is found, repaired and undone", async ([name, object, check, slug]) => {
    const scenario = await Scenario.begin(owner, [object]);
    await scenario.fix(check, slug);
    await scenario.undo();
    await scenario.record(name);
  });

  test("an edit is kept or reverted, as we say", async () => {
    const grpc = { host: "grpc.example.test", ingress: CLASSED };
    const scenario = await Scenario.begin(owner, [argo({ ingress: CLASSED, grpc })]);
    const edit = (kind, name, path, value) =>
      scenario.edit(kind, "argocd", name, [{ path, value }]);
    for (const name of ["demo-server", "demo-grpc"]) {
      await edit("Ingress", name, annotationPath("example.test/note"), "mine");
      await edit("Ingress", name, ["spec", "ingressClassName"], "other");
    }
    await edit("Service", "demo-server", ["spec", "type"], "NodePort");
    await edit("Service", "demo-server", ["spec", "ports", 1, "port"], 8443);
    await edit("ArgoCD", "demo", ["spec", "server", "host"], "cd.example.test");
    await edit("ArgoCD", "demo", ["spec", "server", "grpc", "ingress", "enabled"], false);
    await edit("ArgoCD", "demo", ["spec", "server", "grpc", "ingress", "enabled"], true);
    await scenario.record("edits");
  });

  test("it clears the default class from the server's Ingress only", async () => {
    const setDefault = (value) =>
      owner.cluster.patch("IngressClass", undefined, "nginx", {
        metadata: {
          annotations: value && { "ingressclass.kubernetes.io/is-default-class": value },
        },
      });
    const scenario = await Scenario.begin(owner, [argo({})]);
    onTestFinished(async () => void (await setDefault(null)));
    await scenario.edit("IngressClass", undefined, "nginx", [
      { path: annotationPath("ingressclass.kubernetes.io/is-default-class"), value: "true" },
    ]);
    await scenario.edit("ArgoCD", "argocd", "demo", [
      { path: ["spec", "server", "ingress", "enabled"], value: true },
      { path: ["spec", "server", "grpc", "ingress", "enabled"], value: true },
    ]);
    expect(scenario.all("Ingress").map(({ spec }) => spec.ingressClassName)).toEqual([
      "nginx",
      undefined,
    ]);
    await scenario.fix("class-missing", "use-nginx");
    await scenario.undo();
    await scenario.record("default-class");
  });
});
