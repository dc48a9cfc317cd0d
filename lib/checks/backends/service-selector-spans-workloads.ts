import { entryOf } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { parseImage } from "@/lib/shared/version";
import { editDirectly } from "@/lib/owners/edits";
import type { ServicePort } from "@/lib/snapshot/objects";
import { nameOf } from "@/lib/snapshot/refs";
import { describeLabels } from "@/lib/snapshot/selectors";
import { hasSelector, portsOf, targetPortOf } from "@/lib/snapshot/services";
import { containersOf, podLabelsOf } from "@/lib/snapshot/workloads";
import { defineCheck, fault } from "../define";
import { urlsOf } from "../ingress-facts";
import { listensOn } from "./pod-ports";
import { membersOf, type Member, soleWorkloadOf } from "./service-members";
import { usesOf } from "./service-uses";

const ROLE_LABELS = [
  "app.kubernetes.io/component",
  "component",
  "app.kubernetes.io/name",
  "app",
  "role",
  "tier",
];
const CHANGING_LABEL = /hash|revision|version|generation|chart|pod-name|index|uid/;

/** Comparing every pair would be quadratic, and one odd workload is enough to report. */
const MOST_COMPARED = 20;

/** Stable and canary, or blue and green, run one program in one role. */
function areUnrelated(a: Member, b: Member, ports: ServicePort[]): boolean {
  const program = ({ sample }: Member): string =>
    parseImage(containersOf(sample)[0]?.image).repository.split("/").at(-1) ?? "";
  const [labelsA, labelsB] = [podLabelsOf(a.sample), podLabelsOf(b.sample)];
  const otherRole = ROLE_LABELS.some((key) => labelsA[key] !== labelsB[key]);
  const otherPorts = ports.some((port) => listensOn(a.sample, port) !== listensOn(b.sample, port));
  return [program(a) !== program(b), otherRole, otherPorts].filter(Boolean).length >= 2;
}

export const serviceSelectorSpansWorkloads = defineCheck({
  id: "service-selector-spans-workloads",
  family: "Backends",
  severity: "error",
  title: "Service selects unrelated workloads",
  description:
    "A used Service selects workloads that differ in at least two of program, role label and ports. Stable and canary copies of one app are fine. It is advice when a named `targetPort` keeps traffic away from the strangers, and a warning when all of them declare the port.",
  remedy: "Add a label to the selector that only the intended pods have.",
  subjects: ["Service"],
  reads: ["controllers", "webhooks", "EndpointSlice", "Pod", "Service"],
  needs: ["routes", "webhooks", "workloads"],
  *run({ snapshot, object: service }) {
    if (soleWorkloadOf(snapshot, service)) return;
    const uses = hasSelector(service) ? usesOf(snapshot, service) : undefined;
    const members = uses ? membersOf(snapshot, service).slice(0, MOST_COMPARED) : [];
    if (!uses || members.length < 2) return;
    const ports = uses.ports.length > 0 ? uses.ports : portsOf(service);
    const listening = members.filter((member) =>
      ports.every((port) => listensOn(member.sample, port)),
    );
    const anchor = listening[0] ?? members[0];
    const strangers = members.filter(
      (member) => anchor && member !== anchor && areUnrelated(anchor, member, ports),
    );
    if (!anchor || strangers.length === 0) return;

    const deaf =
      listening.length > 0 ? strangers.filter((member) => !listening.includes(member)) : [];
    const shielded =
      deaf.length === strangers.length &&
      ports.every((port) => typeof targetPortOf(port) === "string");
    const effect = shielded
      ? "The named targetPort keeps traffic away from them, but a numeric one would not."
      : `${deaf.length > 0 ? `${listOf(deaf.map(({ name }) => name))} does not declare the port, so the connections sent there fail` : "Each gets a share of the traffic"}.`;

    const candidates = deaf.length > 0 ? [anchor] : [anchor, ...strangers];
    yield fault({
      severity: shielded ? "info" : deaf.length > 0 ? "error" : "warning",
      at: ["spec", "selector"],
      summary: `The selector of Service ${nameOf(service)} spans ${strangers.length + 1} unrelated workloads.`,
      detail: `${describeLabels(service.spec?.selector)} matches ${listOf([anchor, ...strangers].map(({ name }) => name))}. ${effect}`,
      related: [...[anchor, ...strangers].map(({ ref }) => ref), ...uses.users],
      urls: urlsOf(snapshot, uses.rules),
      fixes: candidates.flatMap((kept) => {
        const labels = podLabelsOf(kept.sample);
        const narrows = (key: string): boolean =>
          entryOf(labels, key) !== undefined &&
          !CHANGING_LABEL.test(key) &&
          members.every(
            (other) =>
              (podLabelsOf(other.sample)[key] === labels[key]) ===
              (other === kept || !areUnrelated(kept, other, ports)),
          );
        const key = [...ROLE_LABELS, ...Object.keys(labels).sort()].find(narrows);
        if (!key) return [];
        return {
          slug: `select-${kept.name}`,
          title: `Add ${key}=${labels[key]} to the selector`,
          plan: editDirectly(service, [{ path: ["spec", "selector", key], value: labels[key] }]),
          consequence: `Only ${kept.name} gets this Service's traffic afterwards, on all its ports.`,
        };
      }),
    });
  },
});
