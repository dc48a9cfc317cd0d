import { dequal } from "dequal";
import { editRayCluster } from "@/lib/owners/edits";
import { ingressesGeneratedBy } from "@/lib/owners/generated";
import { generateRayIngress, ingressStyleOf, overwrittenRayIngress } from "@/lib/owners/kuberay";
import { asStored } from "@/lib/owners/planned";
import { failsStrictValidation } from "@/lib/routing/models/nginx";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { warningsAbout } from "@/lib/snapshot/events";
import type { Ingress, RayCluster } from "@/lib/snapshot/objects";
import { describe, nameOf, namespaceOf, refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { CAUSE } from "../causes";
import { refusesBothClasses } from "../classes/class-conflict";
import { dashboardWarning } from "../dashboard-warning";
import {
  defineCheck,
  fault,
  notChecked,
  type Fault,
  type FixDraft,
  type NotCheckedResult,
} from "../define";
import { nginxKey, nginxIngressOf } from "../ingress-facts";
import { isWebhookRegistered } from "../nginx/routes/path-strict-validation";
import { ENABLE_INGRESS } from "./ray-facts";

/** No RayCluster field changes the generated path before 1.7, so the way out is to own the Ingress. */
function ownIngressFix(snapshot: Snapshot, cluster: RayCluster, planned: Ingress): FixDraft[] {
  const nginxIngress = nginxIngressOf(snapshot, planned);
  const [rule] = planned.spec?.rules ?? [];
  const metadata = { name: `${cluster.metadata.name}-dashboard`, namespace: namespaceOf(cluster) };
  if (
    !nginxIngress ||
    snapshot.get("Ingress", metadata.namespace, metadata.name).state === "present"
  )
    return [];

  const copied = Object.entries(planned.metadata.annotations ?? {}).filter(([key]) =>
    key.startsWith(nginxKey(nginxIngress, "")),
  );
  const path = {
    ...rule?.http?.paths?.[0],
    path: `/${cluster.metadata.name}(/|$)(.*)`,
    pathType: "ImplementationSpecific",
  };
  const className = planned.spec?.ingressClassName;
  const create = {
    apiVersion: planned.apiVersion,
    kind: "Ingress",
    metadata: {
      ...metadata,
      annotations: {
        ...Object.fromEntries(copied),
        [nginxKey(nginxIngress, "rewrite-target")]: "/$2",
      },
    },
    spec: {
      ...(className && { ingressClassName: className }),
      rules: [{ http: { paths: [path] } }],
    },
  };
  const plan = editRayCluster(snapshot, cluster, [{ path: ENABLE_INGRESS, value: false }]);
  return [
    {
      slug: "own-ingress",
      title: `Create Ingress ${metadata.name} and turn enableIngress off`,
      plan: {
        ...plan,
        changes: [{ object: { kind: "Ingress", ...metadata }, create }, ...plan.changes],
      },
      consequence: `${dashboardWarning(snapshot, planned)} The new Ingress is not deleted with the RayCluster.`,
    },
  ];
}

const WRITE_CONFLICT = "the object has been modified";

function* refusedUpdate(
  snapshot: Snapshot,
  cluster: RayCluster,
  live: Ingress,
): Generator<Fault | NotCheckedResult> {
  if (ingressStyleOf(snapshot, cluster) !== "1.7") return;
  // Only while it lags, since the event outlives its cause by an hour.
  const routing = ({ metadata, spec }: Ingress): unknown => [metadata.annotations ?? {}, spec];
  const wanted = asStored(overwrittenRayIngress(snapshot, cluster, live));
  if (dequal(routing(live), routing(wanted))) return;
  const event = warningsAbout(snapshot, cluster).find(
    ({ reason, message }) =>
      reason === "FailedToUpdateIngress" && !message?.includes(WRITE_CONFLICT),
  );
  if (!event)
    return yield notChecked(
      `Whether KubeRay can update ${describe(live)}`,
      "it differs from its RayCluster, and no event says why. The operator may take five minutes.",
    );
  yield fault({
    key: "update",
    at: ENABLE_INGRESS,
    summary: `Ingress ${nameOf(live)} lags behind its RayCluster, because the API server refuses KubeRay's update.`,
    detail: `The operator reports: ${event.message} It stops at that error, so it does not replace or scale the cluster's pods either.`,
    evidence: [{ object: refOf(event), field: ["message"] }],
    related: [refOf(live)],
  });
}

export const rayIngressRefused = defineCheck({
  id: "ray-ingress-refused",
  family: "Ray",
  severity: "error",
  title: "Ray Ingress was refused",
  description:
    "`enableIngress` is on and there is no Ingress. The cause comes from a `FailedToCreateIngress` event, or from what this KubeRay version generates: both class forms on Kubernetes 1.26 or older, or an `Exact` regex path under ingress-nginx's strict validation. From 1.7 also an Ingress that lags behind its RayCluster, with a `FailedToUpdateIngress` event.",
  remedy:
    "Turn `enableIngress` off and own the Ingress, or upgrade KubeRay to 1.7. From 1.7, correct the RayCluster's annotations or `ingressOptions`.",
  subjects: ["RayCluster"],
  reads: ["controllers", "Event", "ValidatingWebhookConfiguration"],
  *run({ snapshot, object: cluster }) {
    if (!cluster.spec?.headGroupSpec?.enableIngress) return;
    const [live] = ingressesGeneratedBy(snapshot, cluster);
    if (live) return yield* refusedUpdate(snapshot, cluster, live);
    const style = ingressStyleOf(snapshot, cluster);
    const planned: Ingress = {
      ...generateRayIngress(snapshot, cluster, style ?? "1.6"),
      notes: { predicted: true },
    };
    const what = `The Ingress of ${describe(cluster)}`;
    const found = snapshot.get("Ingress", namespaceOf(cluster), planned.metadata.name);
    if (found.state === "unseen") yield notChecked(what, found.reason);
    if (found.state !== "absent") return;

    const event = warningsAbout(snapshot, cluster).find(
      ({ reason }) => reason === "FailedToCreateIngress",
    );
    const nginxIngress = style && nginxIngressOf(snapshot, planned);
    const strict =
      nginxIngress &&
      pathRulesOf(planned).find((rule) =>
        failsStrictValidation(nginxIngress.controller.settings, rule),
      );
    const causes = [
      event && `The operator reports: ${event.message}`,
      style === "0.3" &&
        planned.spec?.ingressClassName &&
        refusesBothClasses(snapshot) &&
        `This KubeRay sets both the ${CLASS_ANNOTATION} annotation and ingressClassName, which this Kubernetes refuses.`,
      strict &&
        isWebhookRegistered(snapshot, nginxIngress.controller) &&
        `KubeRay writes the path ${strict.path} with pathType ${strict.pathType}, which ingress-nginx's strict path validation refuses.`,
    ].filter(Boolean);
    if (causes.length === 0)
      return yield notChecked(
        what,
        "it has not been made, and no event says why. On OpenShift the operator makes a Route instead.",
      );

    yield fault({
      at: ENABLE_INGRESS,
      summary: `RayCluster ${nameOf(cluster)} has no Ingress, because the API server refuses the one that KubeRay generates.`,
      detail: `${causes.join(" ")} The operator stops at that error, so the cluster may get no pods either.`,
      evidence: event && [{ object: refOf(event), field: ["message"] }],
      fixes: style === "1.7" ? [] : ownIngressFix(snapshot, cluster, planned),
      explains: [CAUSE.rewrite(planned)],
    });
  },
});
