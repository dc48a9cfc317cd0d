import { uniqueBy } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { editDirectly } from "@/lib/owners/edits";
import { describe, nameOf, namespaceOf } from "@/lib/snapshot/refs";
import {
  countEndpoints,
  describePort,
  hasSelector,
  isTcp,
  portsOf,
  targetPortOf,
} from "@/lib/snapshot/services";
import type { Container } from "@/lib/snapshot/objects";
import { programOf } from "@/lib/snapshot/trim-containers";
import { containersOf, selectWorkloads } from "@/lib/snapshot/workloads";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked } from "../define";
import { urlsOf } from "../ingress-facts";
import { probedPorts, SIDE_PORT, looksLikeWeb } from "./pod-ports";
import { membersOf, soleWorkloadOf } from "./service-members";
import { usesOf } from "./service-uses";

function isController(container: Container): boolean {
  return ["ingress-nginx", "traefik"].includes(programOf(container) ?? "");
}

export const serviceTargetPort = defineCheck({
  id: "service-target-port",
  family: "Backends",
  severity: "error",
  title: "targetPort is not exposed by the pods",
  description:
    "A used port's `targetPort` is a name that no pod declares (an error), or a number other than the ones that the pods declare and probe (a warning, since declaring is optional). Pods that declare no port, or only ones such as metrics, are not checked by number.",
  remedy: "Set `targetPort` to the port that the container listens on.",
  subjects: ["Service"],
  reads: ["controllers", "webhooks", "EndpointSlice", "Pod", "Service"],
  needs: ["routes", "webhooks", "workloads"],
  *run({ snapshot, object: service }) {
    if (soleWorkloadOf(snapshot, service)) return;
    const uses = hasSelector(service) ? usesOf(snapshot, service) : undefined;
    const members = uses ? membersOf(snapshot, service) : [];
    const containers = members.flatMap(({ sample }) => containersOf(sample));
    if (!uses || containers.length === 0) return;
    const declared = uniqueBy(
      containers.flatMap(({ ports = [] }) => ports.filter(isTcp)),
      ({ name, containerPort }) => `${name}:${containerPort}`,
    );
    const probed = containers.flatMap(probedPorts);

    for (const [position, port] of portsOf(service).entries()) {
      const target = targetPortOf(port);
      const named = typeof target === "string";
      if (!isTcp(port) || !uses.ports.some((used) => used.port === port.port)) continue;
      if (declared.some(({ name, containerPort }) => name === target || containerPort === target))
        continue;
      // A controller opens ports that it does not declare, for TCP services and from snippets.
      if (!named && containers.some(isController)) continue;
      // An injected sidecar can supply a name that the template lacks, and endpoints prove it.
      if (named ? countEndpoints(snapshot, service, port).total > 0 : probed.includes(target))
        continue;

      const taken = portsOf(service).map(targetPortOf);
      const free = declared.filter(
        ({ name = "", containerPort }) =>
          !SIDE_PORT.test(name) && !taken.includes(containerPort) && !taken.includes(name),
      );
      const choices = uniqueBy(free, ({ containerPort }) => String(containerPort));
      if (!named && choices.length === 0) continue;
      // A bare pod is not the app, whose workload may be out of sight.
      const { unseen } = selectWorkloads(
        snapshot,
        namespaceOf(service),
        service.spec?.selector ?? {},
      );
      if (
        unseen &&
        members.every(({ sample }) => sample.kind === "Pod" && !sample.metadata.ownerReferences)
      ) {
        yield notChecked(`The workloads of ${describe(service)}`, unseen);
        continue;
      }
      const offered =
        listOf(
          declared.map(({ name, containerPort }) => describePort({ name, port: containerPort })),
        ) || "no port";
      yield fault({
        key: String(port.port),
        severity: named ? "error" : "warning",
        at: ["spec", "ports", position, "targetPort"],
        summary: `Service ${nameOf(service)} has targetPort ${target}, which its pods do not expose.`,
        detail: `The containers declare ${offered}. ${named ? "With no containerPort of that name, the port has no endpoints." : `Unless the app also listens on ${target}, connections are refused and the controller answers 502.`}`,
        related: [...members.map(({ ref }) => ref), ...uses.users],
        urls: urlsOf(snapshot, uses.rules),
        fixes: choices.map(({ name, containerPort }) => ({
          slug: `target-${containerPort}`,
          title: `Set targetPort to ${containerPort}`,
          plan: editDirectly(service, [
            { path: ["spec", "ports", position, "targetPort"], value: containerPort },
          ]),
          // A number may work undeclared, so changing it can break what works; a bad name never works.
          safe: true,
          consequence:
            named &&
            choices.length === 1 &&
            containers.length === 1 &&
            looksLikeWeb({ name, port: containerPort })
              ? undefined
              : `All clients of port ${port.port} go to ${describePort({ name, port: containerPort })} afterwards. Check that the app listens there, and that this bypasses no sidecar.`,
        })),
        explains: named ? [CAUSE.endpoints(service.metadata)] : [],
      });
    }
  },
});
