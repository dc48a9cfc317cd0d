import {
  hostnamesOf,
  parentNamedBy,
  type AttachingRoute,
} from "@/lib/route-kinds/gateway-api/route";
import { flatMap, unique, uniqueBy } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { hasPlaceholder } from "@/lib/snapshot/placeholders";
import {
  describeRef,
  namespaceOf,
  refKey,
  type FieldPath,
  type ObjectRef,
} from "@/lib/snapshot/refs";
import { defineQuery, type Snapshot } from "@/lib/snapshot/snapshot";
import { parentSpecAt } from "./gateways";
import { intersectHostnames } from "./hostnames";
import { admitsSet, gatewayOfSet, listenersOf, type Listener } from "./listeners";
import { admitsNamespace } from "./namespaces";

export type { AttachingRoute };

export interface AttachedListener {
  listener: Listener;
  /** What the route and the listener have in common. "" is any host. */
  hostnames: readonly string[];
  /** Why we cannot tell whether the listener takes the route, as a sentence. */
  unseen?: string;
}

/** `listener-set`: the parent is a ListenerSet whose Gateway is missing or does not admit it. */
export type AttachmentCause =
  "parent" | "listener-set" | "section" | "port" | "kind" | "namespace" | "hostname";

type Outcome =
  | { state: "attached" }
  /** `candidates` passed every earlier test, in the order of `AttachmentCause`. */
  | { state: "refused"; cause: AttachmentCause; reason: string; candidates: readonly Listener[] }
  | { state: "unseen"; reason: string };

/** What becomes of one parentRef. The Gateway's class, conflicts and certificates play no part. */
export type Attachment = Outcome & {
  field: FieldPath;
  /** A Gateway or a ListenerSet. */
  parent: ObjectRef;
  sectionName?: string;
  port?: number;
  /** The parent, or the ListenerSet's own. Missing when that Gateway is not in sight. */
  gateway?: ObjectRef;
  /** Empty when refused. When unseen, those that may take it. */
  listeners: readonly AttachedListener[];
};

function refused(cause: AttachmentCause, reason: string, candidates: readonly Listener[]): Outcome {
  return { state: "refused", cause, reason, candidates };
}

interface Parent {
  gateway?: ObjectRef;
  listeners: readonly Listener[];
  failure?: Outcome;
}

const parentAt = defineQuery(
  "gateway-parent",
  refKey,
  (snapshot: Snapshot, ref: ObjectRef): Parent => {
    const lacking = (missing: ObjectRef, found: { state: string; reason?: string }): Parent => ({
      listeners: [],
      failure:
        found.state === "unseen"
          ? { state: "unseen", reason: `${describeRef(missing)} is not in sight: ${found.reason}` }
          : refused(
              missing === ref ? "parent" : "listener-set",
              `${describeRef(missing)} does not exist.`,
              [],
            ),
    });
    const set = ref.kind === "ListenerSet" ? parentSpecAt(snapshot, "ListenerSet", ref) : undefined;
    if (set && set.state !== "present") return lacking(ref, set);
    const gateway = set ? gatewayOfSet(set.value) : ref;
    const found = parentSpecAt(snapshot, "Gateway", gateway);
    if (found.state !== "present") return lacking(gateway, found);
    if (set && admitsSet(snapshot, found.value, set.value).state === "refused") {
      const reason = `The allowedListeners of ${describeRef(gateway)} do not admit ${describeRef(ref)}.`;
      return { gateway, listeners: [], failure: refused("listener-set", reason, []) };
    }
    return { gateway, listeners: listenersOf(snapshot, gateway).byOwner.get(refKey(ref)) ?? [] };
  },
);

type Selection = Pick<Attachment, "parent" | "sectionName" | "port">;

