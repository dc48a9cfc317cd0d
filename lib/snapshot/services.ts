import type { EndpointSlice, Ingress, Service, ServicePort } from "./objects";
import { describePlaceholder, mayBecome, placeholdersOf } from "./placeholders";
import { namespaceOf } from "./refs";
import { labelPairs, hasLabels } from "./selectors";
import { defineIndex, type Listing, type Snapshot } from "./snapshot";
import { vagueObjects, whyEndpointsUnseen } from "./unapplied";

export const SERVICE_NAME_LABEL = "kubernetes.io/service-name";

const slicesByService = defineIndex({
  id: "slice-service",
  kind: "EndpointSlice",
  namespaced: true,
  keys: (slice) => [slice.metadata.labels?.[SERVICE_NAME_LABEL] ?? ""],
  selections: (name) => [{ label: `${SERVICE_NAME_LABEL}=${name}` }],
});

export function slicesOf(snapshot: Snapshot, service: Service): Listing<EndpointSlice> {
  return snapshot.find(slicesByService, service.metadata.name, namespaceOf(service));
}

export function portsOf(service: Service): ServicePort[] {
  return service.spec?.ports ?? [];
}

export function isTcp({ protocol = "TCP" }: { protocol?: string }): boolean {
  return protocol === "TCP";
}

export function targetPortOf(port: ServicePort): number | string {
  return port.targetPort || port.port;
}

export function describePort({ name, port }: ServicePort): string {
  return name ? `${port} (${name})` : String(port);
}

export function hasSelector(service: Service): boolean {
  return (
    service.spec?.type !== "ExternalName" && Object.keys(service.spec?.selector ?? {}).length > 0
  );
}

export function addressesOf({ status }: Service | Ingress): string[] {
  return (status?.loadBalancer?.ingress ?? [])
    .map(({ ip, hostname }) => ip || hostname || "")
    .filter(Boolean);
}

export interface EndpointCount {
  total: number;
  ready: number;
  /** Serving and not terminating, which is what Traefik uses in place of `ready`. */
  serving: number;
  /** Serving but terminating. */
  draining: number;
  /** The pod port behind the Service port. */
  podPort?: number;
  unseen?: string;
}

/** Which slices are a Service's, and which of their ports are its own, may be set on applying. */
function whySlicesMayMatch(snapshot: Snapshot, service: Service): string | undefined {
  const slices = slicesOf(snapshot, service).items;
  const possible = vagueObjects(snapshot, "EndpointSlice").filter(
    (slice) =>
      mayBecome(namespaceOf(slice), namespaceOf(service)) &&
      mayBecome(slice.metadata.labels?.[SERVICE_NAME_LABEL] ?? "", service.metadata.name),
  );
  for (const object of [service, ...slices, ...possible]) {
    const placeholder = placeholdersOf(object).find(({ field }) =>
      object.kind === "Service"
        ? (field[1] === "type" && service.spec?.externalName !== undefined) ||
          (slices.length > 0 && /^spec\.ports\.\d+\.(name|protocol)$/.test(field.join(".")))
        : field[0] !== "endpoints",
    );
    if (placeholder) return `${describePlaceholder(object, placeholder)}.`;
  }
  return undefined;
}

/** Counts the endpoints of one Service port, or of the whole Service without one. */
export function countEndpoints(
  snapshot: Snapshot,
  service: Service,
  port?: ServicePort,
): EndpointCount {
  const { items, unseen } = slicesOf(snapshot, service);
  const counted: EndpointCount = { total: 0, ready: 0, serving: 0, draining: 0, unseen };
  for (const slice of items) {
    // A pod that lacks a named targetPort is listed as ready in a slice without that port.
    const served = slice.ports?.find(
      (candidate) =>
        (candidate.name ?? "") === (port?.name ?? "") && isTcp(candidate) === isTcp(port ?? {}),
    );
    if (port && !served) continue;
    counted.podPort ??= served?.port;
    for (const { conditions } of slice.endpoints ?? []) {
      counted.total++;
      if (conditions?.ready !== false) counted.ready++;
      if (conditions?.serving !== false)
        counted[conditions?.terminating ? "draining" : "serving"]++;
    }
  }
  if (!unseen && hasSelector(service) && !items.some(({ endpoints }) => endpoints?.length))
    counted.unseen = whyEndpointsUnseen(snapshot, service);
  if (counted.total === 0) counted.unseen ??= whySlicesMayMatch(snapshot, service);
  return counted;
}

const servicesBySelector = defineIndex({
  id: "service-selector",
  kind: "Service",
  namespaced: true,
  keys: ({ spec: { selector = {} } = {} }) =>
    Object.keys(selector)
      .slice(0, 1)
      .map((key) => `${key}=${selector[key]}`),
});

export function servicesSelecting(
  snapshot: Snapshot,
  namespace: string,
  labels: Record<string, string>,
): Service[] {
  return labelPairs(labels)
    .flatMap((pair) => snapshot.find(servicesBySelector, pair, namespace).items)
    .filter((service) => hasLabels(labels, service.spec?.selector));
}
