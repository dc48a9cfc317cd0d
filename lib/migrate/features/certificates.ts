import { controllerContainerOf, workloadOf } from "@/lib/routing/controllers";
import { flagsOf } from "@/lib/routing/flags";
import { asksCertManager } from "@/lib/routing/issuer-annotations";
import { serverOf, type NginxController, type Server } from "@/lib/routing/models/nginx";
import { wildcardOf } from "@/lib/routing/rules";
import { certificateCovers, certificateOf } from "@/lib/snapshot/certificates";
import { describeRef, namespaceOf, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Conversion, Site } from "../site";
import type { HostCertificate } from "../types";

function defaultSecretOf(snapshot: Snapshot, controller: NginxController): ObjectRef | undefined {
  const workload = controller.settings.hasDefaultCertificate && workloadOf(snapshot, controller);
  const container = workload && controllerContainerOf(workload);
  const flag = container
    ? flagsOf(snapshot, workload, container).get("default-ssl-certificate")
    : "";
  const [, namespace, name] = /^([\w.-]+)\/([\w.-]+)$/.exec(flag ?? "") ?? [];
  return name ? { kind: "Secret", namespace, name } : undefined;
}

/** The oldest entry that lists the host, or else whose certificate may name it. */
function secretFor(
  snapshot: Snapshot,
  server: Server | undefined,
  host: string,
): ObjectRef | undefined {
  const entries = (server?.hasTls ? server.ingresses : []).flatMap(({ ingress }) =>
    (ingress.spec?.tls ?? []).flatMap(({ hosts = [], secretName: name }) =>
      name ? { hosts, name, namespace: namespaceOf(ingress) } : [],
    ),
  );
  const entry =
    entries.find(({ hosts }) => hosts.includes(host)) ??
    entries.find(({ hosts, namespace, name }) => {
      const certificate = certificateOf(snapshot, namespace, name);
      return certificate.state === "valid"
        ? certificateCovers(certificate.names, host)
        : hosts.length === 0 || certificateCovers(hosts, host);
    });
  return entry && { kind: "Secret", namespace: entry.namespace, name: entry.name };
}

/** The certificate that nginx presents for the host. */
export function certificateFor({ snapshot }: Conversion, site: Site): Site["certificate"] {
  const { controller, server, host } = site;
  const wildcard = wildcardOf(host);
  const own =
    secretFor(snapshot, server, host) ??
    (wildcard
      ? secretFor(snapshot, serverOf(snapshot, controller, wildcard), wildcard)
      : undefined);
  const fallback = defaultSecretOf(snapshot, controller);
  const isMissing = own && snapshot.get("Secret", own.namespace, own.name).state === "absent";
  if (isMissing && !fallback)
    site.changes.add(
      `${describeRef(own)} does not exist, so the host has no certificate. Create it before DNS moves.`,
    );
  if (fallback && (!own || isMissing)) return { secret: fallback, isDefault: true };
  return own && { secret: own, isDefault: false };
}

export function certificatesOf(
  snapshot: Snapshot,
  { certificate, server }: Site,
): HostCertificate[] {
  if (!certificate) return [];
  const { secret } = certificate;
  // cert-manager names the Certificate of an annotated Ingress after its Secret.
  const made = present(snapshot.get("Certificate", secret.namespace, secret.name));
  const owner = made?.metadata.ownerReferences?.find(({ kind }) => kind === "Ingress");
  const asking = server.ingresses.find(
    ({ ingress }) =>
      asksCertManager(ingress) &&
      namespaceOf(ingress) === secret.namespace &&
      ingress.spec?.tls?.some(({ secretName }) => secretName === secret.name),
  );
  const renewedThrough: ObjectRef | undefined = made
    ? owner && { kind: "Ingress", namespace: secret.namespace, name: owner.name }
    : asking && refOf(asking.ingress);
  return [{ secret, ...(renewedThrough && { renewedThrough }) }];
}

export function renewalSteps({ secret, renewedThrough }: HostCertificate): string[] {
  return renewedThrough
    ? [
        `${describeRef(secret)} is renewed through ${describeRef(renewedThrough)}. Before that goes, give it a Certificate of its own, with a solver that works at the new address.`,
      ]
    : [];
}
