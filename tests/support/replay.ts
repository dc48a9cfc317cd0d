import { expect } from "vitest";
import type { Finding, Fix } from "@/lib/checks/types";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { ROUTE_KINDS } from "@/lib/route-kinds";
import type { Change } from "@/lib/snapshot/changes";
import { keyOf, refKey } from "@/lib/snapshot/refs";
import { portsOf, slicesOf } from "@/lib/snapshot/services";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { snapshotOf, withFix } from "./checks";
import { objectsAfter, type RecordedScenario, type Step } from "./recordings";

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

/** What a preview promises: the routes, the Services and whether they serve, and the alarms. */
function outlineOf(snapshot: Snapshot): Record<string, unknown> {
  const routes = [...ROUTE_KINDS, "Gateway" as const]
    .flatMap((kind) => listAll(snapshot, kind).items)
    .map((route) => [keyOf(route), [route.metadata.annotations ?? {}, route.spec]]);
  const services = listAll(snapshot, "Service").items.map((service) => [
    keyOf(service),
    {
      type: service.spec?.type ?? "ClusterIP",
      selector: service.spec?.selector,
      ports: portsOf(service).map(({ name, port }) => `${name} ${port}`),
      serves: slicesOf(snapshot, service).items.some(({ endpoints }) =>
        endpoints?.some(({ conditions }) => conditions?.ready),
      ),
    },
  ]);
  const alarms = diagnose(snapshot)
    .findings.filter(({ severity }) => severity !== "info")
    .map(({ check, object }) => `${check} ${refKey(object)}`);
  return { ...Object.fromEntries([...routes, ...services]), alarms: alarms.sort() };
}

/** At each step the product must make the recorded writes, and predict what the real owner did. */
export function expectPredicted({ start, steps }: RecordedScenario): void {
  let objects = start;
  for (const [index, step] of steps.entries()) {
    const where = `step ${index + 1} (${step.action})`;
    const before = snapshotOf(objects);
    objects = objectsAfter(objects, step);
    if (step.action === "fix")
      expect(writesOf(fixIn(diagnose(before).findings, step).changes), where).toEqual(step.writes);
    const predicted = withFix(before, { changes: step.writes });
    expect(outlineOf(predicted), where).toEqual(outlineOf(snapshotOf(objects)));
  }
}
