import fc from "fast-check";
import { expect, test } from "vitest";
import { BaseSnapshot } from "./base-snapshot";
import { updateTo } from "./changes";
import { ingestTrusted } from "./ingest";
import { nameOf, refOf } from "./refs";
import { flatMapInChunks } from "./chunks";
import { listAll, objectAt, type Snapshot } from "./snapshot";

const serviceAt = (index: number, version: number) =>
  ingestTrusted({
    apiVersion: "v1",
    kind: "Service",
    metadata: { namespace: `team-${index % 3}`, name: `app-${index}`, generation: version },
  });

/** Even numbers only, which leaves room to add objects anywhere. */
const clusterOf = (size: number) =>
  new BaseSnapshot(
    Array.from({ length: size }, (_, index) => serviceAt(2 * index, 0)),
    { now: 0 },
  );

function versionsIn(snapshot: Snapshot, onVisit = () => {}) {
  return flatMapInChunks(
    snapshot,
    "versions",
    listAll(snapshot, "Service").items,
    (view, service) => {
      onVisit();
      return [`${nameOf(service)} ${objectAt(view, refOf(service))?.metadata.generation}`];
    },
  );
}

test("after any additions, edits and deletions it equals a plain pass, in an overlay too", () => {
  const update = fc.tuple(fc.nat(400), fc.option(fc.nat(2))).map(([index, version]) => {
    const { ref, object } = updateTo(serviceAt(index, version ?? 0));
    return version === null ? { ref } : { ref, object };
  });
  const plain = (snapshot: Snapshot) =>
    listAll(snapshot, "Service").items.map(
      (service) => `${nameOf(service)} ${service.metadata.generation}`,
    );

  const batches = fc.array(
    fc
      .array(update, { maxLength: 150, size: "max" })
      .chain((all) => fc.constantFrom(all, all.slice(0, 2))),
  );
  const property = fc.property(batches, (steps) => {
    const snapshot = clusterOf(200);
    for (const updates of steps) {
      versionsIn(snapshot);
      const overlaid = versionsIn(snapshot.overlay(updates));
      snapshot.update(updates);
      expect(versionsIn(snapshot)).toEqual(plain(snapshot));
      expect(overlaid).toEqual(plain(snapshot));
    }
  });
  fc.assert(property, { numRuns: 60 });
});

test("one new object makes it visit only that object's neighbours", () => {
  const snapshot = clusterOf(5000);
  versionsIn(snapshot);
  snapshot.update([updateTo(serviceAt(1001, 0))]);
  let visits = 0;
  versionsIn(snapshot, () => visits++);
  expect(visits).toBeGreaterThan(0);
  expect(visits).toBeLessThan(500);
});
