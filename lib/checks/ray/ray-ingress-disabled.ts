import { only } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { editRayCluster } from "@/lib/owners/edits";
import { generateRayIngress, ingressStyleOf } from "@/lib/owners/kuberay";
import type { Edit } from "@/lib/snapshot/changes";
import type { Ingress, RayCluster } from "@/lib/snapshot/objects";
import { describe, nameOf, refOf } from "@/lib/snapshot/refs";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { dashboardWarning } from "../dashboard-warning";
import { defineCheck, fault, notChecked } from "../define";
import { claimsFor, nginxKey, nginxIngressOf, setAnnotation } from "../ingress-facts";
import { ENABLE_INGRESS, routesReaching } from "./ray-facts";

const INGRESS_ANNOTATION =
  /^kubernetes\.io\/ingress\.|ingress\.kubernetes\.io\/|^(nginx\.org|konghq\.com|haproxy\.org)\//;

/** What the generated Ingress would still lack in order to work: a class, and a rewrite. */
function companionEdits(snapshot: Snapshot, cluster: RayCluster, planned: Ingress): Edit[] {
  const style = ingressStyleOf(snapshot, cluster);
  const edits: Edit[] = [];
  const soleClass = only(listAll(snapshot, "IngressClass").items)?.metadata.name;
  if (
    planned.spec &&
    !planned.spec.ingressClassName &&
    soleClass &&
    claimsFor(snapshot, planned).controllers.length === 0
  ) {
    edits.push(setAnnotation(CLASS_ANNOTATION, soleClass));
    planned.spec.ingressClassName = soleClass;
  }
  const nginxIngress = style === "1.6" ? nginxIngressOf(snapshot, planned) : undefined;
  return nginxIngress && !nginxIngress.loaded.values.has("rewrite-target")
    ? [...edits, setAnnotation(nginxKey(nginxIngress, "rewrite-target"), "/$1")]
    : edits;
}

export const rayIngressDisabled = defineCheck({
  id: "ray-ingress-disabled",
  family: "Ray",
  severity: "warning",
  title: "Ray Ingress is not enabled",
  description:
    "`headGroupSpec.enableIngress` is off while the RayCluster has ingress annotations or `ingressOptions`, which then do nothing. It is a warning when no route of any kind reaches its head, and otherwise advice. Without such settings it is left out of every list and count, since an unexposed dashboard is the right default. Its id and its fix work all the same, and the RayCluster's page links to it.",
  remedy:
    "Set `enableIngress: true`, or write an Ingress of your own. Either exposes the dashboard.",
  subjects: ["RayCluster"],
  reads: ["controllers", "Node", "Service"],
  *run({ snapshot, object: cluster }) {
    const head = cluster.spec?.headGroupSpec;
    if (head?.enableIngress) return;
    const ignored = [
      ...Object.keys(cluster.metadata.annotations ?? {}).filter((key) =>
        INGRESS_ANNOTATION.test(key),
      ),
      ...(head?.ingressOptions ? ["ingressOptions"] : []),
    ];
    const unlisted = ignored.length === 0;
    const { items: reaching, unseen } = routesReaching(snapshot, cluster);
    if (reaching.length > 0) {
      return yield fault({
        severity: "info",
        unlisted,
        at: ENABLE_INGRESS,
        summary: `RayCluster ${nameOf(cluster)} has enableIngress off, and is reached through ${listOf(reaching.map(({ kind, metadata }) => `${kind} ${metadata.name}`))}.`,
        detail: unlisted
          ? "Nothing needs changing."
          : `The operator ignores ${listOf(ignored, 3)}. What is set on the RayCluster does not reach that route.`,
        related: reaching.map(refOf),
      });
    }

    if (unseen && !unlisted)
      yield notChecked(`Whether a route reaches ${describe(cluster)}`, unseen);
    const planned: Ingress = {
      ...generateRayIngress(snapshot, cluster, ingressStyleOf(snapshot, cluster) ?? "1.7"),
      notes: { predicted: true },
    };
    const plan = editRayCluster(snapshot, cluster, [
      { path: ENABLE_INGRESS, value: true },
      ...companionEdits(snapshot, cluster, planned),
    ]);
    yield fault({
      severity: unlisted || unseen ? "info" : "warning",
      unlisted,
      at: ENABLE_INGRESS,
      summary: `RayCluster ${nameOf(cluster)} gets no Ingress, because enableIngress is off.`,
      detail: unlisted
        ? "An unexposed dashboard is the default, and the safest. kubectl port-forward reaches it."
        : `It is set up for one, but the operator ignores ${listOf(ignored, 3)}.`,
      fixes: [
        {
          slug: "enable",
          title: "Set enableIngress to true",
          plan,
          consequence: dashboardWarning(snapshot, planned),
        },
      ],
    });
  },
});