function select(
  snapshot: Snapshot,
  route: AttachingRoute,
  { parent, sectionName, port }: Selection,
  all: readonly Listener[],
): Outcome & Pick<Attachment, "listeners"> {
  const fail = (...why: Parameters<typeof refused>): Outcome & { listeners: [] } => ({
    ...refused(...why),
    listeners: [],
  });
  const unseen = (reason: string): Outcome & { listeners: [] } => ({
    state: "unseen",
    reason,
    listeners: [],
  });
  const none = (what: string): string =>
    sectionName
      ? `Listener ${sectionName} of ${describeRef(parent)} does not ${what}.`
      : `The listeners of ${describeRef(parent)}${port ? ` on port ${port}` : ""} do not ${what}.`;

  const named = sectionName ? all.filter(({ name }) => name === sectionName) : all;
  if (named.length === 0) {
    if ([sectionName ?? "", ...all.map(({ name }) => name)].some(hasPlaceholder))
      return unseen(`A placeholder decides which listener of ${describeRef(parent)} is meant.`);
    const what = sectionName ? `listener named ${sectionName}` : "listener";
    return fail("section", `${describeRef(parent)} has no ${what}.`, all);
  }
  const onPort = port === undefined ? named : named.filter((listener) => listener.port === port);
  if (onPort.length === 0) {
    const reason = sectionName
      ? none(`use port ${port}`)
      : `${describeRef(parent)} has no listener on port ${port}.`;
    return fail("port", reason, named);
  }
  const ofKind = onPort.filter(({ kinds }) => kinds.includes(route.kind));
  if (ofKind.length === 0) return fail("kind", none(`allow the kind ${route.kind}`), onPort);

  const namespace = namespaceOf(route);
  const written = hostnamesOf(route);
  const admitting: Listener[] = [];
  const sharing: Listener[] = [];
  const listeners = flatMap(ofKind, (listener): AttachedListener[] => {
    const { namespaces, owner, hostname } = listener;
    const hostnames = unique(written.flatMap((each) => intersectHostnames(each, hostname) ?? []));
    if (hostnames.length > 0) sharing.push(listener);
    const admitted = admitsNamespace(snapshot, namespaces, owner.namespace, namespace);
    if (admitted.state === "refused") return [];
    admitting.push(listener);
    if (hostnames.length === 0) return [];
    const reason = admitted.state === "unseen" ? admitted.reason : listener.unseen;
    if (!reason) return [{ listener, hostnames }];
    const why = `We cannot tell whether listener ${listener.name} of ${describeRef(owner)} takes routes from namespace ${namespace}: ${reason}`;
    return [{ listener, hostnames, unseen: why }];
  });
  if (listeners.some((each) => !each.unseen)) return { state: "attached", listeners };
  if (listeners[0]?.unseen) return { state: "unseen", reason: listeners[0].unseen, listeners };
  if ([...written, ...admitting.map(({ hostname }) => hostname)].some(hasPlaceholder))
    if (admitting.length > 0)
      return unseen(`A placeholder decides whether ${describeRef(parent)} takes its hostnames.`);

  // A listener for its hostname is the one that was meant, whatever the others would admit.
  if (sharing.length > 0 && admitting.length > 0) {
    const names = listOf(sharing.map(({ name }) => name));
    const reason = `The listeners of ${describeRef(parent)} for its hostnames (${names}) do not allow routes from namespace ${namespace}.`;
    return fail("namespace", reason, sharing);
  }
  if (admitting.length === 0) {
    const reason = none(`allow routes from namespace ${namespace}`);
    return fail("namespace", reason, sharing.length > 0 ? sharing : ofKind);
  }
  const served = listOf(unique(admitting.map(({ hostname }) => hostname)));
  return fail("hostname", none(`serve ${listOf(written)}, only ${served}`), admitting);
}

/**
 * One for each parentRef that names a Gateway or a ListenerSet. It reads only cached parents, so
 * it is cheap, and the route need not be in the snapshot.
 */
export function attachmentsOf(snapshot: Snapshot, route: AttachingRoute): Attachment[] {
  return flatMap(route.spec?.parentRefs ?? [], (written, position): Attachment[] => {
    const parent = parentNamedBy(route, written);
    if (!parent) return [];
    const { sectionName, port } = written;
    const { gateway, listeners, failure } = parentAt(snapshot, parent);
    const field = ["spec", "parentRefs", position];
    const asked = { parent, sectionName, port, gateway };
    return [
      failure
        ? { field, ...asked, ...failure, listeners: [] }
        : { field, ...asked, ...select(snapshot, route, asked, listeners) },
    ];
  });
}

/** The listeners that take the route, or may, each once. */
export function attachedListenersOf(snapshot: Snapshot, route: AttachingRoute): AttachedListener[] {
  return uniqueBy(
    flatMap(attachmentsOf(snapshot, route), ({ listeners }) => listeners),
    ({ listener }) => listener.key,
  );
}
