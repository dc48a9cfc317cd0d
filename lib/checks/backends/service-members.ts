import { groupBy } from "@/lib/shared/collections";
import { controllerReferenceOf } from "@/lib/owners/generated";
import type { Pod, Service, Workload } from "@/lib/snapshot/objects";
import { namespaceOf, refOf, type ObjectRef, nameOf } from "@/lib/snapshot/refs";
import { countEndpoints, portsOf } from "@/lib/snapshot/services";
import { defineQuery, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { readinessOf, selectPods, selectWorkloads } from "@/lib/snapshot/workloads";
import { type Precondition } from "../define";

/** One workload behind a Service, with a pod or a template that shows what its pods look like. */
export interface Member {
  name: string;
  ref: ObjectRef;
  sample: Pod | Workload;
}

export function workloadNameOf(pod: Pod): { kind: string; name: string } {
  const owner = controllerReferenceOf(pod);
  const hash =
    pod.metadata.labels?.["pod-template-hash"] ??
    pod.metadata.labels?.["rollouts-pod-template-hash"];
  if (owner?.kind === "ReplicaSet" && hash && owner.name.endsWith(`-${hash}`))
    return { kind: "Deployment", name: owner.name.slice(0, -hash.length - 1) };
  return owner ?? { kind: "Pod", name: pod.metadata.name };
}

/** From the pods, and with none in sight from the templates of workloads that are not scaled away. */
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
    if (pods.length === 0) {
      return workloads
        .filter((workload) => readinessOf(workload)?.wanted !== 0)
        .map((sample) => ({
          name: `${sample.kind} ${sample.metadata.name}`,
          ref: refOf(sample),
          sample,
        }));
    }
    const byWorkload = groupBy(
      pods,
      (pod) => `${workloadNameOf(pod).kind} ${workloadNameOf(pod).name}`,
    );
    return [...byWorkload].flatMap(([name, [sample]]) => {
      const workload = workloads.find(({ kind, metadata }) => `${kind} ${metadata.name}` === name);
      return sample ? [{ name, ref: refOf(workload ?? sample), sample }] : [];
    });
  },
);

export const hasMembers: Precondition<"Service"> = ({ snapshot, object }) =>
  membersOf(snapshot, object).length > 0;

/** The Service has no port, or one without a ready endpoint. */
export const lacksEndpoints: Precondition<"Service"> = ({ snapshot, object }) =>
  portsOf(object).length === 0 ||
  portsOf(object).some((port) => countEndpoints(snapshot, object, port).ready === 0);
