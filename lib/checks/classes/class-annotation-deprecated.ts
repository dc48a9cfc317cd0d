import { isAcmeSolver } from "@/lib/owners/generated";
import { annotationPath, nameOf } from "@/lib/snapshot/refs";
import { present } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { defineCheck, fault } from "../define";
import { claimsFor } from "../ingress-facts";
import { hasUnusualClass } from "../preconditions";
import { controllersWithClass, setClass } from "./class-choices";

export const classAnnotationDeprecated = defineCheck({
  id: "class-annotation-deprecated",
  family: "Classes",
  severity: "info",
  title: "Deprecated class annotation",
  description:
    "A served Ingress chooses its class only with `kubernetes.io/ingress.class`. It is not reported where the annotation is the only way: on GKE, on a RayCluster, and on Argo CD's ApplicationSet webhook.",
  remedy: "Move the value to `spec.ingressClassName`.",
  subjects: ["Ingress"],
  reads: ["controllers"],
  when: hasUnusualClass,
  *run({ snapshot, object: ingress }) {
    const annotation = ingress.metadata.annotations?.[CLASS_ANNOTATION];
    if (
      annotation === undefined ||
      ingress.spec?.ingressClassName !== undefined ||
      isAcmeSolver(ingress)
    )
      return;
    const { controllers } = claimsFor(snapshot, ingress);
    if (controllers.length === 0 || annotation.startsWith("gce")) return;
    if (
      ingress.metadata.ownerReferences?.some(({ kind }) => kind === "ArgoCD") &&
      ingress.metadata.name.endsWith("-applicationset-controller")
    )
      return;

    const ids = (list: typeof controllers): string => list.map(({ id }) => id).join();
    const ingressClass = present(snapshot.get("IngressClass", undefined, annotation));
    const parameters = ingressClass?.spec?.parameters;
    const consequence =
      parameters &&
      `The class's ${parameters.kind} ${parameters.name} may then apply and override annotations. We did not read it.`;
    const equivalent =
      ingressClass !== undefined &&
      ids(controllersWithClass(snapshot, ingress, annotation)) === ids(controllers);
    yield fault({
      at: annotationPath(CLASS_ANNOTATION),
      summary: `Ingress ${nameOf(ingress)} chooses its class with the deprecated annotation.`,
      detail: `It works, but ${CLASS_ANNOTATION} has been replaced by spec.ingressClassName.${equivalent ? "" : ` The field needs an IngressClass of the same controller, and we see none named ${annotation}.`}`,
      fixes: equivalent
        ? [
            {
              slug: "use-field",
              title: `Move "${annotation}" to ingressClassName`,
              plan: setClass(snapshot, ingress, annotation),
              safe: true,
              consequence,
            },
          ]
        : [],
    });
  },
});
