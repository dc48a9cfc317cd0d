import { annotationPath, nameOf } from "@/lib/snapshot/refs";
import { defineCheck, fault } from "../define";
import { ingressUrls, nginxViewOf } from "../ingress-facts";
import { hasSuspectAnnotations } from "./suspect";

export const annotationReferenceBroken = defineCheck({
  id: "annotation-reference-broken",
  family: "Annotations",
  severity: "error",
  title: "Annotation names an object that cannot be used",
  description:
    "`auth-secret`, `proxy-ssl-secret`, `custom-headers` or `auth-tls-secret` names something that is missing or in a forbidden namespace. ingress-nginx then denies the Ingress with 503, or for the last one the whole host with 403.",
  remedy: "Create the object in the Ingress's namespace.",
  subjects: ["Ingress"],
  when: hasSuspectAnnotations,
  *run({ snapshot, object: ingress }) {
    const view = nginxViewOf(snapshot, ingress);
    const { denied, forbidden, dropped } = view?.loaded ?? {};
    for (const rejection of dropped ? [] : [denied, forbidden]) {
      if (rejection?.cause !== "reference" || !rejection.annotation) continue;
      yield fault({
        key: rejection.annotation,
        severity: view?.controller.settings.certain ? "error" : "warning",
        at: annotationPath(rejection.annotation),
        summary: `On Ingress ${nameOf(ingress)}, ${rejection.reason}.`,
        detail: [
          rejection === denied
            ? "Every path of the Ingress answers 503."
            : "Every request to its hosts answers 403.",
          ...(view?.controller.assumptions ?? []),
        ].join(" "),
        urls: ingressUrls(snapshot, [ingress]),
      });
    }
  },
});
