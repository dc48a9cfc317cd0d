import { asksCertManager } from "@/lib/routing/issuer-annotations";
import { listOf } from "@/lib/shared/text";
import type { Listener } from "@/lib/routing/gateway-api";
import { isNginx } from "@/lib/routing/models/nginx";
import { adapterOf, hostsOf } from "@/lib/route-kinds";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import { knownOf } from "@/lib/routing/models/ingress-spec";
import { certificateCovers, certificateOf } from "@/lib/snapshot/certificates";
import type { Ingress, ObjectOf } from "@/lib/snapshot/objects";
import { namespaceOf, type FieldPath, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import type { Fault } from "../define";
import { claimsFor } from "../ingress-facts";
import type { Evidence } from "../types";
import { listenerEntriesOf } from "./listener-entries";

/** Looking at every route of a crowded host, for each of them, would take quadratic time. */
const MOST_NEIGHBOURS = 100;

export const TLS_HOLDER_KINDS = ["Ingress", "IngressRoute", "Gateway", "ListenerSet"] as const;

/** An object that names certificates. */
export type TlsHolder = ObjectOf<(typeof TLS_HOLDER_KINDS)[number]>;

export interface TlsEntry {
  /** The Secret's name, or with its namespace if that is not the holder's. */
  key: string;
  at: FieldPath;
  secret: ObjectRef & { namespace: string };
  /** The rule hosts that it is meant for. */
  hosts: string[];
  urls: string[];
  certificate: ReturnType<typeof certificateOf>;
  /** The holder asks cert-manager to fill this Secret. */
  isRequested: boolean;
  /** Those that name it, on a Gateway or ListenerSet. */
  listeners?: readonly Listener[];
}

export function tlsEntriesOf(snapshot: Snapshot, holder: TlsHolder): TlsEntry[] {
  if (holder.kind === "Ingress") return ingressEntriesOf(snapshot, holder);
  if (holder.kind !== "IngressRoute") return listenerEntriesOf(snapshot, holder);
  const name = holder.spec?.tls?.secretName;
  return name && claimsFor(snapshot, holder).controllers.length > 0
    ? [routeEntry(snapshot, holder, ["spec", "tls"], name, hostsOf(holder).filter(Boolean))]
    : [];
}

/** A TLS finding gives an example URL for at most this many hosts. */
export const MOST_TLS_URLS = 3;

export function httpsUrls(hosts: readonly string[]): string[] {
  return hosts.slice(0, MOST_TLS_URLS).map((host) => `https://${host.replace("*", "example")}/`);
}

function routeEntry(
  snapshot: Snapshot,
  route: TlsHolder,
  block: FieldPath,
  name: string,
  hosts: string[],
): TlsEntry {
  return {
    key: name,
    at: [...block, "secretName"],
    secret: { kind: "Secret", namespace: namespaceOf(route), name },
    hosts,
    urls: httpsUrls(hosts),
    certificate: certificateOf(snapshot, namespaceOf(route), name),
    isRequested: asksCertManager(route),
  };
}

/** What a fault in the entry's Secret means for clients, and for the listeners that name it. */
export function withoutCertificate({
  listeners,
}: TlsEntry): Pick<Fault, "evidence" | "explains"> & { effect?: string } {
  if (!listeners) return {};
  return {
    effect: `HTTPS fails on listener ${listOf(listeners.map(({ name }) => name))}.`,
    evidence: otherListenersOf({ listeners }),
    explains: listeners.map(CAUSE.listener),
  };
}

/** The finding itself marks the first listener that names the Secret. */
export function otherListenersOf({ listeners = [] }: Pick<TlsEntry, "listeners">): Evidence[] {
  return listeners
    .slice(1)
    .map(({ owner, field }) => ({ object: owner, field: [...field, "tls"] }));
}

/** The `spec.tls` entries whose Secret the Ingress's controller reads from its namespace. */
function ingressEntriesOf(snapshot: Snapshot, ingress: Ingress): TlsEntry[] {
  const tls = ingress.spec?.tls;
  if (!tls?.length || ingress.notes?.predicted) return [];
  const annotations = Object.entries(ingress.metadata.annotations ?? {});
  const unused = annotations.some(
    ([key, value]) =>
      (/\/(ssl-passthrough|canary)$/.test(key) && value === "true") ||
      key.endsWith("/router.tls.certresolver"),
  );
  const reads = claimsFor(snapshot, ingress).controllers.some(
    (controller) => !controller.byClass || knownOf(controller)?.readsSecrets,
  );
  if (unused || !reads) return [];

  const named = hostsOf(ingress).filter(Boolean);
  return tls.flatMap(({ secretName, hosts: listed = [] }, position) => {
    if (!secretName) return [];
    const hosts =
      listed.length === 0 && tls.length === 1
        ? named
        : named.filter((host) => certificateCovers(listed, host));
    return routeEntry(snapshot, ingress, ["spec", "tls", position], secretName, hosts);
  });
}

/** What a client gets in place of the entry's certificate, when that may well be a good one. */
export function fallbackFor(
  snapshot: Snapshot,
  holder: TlsHolder,
  hosts: readonly string[],
): string | undefined {
  if (holder.kind === "Gateway" || holder.kind === "ListenerSet") return undefined;
  const covered = (host: string): boolean =>
    routesOnHost(snapshot, host)
      .items.slice(0, MOST_NEIGHBOURS)
      .flatMap((other) => adapterOf(other).references(other))
      .some(({ ref: { kind, namespace = "", name } }) => {
        const certificate =
          kind === "Secret" ? certificateOf(snapshot, namespace, name) : undefined;
        return certificate?.state === "valid" && certificateCovers(certificate.names, host);
      });
  if (hosts.length > 0 && hosts.every(covered))
    return "Another TLS entry has a certificate for the host, which the controller may serve instead.";
  const hasDefault = claimsFor(snapshot, holder).controllers.some(
    (controller) => isNginx(controller) && controller.settings.hasDefaultCertificate,
  );
  return hasDefault
    ? "The controller serves its --default-ssl-certificate instead, which we did not read."
    : undefined;
}
