import { only, unique } from "@/lib/shared/collections";
import { attachmentsOf, classOf, parentSpecAt } from "@/lib/routing/gateway-api";
import { referencesOf, servicesOf } from "@/lib/route-kinds";
import { refTo, type GatewayRoute } from "@/lib/route-kinds/gateway-api/route";
import { secretsOfListeners } from "@/lib/route-kinds/gateway-api/secrets";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import {
  describeRef,
  namespaceOf,
  refKey,
  refOf,
  type FieldPath,
  type ObjectRef,
} from "@/lib/snapshot/refs";
import { listAll, objectAt, present, type Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { gatewayCausesOf, gatewayOf, gatewaysOfClass, type ListenerOwner } from "./gateway-facts";

export const STATUS_KINDS = [
  "GatewayClass",
  "Gateway",
  "ListenerSet",
  "HTTPRoute",
  "GRPCRoute",
  "BackendTLSPolicy",
] as const;

export type StatusHolder = ObjectOf<(typeof STATUS_KINDS)[number]>;

export type StatusCondition = NonNullable<
  NonNullable<ObjectOf<"Gateway">["status"]>["conditions"]
>[number];

/** One list of conditions: an object's own, a listener's, or a route's for one parent. */
export interface StatusReport {
  key: string;
  /** "for listener https", or "" for the object's own. */
  scope: string;
  at: FieldPath;
  conditions: readonly StatusCondition[];
  /** Another report of this object may be healthy, and then traffic still flows. */
  isPartial?: boolean;
  caveat?: string;
  explains: string[];
  causesOf(condition: StatusCondition): string[];
}

function controllerNameOf(snapshot: Snapshot, ref: ObjectRef | undefined): string | undefined {
  const gateway = ref && present(parentSpecAt(snapshot, "Gateway", ref));
  const choice = gateway && classOf(snapshot, gateway);
  return choice?.state === "present" ? choice.controllerName : undefined;
}

function routeReports(snapshot: Snapshot, route: GatewayRoute): StatusReport[] {
  const attachments = attachmentsOf(snapshot, route);
  return (route.status?.parents ?? []).flatMap(
    ({ parentRef, controllerName, conditions = [] }, position): StatusReport[] => {
      const {
        kind = "Gateway",
        namespace = namespaceOf(route),
        name,
        sectionName,
        port,
      } = parentRef ?? {};
      const asked = attachments.find(
        ({ parent, ...each }) =>
          parent.kind === kind &&
          parent.namespace === namespace &&
          parent.name === name &&
          each.sectionName === sectionName &&
          (port === undefined || each.port === port),
      );
      // Controllers leave behind the entries of a parent or a class that is no longer the route's.
      const current = controllerNameOf(snapshot, asked?.gateway);
      if (!asked || (current ?? controllerName) !== controllerName) return [];
      const inherited = [
        CAUSE.attachment(route),
        CAUSE.reachability(route),
        ...gatewayCausesOf(snapshot, route),
      ];
      const ofBackends = [
        CAUSE.references(route),
        ...servicesOf(route).map(({ ref }) => CAUSE.outage(ref)),
      ];
      return [
        {
          key: "",
          scope: `for ${describeRef(asked.parent)}`,
          at: ["status", "parents", position],
          conditions,
          isPartial: !only(attachments) || !current,
          caveat: current
            ? undefined
            : `We cannot see whether ${controllerName} still serves that parent.`,
          explains: [],
          causesOf: ({ type }) =>
            type === "ResolvedRefs"
              ? [...ofBackends, CAUSE.attachment(route)]
              : [...inherited, CAUSE.references(route)],
        },
      ];
    },
  );
}

function ownerReports(snapshot: Snapshot, owner: ListenerOwner): StatusReport[] {
  const gateway = gatewayOf(owner);
  const inherited = [CAUSE.class(gateway), CAUSE.attachment(owner), CAUSE.address(gateway)];
  const causeOf = (name: string): string => CAUSE.listener({ owner: refOf(owner), name });
  const names = (owner.spec?.listeners ?? []).map(({ name }) => name);
  const listeners = (owner.status?.listeners ?? [])
    .filter(({ name }) => names.includes(name))
    .map(({ name, conditions = [] }): StatusReport => ({
      key: name,
      scope: `for listener ${name}`,
      // The listener itself is marked, so that the finding lies on its traces alone.
      at: ["spec", "listeners", names.indexOf(name)],
      conditions,
      explains: [CAUSE.reported(owner)],
      causesOf: () => [causeOf(name), ...inherited],
    }));
  const own: StatusReport = {
    key: "",
    scope: "",
    at: ["status", "conditions"],
    conditions: owner.status?.conditions ?? [],
    explains: [CAUSE.reported(owner)],
    causesOf: () => [...inherited, ...names.map(causeOf), CAUSE.reported(owner)],
  };
  return [...listeners, own];
}

export function reportsOf(snapshot: Snapshot, object: StatusHolder): StatusReport[] {
  switch (object.kind) {
    case "HTTPRoute":
    case "GRPCRoute":
      return routeReports(snapshot, object);
    case "Gateway":
    case "ListenerSet":
      return ownerReports(snapshot, object);
    case "BackendTLSPolicy":
      return (object.status?.ancestors ?? []).map(({ ancestorRef, conditions = [] }, position) => ({
        key: "",
        scope: `for ${ancestorRef?.kind ?? "Gateway"} ${ancestorRef?.name}`,
        at: ["status", "ancestors", position],
        conditions,
        isPartial: true,
        explains: [],
        causesOf: () => [CAUSE.references(object)],
      }));
    case "GatewayClass": {
      const gateways = gatewaysOfClass(snapshot, object);
      // Whether a class waits for its controller has a check of its own.
      const conditions = (object.status?.conditions ?? []).filter(
        ({ status }) => status !== "Unknown",
      );
      return [
        {
          key: "",
          scope: "",
          at: ["status", "conditions"],
          conditions,
          isPartial: gateways.length === 0,
          explains: gateways.map(CAUSE.class),
          causesOf: () => [],
        },
      ];
    }
  }
}

/** What the object names, and so what its controller's verdict rests on. */
function inputsOf(snapshot: Snapshot, object: StatusHolder): ObjectRef[] {
  const namespace = namespaceOf(object);
  switch (object.kind) {
    case "HTTPRoute":
    case "GRPCRoute": {
      const parents = attachmentsOf(snapshot, object).flatMap(({ parent, gateway }) => [
        parent,
        gateway ?? parent,
      ]);
      return [
        { kind: "Namespace", name: namespace },
        ...referencesOf(object).map(({ ref }) => ref),
        ...parents.flatMap((ref) => {
          const parent = objectAt(snapshot, ref) as ListenerOwner | undefined;
          return parent ? [ref, ...inputsOf(snapshot, parent)] : [ref];
        }),
      ];
    }
    case "Gateway":
    case "ListenerSet":
      return [
        gatewayOf(object),
        { kind: "Namespace", name: namespace },
        ...(object.kind === "Gateway"
          ? [{ kind: "GatewayClass" as const, name: object.spec?.gatewayClassName ?? "" }]
          : []),
        ...secretsOfListeners(object).map(({ ref }) => ref),
      ];
    case "BackendTLSPolicy":
      return [
        ...(object.spec?.targetRefs ?? []),
        ...(object.spec?.validation?.caCertificateRefs ?? []),
      ].flatMap(({ group = "", kind = "", name }) => refTo(group, kind, namespace, name) ?? []);
    case "GatewayClass":
      return [];
  }
}

/** In a preview, no controller has seen the change yet, so a status that it could alter proves nothing. */
export function predatesChange(snapshot: Snapshot, object: StatusHolder): boolean {
  const inputs = [refOf(object), ...inputsOf(snapshot, object)];
  const namespaces = unique(inputs.flatMap(({ namespace }) => namespace ?? []));
  // Reading them is also what makes a preview run the check again.
  const grants = namespaces.flatMap(
    (namespace) => listAll(snapshot, "ReferenceGrant", namespace).items,
  );
  for (const ref of inputs) objectAt(snapshot, ref);
  const keys = new Set([...inputs, ...grants.map(refOf)].map(refKey));
  return snapshot.overlaid?.some((ref) => keys.has(refKey(ref))) ?? false;
}

export function holdsStatus(object: KubeObject | undefined): object is StatusHolder {
  return STATUS_KINDS.some((kind) => kind === object?.kind);
}

/** Of all its reports, the conditions that must be True for it to take traffic. */
export function trafficConditionsOf(snapshot: Snapshot, object: StatusHolder): StatusCondition[] {
  return reportsOf(snapshot, object)
    .flatMap(({ conditions }) => conditions)
    .filter(({ type = "" }) => ["Accepted", "ResolvedRefs", "Programmed"].includes(type));
}
