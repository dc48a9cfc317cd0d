import { GATEWAY_GROUP } from "@/lib/route-kinds/gateway-api/route";
import { entryOf, groupBy } from "@/lib/shared/collections";
import {
  describeRef,
  namespaceOf,
  qualifiedName,
  refKey,
  refOf,
  type FieldPath,
  type ObjectRef,
} from "@/lib/snapshot/refs";
import { defineIndex, defineQuery, present, type Snapshot } from "@/lib/snapshot/snapshot";
import { withConflicts, type ListenerConflict } from "./conflicts";
import { bySeniority, parentSpecAt, type Gateway, type ListenerSet } from "./gateways";
import type { GrantTarget, Permission } from "./grants";
import { hostnamesCovering } from "./hostnames";
import { admitsNamespace, type AllowedNamespaces } from "./namespaces";

export interface Listener {
  /** Unique in the cluster. Compare listeners by it. */
  key: string;
  gateway: ObjectRef;
  /** The Gateway or ListenerSet in which it is written, at `field`. */
  owner: ObjectRef;
  field: FieldPath;
  name: string;
  port: number;
  protocol: string;
  /** Empty for any host. */
  hostname: string;
  terminatesTls: boolean;
  certificateRefs: readonly GrantTarget[];
  namespaces: AllowedNamespaces;
  /** The kinds of route that both its protocol and `allowedRoutes.kinds` allow. */
  kinds: readonly string[];
  /** By the specification it is refused, and serves nothing. */
  conflict?: ListenerConflict;
  /** Why we cannot tell whether the Gateway admits its ListenerSet. */
  unseen?: string;
}

const KINDS_BY_PROTOCOL: Record<string, string[]> = {
  HTTP: ["HTTPRoute", "GRPCRoute"],
  HTTPS: ["HTTPRoute", "GRPCRoute"],
  TLS: ["TLSRoute", "TCPRoute"],
  TCP: ["TCPRoute"],
  UDP: ["UDPRoute"],
};

function writtenIn(object: Gateway | ListenerSet, gateway: ObjectRef, unseen?: string): Listener[] {
  const owner = refOf(object);
  return (object.spec?.listeners ?? []).map((written, position) => {
    const { name, port, protocol, hostname = "", tls, allowedRoutes } = written;
    const asked = allowedRoutes?.kinds?.length ? allowedRoutes.kinds : undefined;
    const isAsked = (kind: string): boolean =>
      asked?.some(
        (each) => each.kind === kind && (each.group ?? GATEWAY_GROUP) === GATEWAY_GROUP,
      ) ?? true;
    return {
      key: `${refKey(owner)}/${position}`,
      gateway,
      owner,
      field: ["spec", "listeners", position],
      name,
      port,
      protocol,
      hostname,
      terminatesTls: (protocol === "HTTPS" || protocol === "TLS") && tls?.mode !== "Passthrough",
      certificateRefs: (tls?.certificateRefs ?? []).map(
        ({ group = "", kind = "Secret", namespace = namespaceOf(object), name }) => ({
          group,
          kind,
          namespace,
          name,
        }),
      ),
      namespaces: {
        from: allowedRoutes?.namespaces?.from ?? "Same",
        selector: allowedRoutes?.namespaces?.selector,
      },
      kinds: (entryOf(KINDS_BY_PROTOCOL, protocol) ?? []).filter(isAsked),
      ...(unseen && { unseen }),
    };
  });
}

export function gatewayOfSet(set: ListenerSet): ObjectRef {
  const { namespace = namespaceOf(set), name = "" } = set.spec?.parentRef ?? {};
  return { kind: "Gateway", namespace, name };
}

export function admitsSet(snapshot: Snapshot, gateway: Gateway, set: ListenerSet): Permission {
  const { from = "None", selector } = gateway.spec?.allowedListeners?.namespaces ?? {};
  return admitsNamespace(snapshot, { from, selector }, namespaceOf(gateway), namespaceOf(set));
}

const setsByGateway = defineIndex({
  id: "listenerset-gateway",
  kind: "ListenerSet",
  ignoresStatus: true,
  keys: (set) => [qualifiedName(gatewayOfSet(set))],
});

export interface GatewayListeners {
  /** The Gateway's own, and then those of each ListenerSet that it admits, senior first. */
  items: readonly Listener[];
  /** By `refKey` of the owner. */
  byOwner: ReadonlyMap<string, readonly Listener[]>;
  /** Those without a conflict, by `port/hostname`. */
  byAddress: ReadonlyMap<string, readonly Listener[]>;
  /** Why more ListenerSets may exist. */
  unseen?: string;
}

/** Empty for a Gateway that is not in sight. */
export const listenersOf = defineQuery(
  "gateway-listeners",
  qualifiedName,
  (snapshot: Snapshot, ref: ObjectRef): GatewayListeners => {
    const gateway = present(parentSpecAt(snapshot, "Gateway", ref));
    const owners = gateway ? [writtenIn(gateway, refOf(gateway))] : [];
    let unseen: string | undefined;
    if (gateway && (gateway.spec?.allowedListeners?.namespaces?.from ?? "None") !== "None") {
      const sets = snapshot.find(setsByGateway, qualifiedName(ref));
      unseen = sets.unseen;
      for (const set of [...sets.items].sort(bySeniority)) {
        const admitted = admitsSet(snapshot, gateway, set);
        const reason = admitted.state === "unseen" ? admitted.reason : undefined;
        if (admitted.state !== "refused") owners.push(writtenIn(set, refOf(gateway), reason));
      }
    }
    const items = withConflicts(owners);
    return {
      items,
      byOwner: groupBy(items, ({ owner }) => refKey(owner)),
      byAddress: groupBy(
        items.filter(({ conflict, protocol }) => !conflict && protocol !== "UDP"),
        ({ port, hostname }) => `${port}/${hostname}`,
      ),
      unseen,
    };
  },
);

/** Isolation: the one listener of a port to which a host, or a wildcard, belongs. */
export function listenerFor(
  { byAddress }: GatewayListeners,
  port: number,
  hostname: string,
): Listener | undefined {
  for (const name of [...hostnamesCovering(hostname), ""]) {
    const [listener] = byAddress.get(`${port}/${name}`) ?? [];
    if (listener) return listener;
  }
  return undefined;
}

/** "listener https of Gateway infra/edge" */
export function describeListener({ name, owner }: Pick<Listener, "name" | "owner">): string {
  return `listener ${name} of ${describeRef(owner)}`;
}

/** Undefined for a listener without a conflict. */
export function describeConflict(listener: Listener): string | undefined {
  const { conflict, port, protocol, hostname } = listener;
  if (!conflict) return undefined;
  const shared =
    conflict.cause === "protocol"
      ? `${protocol} and ${conflict.with.protocol} cannot share port ${port}`
      : `both take ${hostname || "any host"} on port ${port}`;
  return `The ${describeListener(listener)} conflicts with ${describeListener(conflict.with)}: ${shared}.`;
}
