import { expect } from "vitest";
import type { Finding, Fix } from "@/lib/checks/types";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { ownershipOfChange } from "@/lib/owners/managers";
import { plannedIngresses } from "@/lib/owners/planned";
import { ROUTE_KINDS } from "@/lib/route-kinds";
import { classChoiceOf } from "@/lib/routing/classes";
import { updateTo, type Change } from "@/lib/snapshot/changes";
import type { KubeObject } from "@/lib/snapshot/objects";
import { keyOf, refKey } from "@/lib/snapshot/refs";
import { portsOf, slicesOf } from "@/lib/snapshot/services";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { snapshotOf, withFix } from "./checks";
import type { Json } from "./cluster";
import { objectsAfter, type Step } from "./recordings";

export function fixIn(findings: readonly Finding[], { check, slug }: Partial<Step>): Fix {
  const fixes = findings.flatMap((finding) => (finding.check === check ? finding.fixes : []));
  const fix = fixes.find(({ id }) => id.endsWith(`-${slug}`));
  if (fix) return fix;
  const found = findings.map((each) => `${each.check} [${each.fixes.map(({ id }) => id)}]`);
  throw new Error(`No fix ${slug} of ${check} among: ${found.join(", ")}`);
}

/** Changes without their preconditions, which name one run's uids and versions. */
export function writesOf(changes: readonly Change[]): Change[] {
  return changes.map((change) =>
    "patch" in change
      ? { ...change, patch: change.patch.filter(({ op }) => op !== "test") }
      : change,
  );
}

/** Without KubeRay's hash of a template, which only it can work out. */
function annotationsOf({ metadata }: KubeObject): unknown {
  const all = Object.entries(metadata.annotations ?? {});
  return Object.fromEntries(all.filter(([key]) => !key.startsWith("ray.io/hash-")));
}

/** An Ingress that is only predicted gets the default class when it is stored. */
function specOf(snapshot: Snapshot, route: KubeObject): unknown {
  if (route.kind !== "Ingress") return (route as Json).spec;
  return { ...route.spec, ingressClassName: classChoiceOf(snapshot, route).field };
}

function routesOf(snapshot: Snapshot): Record<string, unknown> {
  const routes = [...ROUTE_KINDS, "Gateway" as const]
    .flatMap((kind) => listAll(snapshot, kind).items)
    .map((route) => [keyOf(route), [annotationsOf(route), specOf(snapshot, route)]]);
  return Object.fromEntries(routes);
}

/** What a preview promises: the routes, the Services and whether they serve, and the alarms. */
function outlineOf(snapshot: Snapshot): Record<string, unknown> {
  const services = listAll(snapshot, "Service").items.map((service) => [
    keyOf(service),
    {
      type: service.spec?.type ?? "ClusterIP",
      selector: service.spec?.selector,
      ports: portsOf(service)
        .map(({ name, port }) => `${name} ${port}`)
        .sort(),
      serves: slicesOf(snapshot, service).items.some(({ endpoints }) =>
        endpoints?.some(({ conditions }) => conditions?.ready),
      ),
    },
  ]);
  const alarms = diagnose(snapshot)
    .findings.filter(({ severity }) => severity !== "info")
    .map(({ check, object }) => `${check} ${refKey(object)}`);
  return { ...routesOf(snapshot), ...Object.fromEntries(services), alarms: alarms.sort() };
}

/** From their owners alone, we must arrive at the Ingresses that the real operator made. */
function expectGenerated(objects: Json[]): void {
  const isGenerated = ({ kind, metadata }: Json) => kind === "Ingress" && metadata.ownerReferences;
  const owners = new Set(
    objects.filter(isGenerated).map(({ metadata }) => metadata.ownerReferences[0].uid),
  );
  const bare = snapshotOf(objects.filter((object) => !isGenerated(object)));
  const planned = objects
    .filter(({ metadata }) => owners.has(metadata.uid))
    .flatMap((owner) => plannedIngresses(bare, owner));
  expect(routesOf(bare.overlay(planned.map(updateTo)))).toEqual(routesOf(snapshotOf(objects)));
}

/**
 * At each step the product must make the recorded writes, and predict what the real owner did.
 * An undo must leave the routes as they were before the fix.
 */
export function expectPredicted(background: Json[], [creation, ...steps]: Step[]): void {
  let objects = objectsAfter(background, creation!);
  expectGenerated(objects);
  let beforeFix: Snapshot | undefined;
  for (const [index, step] of steps.entries()) {
    const where = `step ${index + 1} (${step.action})`;
    const before = snapshotOf(objects);
    objects = objectsAfter(objects, step);
    const real = snapshotOf(objects);
    if (step.action === "fix") {
      beforeFix = before;
      expect(writesOf(fixIn(diagnose(before).findings, step).changes), where).toEqual(step.writes);
    }
    if (step.action === "undo") expect(routesOf(real), where).toEqual(routesOf(beforeFix!));
    const isSaidToBeReverted =
      step.action === "edit" &&
      step.writes.some((write) => ownershipOfChange(before, write).managers[0]?.reverts === "soon");
    const predicted = isSaidToBeReverted ? before : withFix(before, { changes: step.writes });
    expect(outlineOf(predicted), where).toEqual(outlineOf(real));
  }
}
