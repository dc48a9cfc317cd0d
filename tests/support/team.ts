import { ALL_KINDS, KINDS } from "@/lib/snapshot/kinds";
import type { Cluster } from "./cluster";

export const TEAM_ARGS = ["--cluster-name", "prod", "--store-namespace", "doctor"];

/** The rights that docs/security.md lists, for the user "doctor". */
export async function grantDashboardRights(cluster: Cluster) {
  await cluster.must("POST", cluster.pathOf("Namespace"), { metadata: { name: "doctor" } });
  const resources = ALL_KINDS.filter((kind) => kind !== "Secret").map((kind) => KINDS[kind].plural);
  await cluster.grant("doctor", [
    { apiGroups: ["*"], resources, verbs: ["list", "watch"] },
    { apiGroups: ["authentication.k8s.io"], resources: ["tokenreviews"], verbs: ["create"] },
  ]);
  const verbs = ["get", "list", "create", "update", "delete"];
  await cluster.grant("doctor", [{ apiGroups: [""], resources: ["secrets"], verbs }], "doctor");
}
