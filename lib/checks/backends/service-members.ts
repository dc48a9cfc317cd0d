import { groupBy, only } from "@/lib/shared/collections";
import { workloadNameOf } from "@/lib/owners/generated";
import type { Pod, Service, Workload } from "@/lib/snapshot/objects";
import { namespaceOf, refOf, type ObjectRef, nameOf } from "@/lib/snapshot/refs";
import { countEndpoints, portsOf, slicesOf } from "@/lib/snapshot/services";
import { defineQuery, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { readinessOf, selectPods, selectWorkloads } from "@/lib/snapshot/workloads";
import type { Precondition } from "../define";
import { declaredPort } from "./pod-ports";

/** One workload behind a Service, with a pod or a template that shows what its pods look like. */
export interface Member {
  name: string;
  ref: ObjectRef;
  sample: Pod | Workload;
}

/** From the pods, then from the templates of workloads that have none in sight and want some. */
export const membersOf = defineQuery(
  "service-members",
  nameOf,
  (snapshot: Snapshot, given: Service): Member[] => {
    const service = objectAt(snapshot, refOf(given)) as Service;
    const namespace = namespaceOf(service);
    const selector = service.spec?.selector ?? {};
    const pods = selectPods(snapshot, namespace, selector).items.filter(
      ({ metadata }) => !metadata.deletionTimestamp,
    );
    const workloads = selectWorkloads(snapshot, namespace, selector).items;
    if (pods.length + workloads.length === 0) return [];
    const templates = new Map(
      workloads.map((workload) => [`${workload.kind} ${workload.metadata.name}`, workload]),
    );
    const byWorkload = groupBy(
      pods,
      (pod) => `${workloadNameOf(pod).kind} ${workloadNameOf(pod).name}`,
    );
    const members: Member[] = [];
    for (const [name, [sample]] of byWorkload)
      if (sample) members.push({ name, ref: refOf(templates.get(name) ?? sample), sample });
    for (const [name, sample] of templates) {
      if (!byWorkload.has(name) && readinessOf(sample)?.wanted !== 0)
        members.push({ name, ref: refOf(sample), sample });
    }
    return members;
  },
);

/**
 * The one workload behind a Service, when its template speaks for the pods: it is rolled out, its
 * replicas are all the endpoints, and it declares every target port. The pods need not be read then.
 */
export const soleWorkloadOf = defineQuery(
  "service-sole-workload",
  nameOf,
  (snapshot: Snapshot, given: Service): Workload | undefined => {
    const service = objectAt(snapshot, refOf(given)) as Service;
    const selected = selectWorkloads(snapshot, namespaceOf(service), service.spec?.selector ?? {});
    const workload = only(selected.items);
    const replicas = workload && rolledOutReplicasOf(workload);
    if (!replicas || !portsOf(service).every((port) => declaredPort(workload, port)))
      return undefined;

    const { items: slices, unseen } = slicesOf(snapshot, service);
    // A dual-stack Service lists each pod twice.
    const endpoints = slices
      .filter(({ addressType }) => addressType === slices[0]?.addressType)
      .flatMap(({ endpoints = [] }) => endpoints);
    const areReady = endpoints.every(({ conditions }) => conditions?.ready !== false);
    return !unseen && areReady && endpoints.length === replicas ? workload : undefined;
  },
);

/** Undefined unless all its pods are ready and run its present template. */
function rolledOutReplicasOf(workload: Workload): number | undefined {
  const { status = {}, metadata } = workload;
  const { ready, wanted } = readinessOf(workload) ?? {};
  const updated = status.updatedReplicas ?? status.updatedNumberScheduled;
  const isObserved = (status.observedGeneration ?? 0) >= (metadata.generation ?? 0);
  const isSettled = [ready, updated, status.replicas ?? wanted].every((each) => each === wanted);
  return isObserved && isSettled ? wanted : undefined;
}

/** The Service has no port, or one without a ready endpoint. */
export const lacksEndpoints: Precondition<"Service"> = ({ snapshot, object }) =>
  portsOf(object).length === 0 ||
  portsOf(object).some((port) => countEndpoints(snapshot, object, port).ready === 0);
