import fc from "fast-check";
import { expect, it } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { listRoutes } from "@/lib/routing/table";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { ALL_KINDS, KINDS } from "@/lib/snapshot/kinds";
import { refOf } from "@/lib/snapshot/refs";
import { sampleObjects } from "@/lib/sources/sample";
import { FilteredSnapshot } from "./filtered-snapshot";
import { Rights } from "./rights";

const now = Date.parse("2026-01-01T00:00:00Z");
const objects = sampleObjects().map((object) => ingestTrusted(object));
const ingresses = objects.filter(({ kind }) => kind === "Ingress");
const namespaces = [...new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []))];
const rightsIn = (allowed, kinds = ALL_KINDS) =>
  new Rights(
    Object.fromEntries(
      kinds.map((kind) => [kind, KINDS[kind].clusterScoped ? "everywhere" : allowed]),
    ),
  );

it("shows what a cache without the hidden objects would show, as the cluster changes", () => {
  fc.assert(
    fc.property(
      fc.subarray(namespaces),
      fc.subarray(ALL_KINDS, { minLength: ALL_KINDS.length - 6 }),
      fc.subarray(objects, { maxLength: 5 }),
      (allowed, kinds, deleted) => {
        const rights = rightsIn(allowed, kinds);
        const shared = new BaseSnapshot(objects, { now });
        const view = new FilteredSnapshot(shared, rights);
        diagnose(shared);
        diagnose(view);
        shared.update(deleted.map((object) => ({ ref: refOf(object) })));

        const visible = objects.filter(
          (object) =>
            !deleted.includes(object) && rights.allow(object.kind, object.metadata.namespace),
        );
        const own = new BaseSnapshot(visible, { now, coverage: view.coverage });
        expect(listRoutes(view, {})).toEqual(listRoutes(own, {}));
        expect(diagnose(view).findings).toEqual(diagnose(own).findings);
      },
    ),
    { numRuns: 25 },
  );
});

const [mine] = ingresses;
const theirs = ingresses.find(({ metadata }) => metadata.namespace !== mine.metadata.namespace);
const lookUp = (snapshot, { kind, metadata }) =>
  snapshot.get(kind, metadata.namespace, metadata.name);

it("answers alike for a hidden object and one that does not exist", () => {
  const view = new FilteredSnapshot(
    new BaseSnapshot(objects, { now }),
    rightsIn([mine.metadata.namespace]),
  );
  expect(lookUp(view, mine).value).toBe(mine);
  expect(lookUp(view, theirs).state).toBe("unseen");
  expect(lookUp(view, theirs)).toEqual(
    view.get("Ingress", theirs.metadata.namespace, "no-such-name"),
  );
  expect(lookUp(view.overlay([updateTo(theirs)]), theirs).state).toBe("present");
});

it("keeps its revision while only hidden objects change", () => {
  const shared = new BaseSnapshot(objects, { now });
  const view = new FilteredSnapshot(shared, rightsIn([mine.metadata.namespace]));
  const first = view.revision();
  shared.update([{ ref: refOf(theirs) }]);
  expect(view.revision()).toBe(first);
  shared.update([{ ref: refOf(mine) }]);
  expect(view.revision()).not.toBe(first);
});
