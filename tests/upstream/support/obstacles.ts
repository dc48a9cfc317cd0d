import { onTestFinished } from "vitest";
import { ingress } from "@/lib/sources/sample/builders";
import type { Cluster } from "@/tests/support/cluster";
import { eventually } from "@/tests/support/process";
import type { Owner } from "./scenario";

export const REFUSED = "example.test/refused";

/** Has admission refuse each Ingress that carries the annotation `REFUSED`. */
export async function refuseMarkedIngresses(api: Cluster): Promise<void> {
  const root = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic";
  const metadata = { name: "refuse" };
  const ingresses = { apiGroups: ["*"], apiVersions: ["*"], resources: ["ingresses"] };
  await api.must("POST", `${root}ies`, {
    metadata,
    spec: {
      matchConstraints: { resourceRules: [{ ...ingresses, operations: ["CREATE", "UPDATE"] }] },
      validations: [
        { expression: `!object.metadata.?annotations[?'${REFUSED}'].hasValue()`, message: "No." },
      ],
    },
  });
  await api.must("POST", `${root}ybindings`, {
    metadata,
    spec: { policyName: "refuse", validationActions: ["Deny"] },
  });
  const marked = ingress("default/marked", { annotations: { [REFUSED]: "true" } });
  const dryRun = `${api.pathOf("Ingress", "default")}?dryRun=All`;
  await eventually(async () => (await api.request("POST", dryRun, marked)).status === 422);
}

/** Stops a runaway at three pods. Once no RayCluster has a label "other", each pass allows one more. */
export async function withPodQuota(owner: Owner): Promise<Owner> {
  const { cluster: api } = owner;
  const quota = api.pathOf("ResourceQuota", "ray", "pods");
  const limit = (hard: number, used: number) =>
    api.must("PATCH", `${quota}/status`, {
      status: { hard: { pods: String(hard) }, used: { pods: String(used) } },
    });
  await api.request("POST", api.pathOf("Namespace"), { metadata: { name: "ray" } });
  await api.must("POST", api.pathOf("ResourceQuota", "ray"), {
    metadata: { name: "pods" },
    spec: { hard: { pods: "3" } },
  });
  onTestFinished(async () => void (await api.must("DELETE", quota)));
  await limit(3, 0);
  return {
    ...owner,
    async pass() {
      const clusters = (await api.must("GET", api.pathOf("RayCluster"))).items;
      const pods = (await api.must("GET", api.pathOf("Pod", "ray"))).items.length;
      if (clusters.length > 0 && !JSON.stringify(clusters).includes('"other"'))
        await limit(pods + 1, pods);
      await owner.pass();
    },
  };
}
