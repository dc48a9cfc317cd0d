import { describe, expect, onTestFinished, test } from "vitest";
import { manifest } from "@/lib/sources/sample/builders";
import type { Json } from "@/tests/support/cluster";
import { startClusterFor } from "./support/cluster";
import { runHelmJobs } from "./support/helm-jobs";
import { addNode } from "./support/kubelet";
import { hasUpstream, startUpstream, upstreamPath } from "./support/programs";
import { Scenario, type Owner } from "./support/scenario";

const PROGRAM = "helm-controller-0.17.7";
const NAME = "rke2-ingress-nginx";

const helmObject = (kind: string, spec: object) =>
  manifest("helm.cattle.io/v1", kind, `kube-system/${NAME}`, { spec });

/** The chart's webhook would be registered by its Service, which nothing here may dial. */
const chart = (version: string) =>
  helmObject("HelmChart", {
    chart: NAME,
    version,
    set: { "controller.admissionWebhooks.enabled": "false" },
  });

const config = (valuesContent: string) => helmObject("HelmChartConfig", { valuesContent });

const SERVICE_ON = `# Asked for by the network team.
controller:
  publishService: { enabled: true }
  service:
    enabled: true
`;

/** Each scenario has a cluster of its own, which spares uninstalling the release. */
async function startOwner(): Promise<Owner> {
  const cluster = await startClusterFor(PROGRAM, ["job", "daemonset"]);
  onTestFinished(() => cluster.close());
  await addNode(cluster, "rke2://node-1", { "kubernetes.io/os": "linux" });
  // The API server taints a new node, and no node controller runs.
  await cluster.patch("Node", undefined, "node-1", { spec: { taints: null } });
  cluster.programs.push(startUpstream(PROGRAM, [`--kubeconfig=${cluster.kubeconfig}`]));
  return {
    program: PROGRAM,
    cluster,
    kinds: [
      "Node",
      "HelmChart",
      "HelmChartConfig",
      "IngressClass",
      "Job",
      "DaemonSet",
      "Service",
      "Pod",
      "EndpointSlice",
    ],
    ignores: ({ metadata }) => "job-name" in (metadata.labels ?? {}),
    pass: () => runHelmJobs(cluster, upstreamPath(`${PROGRAM}-files/charts`)),
  };
}

describe.skipIf(!hasUpstream(PROGRAM))("the Helm controller, with RKE2's ingress chart", () => {
  const publishes = (scenario: Scenario) =>
    scenario
      .all("DaemonSet")[0]
      .spec.template.spec.containers[0].args.some((flag) => flag.startsWith("--publish-service"));

  test.for<[string, Json[]]>([
    ["pending-by-default", [chart("3.34.001")]],
    ["pending-by-config", [chart("4.15.109"), config(SERVICE_ON)]],
  ])("%s: the Service goes, and comes back", { timeout: 900_000 }, async ([name, objects]) => {
    const scenario = await Scenario.begin(await startOwner(), objects);
    expect([scenario.all("Service").length, publishes(scenario)]).toEqual([1, true]);
    await scenario.fix("load-balancer-pending", "turn-off-service");
    expect([scenario.all("Service").length, publishes(scenario)]).toEqual([0, false]);
    await scenario.undo();
    expect([scenario.all("Service").length, publishes(scenario)]).toEqual([1, true]);
    await scenario.record(name);
  });

  test("the old chart publishes a Service that is off", { timeout: 900_000 }, async () => {
    const objects = [chart("3.34.001"), config("controller: { service: { enabled: false } }\n")];
    const scenario = await Scenario.begin(await startOwner(), objects);
    expect([scenario.all("Service").length, publishes(scenario)]).toEqual([0, true]);
    await scenario.fix("controller-publish-service-missing", "turn-off-service");
    expect(publishes(scenario)).toBe(false);
    await scenario.undo();
    await scenario.record("publish-service-missing");
  });
});
