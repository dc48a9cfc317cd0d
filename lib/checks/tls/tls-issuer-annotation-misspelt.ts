import { asksCertManager, ISSUER_KEYS, REQUESTING_KINDS } from "@/lib/routing/issuer-annotations";
import { closest } from "@/lib/shared/text";
import { annotationPath, describe } from "@/lib/snapshot/refs";
import { renameFix } from "../nginx/annotations/rename";
import { CAUSE } from "../causes";
import { defineCheck, fault } from "../define";
import { hasTls } from "../preconditions";

const KEYS = Object.values(ISSUER_KEYS);

export const tlsIssuerAnnotationMisspelt = defineCheck({
  id: "tls-issuer-annotation-misspelt",
  family: "TLS",
  severity: "warning",
  title: "cert-manager annotation is misspelt or outdated",
  description:
    "An Ingress, Gateway or ListenerSet names its issuer under a mistyped key, or under the old `certmanager.k8s.io/` prefix, and under no key that cert-manager reads.",
  remedy: "Use `cert-manager.io/cluster-issuer` or `cert-manager.io/issuer`.",
  subjects: REQUESTING_KINDS,
  reads: ["controllers", "Service"],
  when: hasTls,
  *run({ snapshot, object: holder }) {
    if (!hasTls({ snapshot, object: holder }) || asksCertManager(holder)) return;
    for (const key of Object.keys(holder.metadata.annotations ?? {})) {
      const modern = key.replace(/^certmanager\.k8s\.io\//, "cert-manager.io/");
      const meant = KEYS.find((known) => known === modern) ?? closest(modern, KEYS)[0];
      if (!meant || meant === key) continue;
      yield fault({
        key,
        at: annotationPath(key),
        summary: `cert-manager does not read the annotation ${key} on ${describe(holder)}.`,
        detail: `No certificate is issued or renewed because of it. You probably meant ${meant}.`,
        fixes: [
          {
            ...renameFix(snapshot, holder, key, meant),
            consequence:
              "cert-manager requests a certificate and writes it to the TLS Secret, replacing any that is there.",
          },
        ],
        explains: [CAUSE.certificate(holder)],
      });
    }
  },
});
