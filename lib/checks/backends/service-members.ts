import { groupBy } from "@/lib/shared/collections";
import { workloadNameOf } from "@/lib/owners/generated";
import type { Pod, Service, Workload } from "@/lib/snapshot/objects";
import { namespaceOf, refOf, type ObjectRef, nameOf } from "@/lib/snapshot/refs";
import { countEndpoints, portsOf } from "@/lib/snapshot/services";
import { defineQuery, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { readinessOf, selectPods, selectWorkloads } from "@/lib/snapshot/workloads";
import type { Precondition } from "../define";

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

export const hasMembers: Precondition<"Service"> = ({ snapshot, object }) =>
  membersOf(snapshot, object).length > 0;

/** The Service has no port, or one without a ready endpoint. */
export const lacksEndpoints: Precondition<"Service"> = ({ snapshot, object }) =>
  portsOf(object).length === 0 ||
  portsOf(object).some((port) => countEndpoints(snapshot, object, port).ready === 0);
