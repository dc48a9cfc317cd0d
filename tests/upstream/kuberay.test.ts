import { describe, expect, test } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { annotationPath } from "@/lib/snapshot/refs";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { nginx } from "@/lib/sources/sample/builders";
import { ENVOY, envoyGateway, gatewayClass } from "../support/gateway-objects";
import { cluster, service, useKubeRay } from "./support/kuberay";
import { REFUSED, refuseMarkedIngresses, withPodQuota } from "./support/obstacles";
import { hasUpstream } from "./support/programs";
import { Scenario } from "./support/scenario";

const CLASS = { [CLASS_ANNOTATION]: "nginx" };
const REWRITE = nginx({ "rewrite-target": "/$1" });
const CLASS_FIELD = ["spec", "ingressClassName"];
const ACCEPTED = {
  conditions: [
    {
      type: "Accepted",
      status: "True",
      reason: "Accepted",
      message: "",
      lastTransitionTime: "2026-01-01T00:00:00Z",
    },
  ],
};

for (const version of ["1.2.2", "1.7.0"])
  describe.skipIf(!hasUpstream(`kuberay-${version}`))(`KubeRay ${version}`, () => {
    const owner = useKubeRay(version);
    const isOld = version === "1.2.2";
    /** Only the older release puts the dashboard under a prefix by itself. */
    const rewrite = isOld ? REWRITE : {};
    const healthy = { ...CLASS, ...rewrite };
    const underPrefix = {
      head: isOld
        ? {}
        : { ingressOptions: { path: "/demo/(.*)", pathType: "ImplementationSpecific" } },
    };

    const findingsIn = async (scenario) =>
      diagnose((await scenario.context()).snapshot).findings.map(
        ({ severity, check }) => `${severity} ${check}`,
      );

    async function deleteStrayPods(scenario) {
      const { findings } = diagnose((await scenario.context()).snapshot);
      const { command } = findings.find(({ check }) => check === "ray-stray-pods");
      const { code } = await owner.cluster.kubectl([
        ...command.split(" ").slice(1),
        "--wait=false",
      ]);
      expect(code).toBe(0);
      await owner.pass();
      expect(await findingsIn(scenario)).not.toContain("info ray-stray-pods");
    }

    test.for([
      ["rewrite-missing", cluster(underPrefix), "ray-rewrite-missing", "add-rewrite"],
      ["class-missing", cluster({ annotations: rewrite }), "class-missing", "use-nginx"],
      [
        "class-unknown",
        cluster({ annotations: { ...rewrite, [CLASS_ANNOTATION]: "ngnix" } }),
        "class-not-found",
        "use-nginx",
      ],
      [
        "ingress-disabled",
        cluster({ head: { enableIngress: false } }),
        "ray-ingress-disabled",
        "enable",
      ],
      [
        "dashboard-port-missing",
        cluster({ annotations: healthy, ports: [{ name: "gcs-server", containerPort: 6379 }] }),
        "ray-dashboard-port-missing",
        "add-port",
      ],
      [
        "load-balancer-pending",
        cluster({ annotations: healthy, head: { serviceType: "LoadBalancer" } }),
        "load-balancer-pending",
        "cluster-ip",
      ],
      [
        "identifier-label",
        cluster({ annotations: healthy, headLabels: { "ray.io/identifier": "other" } }),
        "ray-label-override",
        "remove-label",
      ],
      [
        "long-name",
        cluster(
          { head: { enableIngress: false } },
          "team-2026-recommendation-model-training-on-gpus",
        ),
        "ray-ingress-disabled",
        "enable",
      ],
      [
        "service-class-missing",
        service("llm", { annotations: rewrite }),
        "class-missing",
        "use-nginx",
      ],
      [
        "service-ingress-disabled",
        service("llm", { head: { enableIngress: false } }),
        "ray-ingress-disabled",
        "enable",
      ],
      [
        "pending-service-port-missing",
        service("stuck", { annotations: healthy, ports: [{ name: "serve", containerPort: 8000 }] }),
        "ray-dashboard-port-missing",
        "add-port",
      ],
      [
        "pending-service-ingress-disabled",
        service("stuck", { head: { enableIngress: false } }),
        "ray-ingress-disabled",
        "enable",
      ],
    ])("%s is found, repaired and undone", async ([name, object, check, slug]) => {
      const scenario = await Scenario.begin(owner, [object]);
      await scenario.fix(check, slug);
      await scenario.undo();
      await scenario.record(name);
    });

    test.for([
      ["head-label", { headLabels: { "ray.io/cluster": "other" } }, cluster],
      ["worker-label", { workerLabels: { "ray.io/cluster": "other" } }, cluster],
      [
        "service-label",
        { headLabels: { "ray.io/cluster": "other" } },
        (options) => service("stuck", options),
      ],
    ])("%s is found, repaired and undone", async ([name, labels, build]) => {
      const limited = await withPodQuota(owner);
      const scenario = await Scenario.begin(limited, [build({ annotations: healthy, ...labels })]);
      const pods = scenario.all("Pod").filter(({ metadata }) => metadata.namespace === "ray");
      expect(pods.length === 3).toBe(isOld);
      expect(await findingsIn(scenario)).toContain(
        `${isOld ? "error" : "info"} ray-label-override`,
      );
      await scenario.fix("ray-label-override", "remove-label");
      if (isOld && name === "worker-label") await deleteStrayPods(scenario);
      await scenario.undo();
      await scenario.record(name);
    });

    test("an edit of its Ingress is kept or reverted, as we say", async () => {
      const scenario = await Scenario.begin(owner, [cluster({ annotations: healthy })]);
      const edit = (path, value) =>
        scenario.edit("Ingress", "ray", "demo-head-ingress", [{ path, value }]);
      await edit(annotationPath("example.test/note"), "mine");
      await edit(["spec", "rules", 0, "host"], "ray.example.test");
      await edit(CLASS_FIELD, "other");
      await scenario.edit("RayCluster", "ray", "demo", [
        { path: annotationPath(CLASS_ANNOTATION), value: undefined },
      ]);
      await edit(CLASS_FIELD, "third");
      await scenario.edit("Service", "ray", "demo-head-svc", [
        { path: ["spec", "ports", 0, "port"], value: 80 },
      ]);
      await scenario.record("edits");
    });

    test.runIf(isOld)("class-conflict is found, repaired and undone", async () => {
      const scenario = await Scenario.begin(owner, [cluster({ annotations: healthy })]);
      await scenario.edit("Ingress", "ray", "demo-head-ingress", [
        { path: annotationPath(CLASS_ANNOTATION), value: "traefik" },
      ]);
      await scenario.fix("class-conflict", "remove-annotation");
      await scenario.undo();
      await scenario.record("class-conflict");
    });

    test("a missing trailing slash is found, and from 1.7 repaired and undone", async () => {
      const annotations = { ...CLASS, ...REWRITE };
      const scenario = await Scenario.begin(owner, [cluster({ annotations, ...underPrefix })]);
      expect(await findingsIn(scenario)).toContain("info ray-trailing-slash");
      if (isOld) return;
      await scenario.fix("ray-trailing-slash", "optional-slash");
      await scenario.undo();
      await scenario.record("trailing-slash");
    });

    test("an edit of a RayService's pending cluster is kept or reverted, as we say", async () => {
      const stuck = service("stuck", { annotations: healthy, head: { enableIngress: false } });
      const scenario = await Scenario.begin(owner, [stuck]);
      const { items } = await owner.cluster.must("GET", owner.cluster.pathOf("RayCluster"));
      await scenario.edit("RayCluster", "ray", items[0].metadata.name, [
        { path: ["spec", "headGroupSpec", "enableIngress"], value: true },
      ]);
      await scenario.record("pending-service-edit");
    });

    test.skipIf(isOld)("a RayService's Gateway class is found, repaired and undone", async () => {
      const clusterUpgradeOptions = {
        gatewayClassName: "egg",
        stepSizePercent: 10,
        intervalSeconds: 5,
      };
      const llm = service(
        "llm",
        { annotations: {}, head: { enableIngress: false } },
        {
          upgradeStrategy: { type: "NewClusterWithIncrementalUpgrade", clusterUpgradeOptions },
        },
      );
      llm.spec.rayClusterConfig.enableInTreeAutoscaling = true;
      const kinds = [...owner.kinds, "GatewayClass", "Gateway", "HTTPRoute"];
      // No Gateway controller runs, and a Gateway that none accepts has a finding of its own.
      async function pass() {
        await owner.pass();
        const { items } = await owner.cluster.must("GET", owner.cluster.pathOf("Gateway"));
        for (const { metadata, spec } of items)
          if (spec.gatewayClassName === "eg")
            await owner.cluster.patch(
              "Gateway",
              "ray",
              metadata.name,
              { status: ACCEPTED },
              "status",
            );
      }
      const scenario = await Scenario.begin({ ...owner, kinds, pass }, [
        llm,
        gatewayClass("eg", ENVOY, ACCEPTED),
        envoyGateway[0],
      ]);
      await scenario.edit("Gateway", "ray", "llm-gateway", [
        { path: ["spec", "gatewayClassName"], value: "eg" },
      ]);
      await scenario.edit("HTTPRoute", "ray", "llm-httproute", [
        { path: ["spec", "rules", 0, "backendRefs", 0, "port"], value: 80 },
      ]);
      await scenario.edit("HTTPRoute", "ray", "llm-httproute", [
        { path: ["spec", "hostnames"], value: ["llm.example.test"] },
      ]);
      await scenario.fix("gateway-class-missing", "use-eg");
      await scenario.undo();
      await scenario.record("service-gateway-class");
    });

    test("a refused Ingress is found, and so is a refused update", async () => {
      await refuseMarkedIngresses(owner.cluster);
      const withEvents = {
        ...owner,
        kinds: [...owner.kinds, "Event"],
        ignores: ({ kind, reason }) => kind === "Event" && !/^FailedTo.*Ingress$/.test(reason),
      };
      const annotations = { ...healthy, [REFUSED]: "true" };
      const scenario = await Scenario.begin(withEvents, [cluster({ annotations })]);
      expect(scenario.all("Pod").filter(({ metadata }) => metadata.namespace === "ray")).toEqual(
        [],
      );
      expect(await findingsIn(scenario)).toContain("error ray-ingress-refused");
      if (isOld) {
        await scenario.fix("ray-ingress-refused", "own-ingress");
        await scenario.undo();
        return scenario.record("ingress-refused");
      }
      for (const [value, findings] of [
        [undefined, []],
        ["true", ["error ray-ingress-refused"]],
      ]) {
        await scenario.edit("RayCluster", "ray", "demo", [
          { path: annotationPath(REFUSED), value },
        ]);
        await expect
          .poll(() => findingsIn(scenario))
          .toEqual([...findings, "info controller-retired"]);
      }
    });
  });
