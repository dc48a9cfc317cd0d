import type { Container, Pod, ServicePort, Workload } from "@/lib/snapshot/objects";
import { targetPortOf } from "@/lib/snapshot/services";
import { containersOf, resolveTargetPort } from "@/lib/snapshot/workloads";

/** Pods often declare only these, and serve on a port that they do not list. */
export const SIDE_PORT =
  /metric|prom|health|admin|debug|pprof|status|probe|monitor|telemetry|envoy|linkerd|jmx|management|webhook/;

export function probedPorts({
  readinessProbe,
  livenessProbe,
}: Container): (number | string | undefined)[] {
  return [readinessProbe, livenessProbe].flatMap((probe) => [
    probe?.httpGet?.port,
    probe?.tcpSocket?.port,
    probe?.grpc?.port,
  ]);
}

/** The container port behind a Service port, if the pod declares it. */
export function declaredPort(
  pod: Pod | Workload,
  port: ServicePort,
): NonNullable<Container["ports"]>[number] | undefined {
  const target = resolveTargetPort(pod, targetPortOf(port));
  return containersOf(pod)
    .flatMap(({ ports = [] }) => ports)
    .find(({ containerPort }) => containerPort === target);
}

export function listensOn(pod: Pod | Workload, port: ServicePort): boolean {
  const declared = declaredPort(pod, port);
  if (!declared) return containersOf(pod).flatMap(probedPorts).includes(targetPortOf(port));
  // The same number under a name such as "metrics" is another service, unless that is what is asked for.
  return (
    !SIDE_PORT.test(declared.name ?? "") || SIDE_PORT.test(`${port.name} ${targetPortOf(port)}`)
  );
}

export function looksLikeWeb({ name, port, appProtocol }: ServicePort): boolean {
  if (SIDE_PORT.test(name ?? "")) return false;
  return (
    /^(http|web)/.test(name ?? appProtocol ?? "") ||
    (name === undefined && [80, 3000, 8000, 8080].includes(port))
  );
}
