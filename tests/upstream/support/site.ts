import { nginxController } from "@/lib/sources/sample/controllers";
import { without } from "@/tests/support/checks";
import type { Cluster, Json } from "@/tests/support/cluster";
import { loadManifests } from "@/tests/support/manifests";
import { addNode, runPods } from "./kubelet";

/** Stores the objects by which the product knows an operator's version, and an ingress-nginx. */
export async function installSite(cluster: Cluster, operator: Json[]): Promise<void> {
  const controller = nginxController({ config: { "strict-validate-path-type": "false" } });
  const objects = without([controller, operator], "Pod", "EndpointSlice").map((object: Json) =>
    object.kind === "Deployment"
      ? { ...object, spec: { ...object.spec, replicas: 1 }, status: undefined }
      : object,
  );
  await addNode(cluster);
  await loadManifests(cluster, objects);
  await runPods(cluster);
}
