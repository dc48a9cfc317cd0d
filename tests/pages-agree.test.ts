/** The Overview, the trace, the map, Routes and the object pages tell one story of each URL. */
import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { isBroken } from "@/lib/routing/trace/broken";
import { ruleKey } from "@/lib/routing/rules";
import { findingView } from "@/lib/server/views/finding";
import { objectsView, objectView } from "@/lib/server/views/objects";
import { overviewView } from "@/lib/server/views/overview";
import { routeMapView } from "@/lib/server/views/route-map";
import { routesView } from "@/lib/server/views/routes";
import { traceView } from "@/lib/server/views/trace";
import { sameRef } from "@/lib/snapshot/refs";
import { sampleObjects } from "@/lib/sources/sample";
import { nginxController } from "@/lib/sources/sample/controllers";
import { casesIn } from "./support/cases";
import { snapshotOf, snapshotOfFile } from "./support/checks";
import { hostsOnMissingPort } from "./support/story";

const filesNamed = (file) =>
  casesIn("faults")
    .filter(([, at]) => existsSync(at(file)))
    .map(([name, at]) => [name, () => snapshotOfFile(at(file))]);

const FAULTY = [
  ...filesNamed("broken.yaml"),
  ["the sample", () => snapshotOf(sampleObjects())],
  ["two hosts on a missing port", () => snapshotOf([nginxController(), hostsOnMissingPort()])],
];

const tracedAsBroken = (snapshot, request) => isBroken(traceView(snapshot, request).trace);

const overviewOf = (snapshot) =>
  overviewView({ snapshot, source: { status: () => ({}) }, options: {} }, {}).findings;

/** The pages of a rule's source, and of each of its Services that exists. */
function objectPagesOf(snapshot, { source, backends }) {
  const services = backends.flatMap(({ service }) =>
    service ? { kind: "Service", namespace: service.namespace, name: service.name } : [],
  );
  return [source, ...services].flatMap((ref) => objectView(snapshot, ref, []).value ?? []);
}

it.each(FAULTY)("every page says of a rule what its trace says: %s", (_name, build) => {
  const snapshot = build();
  const listed = overviewOf(snapshot).map(({ id }) => id);
  const { hosts } = routeMapView(snapshot, {}, []);

  for (const row of routesView(snapshot, {}, []).rows) {
    const { rule, status, sent } = row;
    const isThis = (each) => ruleKey(each.rule) === ruleKey(rule);
    const host = hosts.find(({ paths }) => paths.some(isThis));
    const path = host.paths.find(isThis);
    const pages = objectPagesOf(snapshot, rule);
    const cards = pages.map(({ routes }) => routes.find(isThis));

    const broken = tracedAsBroken(snapshot, status.example);
    for (const shown of [status, path, ...cards.map((card) => card.status)])
      expect(shown, status.example.url).toMatchObject({
        example: status.example,
        isBroken: broken,
      });
    for (const { trace, isBroken } of [row, ...cards].flatMap(({ mappings }) => mappings))
      expect(isBroken, trace.url).toBe(tracedAsBroken(snapshot, { url: trace.url, ...sent }));
    if (!broken) continue;

    expect([host.severity, path.severity]).toEqual(["error", "error"]);
    for (const index of path.services)
      if (host.paths.every((each) => each.isBroken || !each.services.includes(index)))
        expect(host.services[index].state.tone).not.toBe("ok");
    expect(status.fault?.severity, status.example.url).toBe("error");
    expect(listed).toContain(status.fault.id);
    expect(pages[0].findings.map(({ id }) => id)).toContain(status.fault.id);
    const { counts, shared } = objectsView(snapshot, rule.source.kind, {}, []).rows.find(
      ({ object }) => sameRef(object, rule.source),
    );
    expect(counts.error > 0 || shared === "error").toBe(true);
  }
});

it.each(FAULTY)(
  "a URL that the Overview shows as broken is marked in Routes: %s",
  (_name, build) => {
    const snapshot = build();
    const { rows } = routesView(snapshot, {}, []);
    for (const { id, severity } of overviewOf(snapshot))
      for (const trace of findingView(snapshot, { id }).traces) {
        expect(isBroken(trace), trace.url).toBe(tracedAsBroken(snapshot, { url: trace.url }));
        if (!isBroken(trace) || severity === "info") continue;
        const { hostname } = new URL(trace.url);
        const marks = rows
          .map(({ status }) => status)
          .filter(({ example }) => new URL(example.url).hostname === hostname)
          .map((status) => (severity === "error" ? status.isBroken : status.fault?.id === id));
        expect(marks, trace.url).toContain(true);
      }
  },
);

it.each(filesNamed("fixed.yaml"))("no route is marked once all is well: %s", (_name, build) => {
  const marked = routesView(build(), {}, []).rows.filter(
    ({ status }) => status.isBroken || status.fault,
  );
  expect(marked.map(({ status }) => status)).toEqual([]);
});
