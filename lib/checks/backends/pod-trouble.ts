import { warningsAbout } from "@/lib/snapshot/events";
import type { Pod } from "@/lib/snapshot/objects";
import { refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { isPodReady } from "@/lib/snapshot/workloads";
import type { Evidence } from "../types";

export interface Trouble {
  text: string;
  evidence?: Evidence[];
}

const WAITING_REASONS: Record<string, string> = {
  CrashLoopBackOff: "keeps crashing",
  ImagePullBackOff: "cannot pull its image",
  ErrImagePull: "cannot pull its image",
  CreateContainerConfigError: "lacks a ConfigMap or a Secret",
};

/** Why the first unready pod is so, from its status, its probe and its events. */
export function whyNotReady(snapshot: Snapshot, pods: readonly Pod[]): Trouble {
  const pod = pods.find(
    (candidate) => !isPodReady(candidate) && !candidate.metadata.deletionTimestamp,
  );
  if (!pod)
    return {
      text:
        pods.length > 0 && !pods.some(isPodReady)
          ? "Its pods are all terminating."
          : "We see no unready pod that would tell why.",
    };
  const because = (text: string, field: Evidence["field"] = ["status"]): Trouble => ({
    text: `Pod ${pod.metadata.name} ${text}`,
    evidence: [{ object: refOf(pod), field }],
  });

  const unscheduled = pod.status?.conditions?.find(
    ({ type, status }) => type === "PodScheduled" && status === "False",
  );
  if (unscheduled)
    return because(`cannot be scheduled: ${unscheduled.message ?? unscheduled.reason}`);
  const stuck = pod.status?.containerStatuses?.find(({ state }) => state?.waiting?.reason);
  const reason = stuck?.state?.waiting?.reason;
  if (stuck && reason)
    return because(
      `is not running: container ${stuck.name} ${WAITING_REASONS[reason] ?? "is waiting"} (${reason}).`,
    );

  const event = warningsAbout(snapshot, pod)[0];
  const latest = event ? ` Its latest warning: ${event.message}` : "";
  for (const [position, { name, readinessProbe, ports = [] }] of (
    pod.spec?.containers ?? []
  ).entries()) {
    const probed = (readinessProbe?.httpGet ?? readinessProbe?.tcpSocket ?? readinessProbe?.grpc)
      ?.port;
    if (
      probed === undefined ||
      pod.status?.phase !== "Running" ||
      pod.status.containerStatuses?.find((status) => status.name === name)?.ready
    )
      continue;
    const declared =
      ports.length === 0 ||
      ports.some((port) => port.containerPort === probed || port.name === probed);
    const mismatch = declared
      ? ""
      : `, while the container declares ${ports.map(({ containerPort }) => containerPort).join(", ")}`;
    return because(`runs but fails its readiness probe on port ${probed}${mismatch}.${latest}`, [
      "spec",
      "containers",
      position,
      "readinessProbe",
    ]);
  }
  return because(`is ${pod.status?.phase ?? "Pending"} and not ready.${latest}`);
}
