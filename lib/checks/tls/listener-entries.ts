import { groupBy, unique } from "@/lib/shared/collections";
import {
  attachedListenersOf,
  certificatesOf,
  gatewayRoutesNaming,
  listenerFor,
  listenersOf,
  requestsCertificates,
  type Listener,
} from "@/lib/routing/gateway-api";
import { certificateCovers, certificateOf } from "@/lib/snapshot/certificates";
import { namespaceOf, qualifiedName, refKey, type ObjectRef } from "@/lib/snapshot/refs";
import { defineQuery, type Snapshot } from "@/lib/snapshot/snapshot";
import { ownListenersOf, type ListenerOwner } from "../gateway-api/gateway-facts";
import { httpsUrls, type TlsEntry } from "./tls-entries";

const IGNORED_LISTENERS = "cert-manager.io/ignore-tls-listeners";

/** By listener, the hosts that its routes name in full and that no narrower listener takes. */
const routedHostsOf = defineQuery(
  "routed-hosts",
  refKey,
  (snapshot: Snapshot, owner: ObjectRef) => {
    const pairs = gatewayRoutesNaming(snapshot, owner)
      .flatMap((route) => attachedListenersOf(snapshot, route))
      .flatMap(({ listener, hostnames, unseen }) =>
        unseen ? [] : hostnames.map((host) => ({ listener, host })),
      )
      .filter(
        ({ listener, host }) =>
          /^[^*]/.test(host) &&
          listenerFor(listenersOf(snapshot, listener.gateway), listener.port, host)?.key ===
            listener.key,
      );
    return groupBy(pairs, ({ listener }) => listener.key);
  },
);

function hostsOf(snapshot: Snapshot, { key, owner, hostname }: Listener): string[] {
  if (/^[^*]/.test(hostname)) return [hostname];
  return (routedHostsOf(snapshot, owner).get(key) ?? []).map(({ host }) => host);
}

/** One for each Secret. One that lacks its ReferenceGrant has a check of its own. */
export function listenerEntriesOf(snapshot: Snapshot, holder: ListenerOwner): TlsEntry[] {
  const ignored = holder.metadata.annotations?.[IGNORED_LISTENERS]?.split(",").map((name) =>
    name.trim(),
  );
  const uses = ownListenersOf(snapshot, holder).flatMap((listener) =>
    certificatesOf(snapshot, listener)
      .filter((each) => {
        const { group, kind, namespace, name } = each.target;
        if (group !== "" || kind !== "Secret") return false;
        const isRefused = each.state === "invalid" && each.cause === "grant";
        return !isRefused || snapshot.get("Secret", namespace, name).state === "absent";
      })
      .map(({ target, field }) => ({ listener, target, field })),
  );
  return [...groupBy(uses, ({ target }) => qualifiedName(target))].flatMap(
    ([id, group]): TlsEntry[] => {
      const [first] = group;
      if (!first) return [];
      const { namespace, name } = first.target;
      const isLocal = namespace === namespaceOf(holder);
      const listeners = unique(group.map(({ listener }) => listener));
      // Of a listener's several certificates, any one may be the host's.
      const hosts = listeners.flatMap((listener) => {
        const others = listener.certificateRefs
          .filter((other) => qualifiedName(other) !== id)
          .map((other) => certificateOf(snapshot, other.namespace, other.name));
        return hostsOf(snapshot, listener).filter((host) =>
          others.every((other) => other.state === "valid" && !certificateCovers(other.names, host)),
        );
      });
      return [
        {
          key: isLocal ? name : id,
          at: [...first.field, "name"],
          secret: { kind: "Secret", namespace, name },
          hosts: unique(hosts),
          urls: httpsUrls(unique(hosts)),
          certificate: certificateOf(snapshot, namespace, name),
          isRequested:
            isLocal &&
            requestsCertificates(snapshot, first.listener) &&
            listeners.some((each) => each.hostname !== "" && !ignored?.includes(each.name)),
          listeners,
        },
      ];
    },
  );
}
