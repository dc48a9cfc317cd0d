import { unique } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { isTcp, portsOf } from "@/lib/snapshot/services";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { podSpecOf } from "@/lib/snapshot/workloads";
import { entryServicesOf, holdsNodePorts } from "../addresses";
import { hopsOf } from "../balancers";
import { controllerContainerOf, workloadOf } from "../controllers";
import { modelOf } from "../models";
import { dialledPortOf, USUAL_PORTS } from "../request";
import type { Answer, Controller, Request, TraceStep } from "../types";

/** The ports on which the controller's Services and pods take requests from outside. */
function openPortsOf(snapshot: Snapshot, controller: Controller): number[] {
  const workload = workloadOf(snapshot, controller);
  const listeners = modelOf(controller).listeners?.(controller) ?? [];
  const onNodes = !workload
    ? []
    : podSpecOf(workload).hostNetwork
      ? [...listeners.map(({ port }) => port), ...(holdsNodePorts(workload) ? [80, 443] : [])]
      : (controllerContainerOf(workload)?.ports ?? []).flatMap(({ hostPort }) => hostPort ?? []);
  const onServices = entryServicesOf(snapshot, controller)
    .flatMap(portsOf)
    .filter(isTcp)
    .flatMap(({ port, nodePort }) => (nodePort ? [port, nodePort] : port));
  return unique([...onNodes, ...onServices]).sort((a, b) => a - b);
}

/**
 * The address step, if the URL's port keeps it from passing. A port that is not open leaves it
 * unknown and not broken, since a port-forward or a proxy in front may well lead there.
 */
export function stepForPort(
  snapshot: Snapshot,
  controller: Controller,
  request: Request,
  step: TraceStep,
  { steps }: Answer,
): TraceStep | undefined {
  const port = dialledPortOf(request);
  const isUsual = port === USUAL_PORTS[request.scheme];
  if (step.state !== "ok") return undefined;
  const notSeen = (text: string): TraceStep => ({
    ...step,
    state: "unknown",
    label: `Port ${port} not seen`,
    text,
  });
  const open = modelOf(controller).listeners ? openPortsOf(snapshot, controller) : [];
  if (open.length === 0)
    return isUsual || steps.some(({ hop }) => hop === "listener")
      ? undefined
      : notSeen(`We cannot see whether port ${port} leads to this controller.`);
  if (!open.includes(port))
    return notSeen(
      `Port ${port} is not among the controller's ports, ${listOf(open, 8)}. This URL works only if something in front forwards to one of them.`,
    );

  const hop = isUsual
    ? undefined
    : hopsOf(snapshot, controller).find((each) =>
        [each.port.port, each.port.nodePort].includes(port),
      );
  const speaks = hop?.listens === "tcp" ? hop.listener?.speaks : undefined;
  return speaks === (request.scheme === "https" ? "http" : "tls")
    ? {
        ...step,
        state: "broken",
        label: `Port ${port}`,
        text: `Port ${port} leads to the controller's ${speaks === "tls" ? "TLS" : "plain HTTP"} port, which does not serve ${request.scheme}.`,
      }
    : undefined;
}
