import { requestsCertificates } from "@/lib/routing/gateway-api";
import { closest, listOf } from "@/lib/shared/text";
import { editRoute } from "@/lib/owners/edits";
import { isRoute } from "@/lib/route-kinds";
import { runningControllers } from "@/lib/routing/controllers";
import { isTraefik } from "@/lib/routing/models/traefik";
import { certificateCovers } from "@/lib/snapshot/certificates";
import { describeRef, describe, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { defineIndex } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked } from "../define";
import { claimsFor } from "../ingress-facts";
import { candidatesNear } from "../near-names";
import { hasTls } from "../preconditions";
import { certificatesFor } from "./certificates";
import { fallbackFor, TLS_HOLDER_KINDS, tlsEntriesOf, withoutCertificate } from "./tls-entries";

const MOST_SUGGESTIONS = 3;

const secretsByName = defineIndex({
  id: "secret-name",
  kind: "Secret",
  keys: ({ metadata }) => [metadata.name],
  selections: (name) => [{ name }],
});

export const tlsSecretMissing = defineCheck({
  id: "tls-secret-missing",
  family: "TLS",
  severity: "error",
  title: "TLS Secret does not exist",
  description:
    "An Ingress, an IngressRoute or a listener names a Secret that does not exist. The finding points out a near-miss name or a namesake elsewhere. It is advice when a default certificate or another entry stands in, and a warning on Traefik, whose default store we do not read. Secrets that cert-manager will make, and controllers that keep certificates elsewhere, are left alone.",
  remedy: "Create or copy the Secret in that namespace.",
  subjects: TLS_HOLDER_KINDS,
  reads: ["controllers", "certificates", "Certificate"],
  when: hasTls,
  *run({ snapshot, object: holder }) {
    for (const entry of tlsEntriesOf(snapshot, holder)) {
      const { secret, at } = entry;
      const found = snapshot.get("Secret", secret.namespace, secret.name);
      if (found.state === "unseen") yield notChecked(describeRef(secret), found.reason);
      if (
        found.state !== "absent" ||
        entry.isRequested ||
        certificatesFor(snapshot, entry).items.length > 0
      )
        continue;

      const elsewhere = snapshot.find(secretsByName, secret.name).items.slice(0, MOST_SUGGESTIONS);
      const similar = closest(
        secret.name,
        candidatesNear(snapshot, "Secret", secret.namespace, secret.name)
          .filter(({ type }) => type === undefined || type === "kubernetes.io/tls")
          .filter(({ notes }) => {
            const known = notes?.certificate;
            return (
              known?.state !== "valid" ||
              entry.hosts.every((host) => certificateCovers(known.names, host))
            );
          })
          .map(({ metadata }) => metadata.name),
      );
      const fallback = fallbackFor(snapshot, holder, entry.hosts);
      const controllers = isRoute(holder) ? claimsFor(snapshot, holder).controllers : [];
      const onTraefik = holder.kind === "IngressRoute" || controllers.some(isTraefik);
      const mayHaveDefault =
        !fallback &&
        controllers.some(({ workload }) => !workload) &&
        runningControllers(snapshot).unseen !== undefined;
      const { effect, ...marks } = withoutCertificate(entry);
      const [listener] = entry.listeners ?? [];
      const isSkipped = listener && requestsCertificates(snapshot, listener);
      const advice = listener
        ? ": name that namespace in the certificateRef, with a ReferenceGrant there, or copy it"
        : `, but an ${holder.kind} can only use its own namespace's: copy it`;
      const hints = [
        fallback ??
          effect ??
          "Routing still works, but clients get the controller's default certificate, which is self-signed unless you set one.",
        isSkipped &&
          "cert-manager makes a certificate only for a listener that has a hostname, and a Secret in its own namespace.",
        mayHaveDefault && "We cannot see whether the controller has one.",
        elsewhere.length > 0 &&
          `A Secret of that name is in another namespace (${listOf(elsewhere.map(namespaceOf))})${advice} to ${secret.namespace}.`,
        similar.length > 0 && `The namespace has ${listOf(similar)}.`,
      ];
      yield fault({
        ...marks,
        key: entry.key,
        severity: fallback ? "info" : onTraefik || mayHaveDefault ? "warning" : "error",
        at,
        summary: `The TLS Secret ${entry.key} of ${describe(holder)} does not exist${entry.key === secret.name ? " in its namespace" : ""}.`,
        detail: hints.filter(Boolean).join(" "),
        related: elsewhere.map(refOf),
        urls: entry.urls,
        symptomOf: [CAUSE.certificate(holder)],
        fixes: similar.slice(0, MOST_SUGGESTIONS).map((name) => ({
          slug: `use-${name}`,
          title: `Use Secret ${name}`,
          plan: editRoute(snapshot, holder, [{ path: at, value: name }]),
          consequence:
            "We read only certificates that a route or a listener names, so this one may not have been checked.",
        })),
      });
    }
  },
});
