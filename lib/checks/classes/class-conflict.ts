import { atLeast, parseVersion } from "@/lib/shared/version";
import { CLASS_FIELD, editRoute } from "@/lib/owners/edits";
import { DASHBOARD_WARNING } from "@/lib/owners/kuberay";
import { knownOf } from "@/lib/routing/models/ingress-spec";
import { annotationPath, isStored, nameOf } from "@/lib/snapshot/refs";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { CAUSE } from "../causes";
import { defineCheck, fault, type FixDraft } from "../define";
import {
  claimsFor,
  exposureOf,
  ingressUrls,
  leadsToRayDashboard,
  setAnnotation,
} from "../ingress-facts";
import { hasUnusualClass } from "../preconditions";
import { classFixes, controllersWithClass, setClass } from "./class-choices";

/** Up to 1.26 the API server refused any create that had both, even with equal values. */
export function refusesBothClasses(snapshot: Snapshot): boolean {
  const nodes = snapshot.serverVersion ? [] : listAll(snapshot, "Node").items;
  const versions = [
    snapshot.serverVersion,
    ...nodes.map(({ status }) => status?.nodeInfo?.kubeletVersion),
  ].flatMap((text) => parseVersion(text) ?? []);
  return versions.length > 0 && !versions.some((version) => atLeast(version, "1.27.0"));
}

export const classConflict = defineCheck({
  id: "class-conflict",
  family: "Classes",
  severity: "error",
  title: "Class annotation and field conflict",
  description:
    "The `kubernetes.io/ingress.class` annotation and `spec.ingressClassName` differ, or are both set on Kubernetes 1.26 or older. The API server accepts that on update but not on create. It is a warning while a controller still serves the Ingress. Equal values on 1.27 or later are fine.",
  remedy: "Keep one of the two.",
  subjects: ["Ingress"],
  reads: ["controllers", "Service"],
  when: hasUnusualClass,
  *run({ snapshot, object: ingress }) {
    const field = ingress.spec?.ingressClassName;
    const annotation = ingress.metadata.annotations?.[CLASS_ANNOTATION];
    if (
      field === undefined ||
      annotation === undefined ||
      (field === annotation && !refusesBothClasses(snapshot))
    )
      return;

    const { controllers, unseen } = claimsFor(snapshot, ingress);
    const readsAnnotation = controllers.some(
      (controller) => knownOf(controller) && !knownOf(controller)?.fieldWins,
    );
    const byField = controllersWithClass(snapshot, ingress, field);
    const keepsRouting =
      byField.length === controllers.length &&
      byField.every(({ id }) => controllers.some((now) => now.id === id));
    // Another controller may not keep the guards that restrict a dashboard today.
    const moves = (name: string): string =>
      (leadsToRayDashboard(snapshot, ingress)
        ? DASHBOARD_WARNING
        : exposureOf(snapshot, ingress)) ??
      `Only the controller of class ${name} serves it afterwards.`;

    const fixes: FixDraft[] = [];
    if (byField.length > 0) {
      const plan = editRoute(snapshot, ingress, [setAnnotation(CLASS_ANNOTATION, undefined)]);
      // For a controller that we do not model, we cannot know which of the two it follows.
      const certain =
        keepsRouting && (field === annotation || byField.every(({ byClass }) => !byClass));
      fixes.push({
        slug: "remove-annotation",
        title: `Remove the annotation and keep class ${field}`,
        plan,
        safe: true,
        consequence: certain ? undefined : moves(field),
      });
    }
    if (
      field !== annotation &&
      snapshot.get("IngressClass", undefined, annotation).state === "present" &&
      controllersWithClass(snapshot, ingress, annotation).length > 0
    ) {
      fixes.push({
        slug: `use-${annotation}`,
        title: `Use class ${annotation}`,
        plan: setClass(snapshot, ingress, annotation),
        consequence: moves(annotation),
      });
    } else if (readsAnnotation) {
      const plan = editRoute(snapshot, ingress, [{ path: CLASS_FIELD, value: undefined }]);
      fixes.push({
        slug: "remove-field",
        title: "Remove ingressClassName and keep the annotation",
        plan,
        consequence: moves(annotation),
      });
    }

    const served = controllers.length > 0 || unseen !== undefined;
    const now =
      controllers.length > 0
        ? `Now served by ${controllers.map(({ name }) => name).join(" and ")}.`
        : served
          ? ""
          : "No controller takes it now.";
    yield fault({
      severity: served && isStored(ingress) ? "warning" : "error",
      at: annotationPath(CLASS_ANNOTATION),
      summary:
        field === annotation
          ? `Ingress ${nameOf(ingress)} sets its class both in the annotation and in the field.`
          : `Ingress ${nameOf(ingress)} has ingressClassName "${field}" but the class annotation "${annotation}".`,
      detail:
        `The API server refuses to create an Ingress like this, so a restore or a fresh deploy fails. Keep either ${CLASS_ANNOTATION} or ingressClassName. ${now}`.trim(),
      urls: ingressUrls(snapshot, [ingress]),
      fixes: fixes.length > 0 ? fixes : classFixes(snapshot, [ingress]),
      blocking: true,
      explains: [CAUSE.class(ingress)],
    });
  },
});
