import { dequal } from "dequal";
import { groupBy } from "@/lib/shared/collections";
import { updateTo } from "@/lib/snapshot/changes";
import type { EndpointSlice, Pod, Service, Workload } from "@/lib/snapshot/objects";
import { namespaceOf, refOf } from "@/lib/snapshot/refs";
import {
  hasSelector,
  portsOf,
  SERVICE_NAME_LABEL,
  slicesOf,
  targetPortOf,
} from "@/lib/snapshot/services";
import type { Snapshot, Update } from "@/lib/snapshot/snapshot";
import {
  isPodReady,
  readinessOf,
  resolveTargetPort,
  selectPods,
  selectWorkloads,
} from "@/lib/snapshot/workloads";
import type { Transition } from "./predictor";

/** Enough to show that a workload serves, without an entry for each of its replicas. */
const MOST_STAND_INS = 100;

export function predictEndpoints({ snapshot, was, is }: Transition): Update[] {
  if (!is)
    return was?.kind === "Service"
      ? slicesOf(snapshot, was).items.map((slice) => ({ ref: refOf(slice) }))
      : [];
  if (is.kind !== "Service" || !hasSelector(is)) return [];
  const inputs = (service: Service): unknown => [
    service.spec?.selector,
    portsOf(service).map((port) => [port.name, targetPortOf(port)]),
  ];
  // A new Service that comes with its slices needs no prediction.
  const unchanged = was
    ? dequal(inputs(was as Service), inputs(is))
    : slicesOf(snapshot, is).items.length > 0;
  return unchanged ? [] : sliceUpdates(snapshot, is);
}

/** The slices that the EndpointSlice controller would write. Workloads stand in for unseen pods. */
export function sliceUpdates(snapshot: Snapshot, service: Service): Update[] {
  const namespace = namespaceOf(service);
  const selector = service.spec?.selector ?? {};
  const pods = selectPods(snapshot, namespace, selector);
  const members: { source: Pod | Workload; ready: boolean }[] = pods.items.map((source) => ({
    source,
    ready: isPodReady(source),
  }));
  if (members.length === 0) {
    for (const source of selectWorkloads(snapshot, namespace, selector).items) {
      // A workload that is only now being created is taken to come up.
      const ready = Math.min(readinessOf(source)?.ready ?? 1, MOST_STAND_INS);
      members.push(...Array.from({ length: ready }, () => ({ source, ready: true })));
    }
  }
  if (members.length === 0 && pods.unseen && slicesOf(snapshot, service).items.length === 0)
    return [];

  const portsOn = (source: Pod | Workload): NonNullable<EndpointSlice["ports"]> =>
    portsOf(service).flatMap((port) => {
      const number = resolveTargetPort(source, targetPortOf(port));
      return number === undefined
        ? []
        : [{ name: port.name ?? "", port: number, protocol: port.protocol ?? "TCP" }];
    });
  const slices = [
    ...groupBy(members, ({ source }) => JSON.stringify(portsOn(source))).values(),
  ].map((group, position): EndpointSlice => ({
    apiVersion: "discovery.k8s.io/v1",
    kind: "EndpointSlice",
    metadata: {
      name: `${service.metadata.name}-predicted-${position}`,
      namespace,
      labels: { [SERVICE_NAME_LABEL]: service.metadata.name },
    },
    ports: group[0] && portsOn(group[0].source),
    endpoints: group.map(({ ready }) => ({
      conditions: {
        ready: ready || service.spec?.publishNotReadyAddresses === true,
        serving: ready,
      },
    })),
    notes: { predicted: true },
  }));
  return [
    ...slicesOf(snapshot, service).items.map((slice) => ({ ref: refOf(slice) })),
    ...slices.map(updateTo),
  ];
}
