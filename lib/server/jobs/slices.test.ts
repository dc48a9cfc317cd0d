import fc from "fast-check";
import { expect, test } from "vitest";
import { diagnose, diagnosisSteps } from "@/lib/diagnosis/diagnose";
import { planFor, proposalFor } from "@/lib/repair/preview/planner";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { withProgress } from "@/lib/snapshot/progress";
import { refOf } from "@/lib/snapshot/refs";
import { listAll } from "@/lib/snapshot/snapshot";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { sampleObjects } from "@/lib/sources/sample";
import { diagnosed, jobsFor } from "./engine";
import { isLongText } from "./job";
import { MeteredSnapshot } from "./metered-snapshot";
import { progressMeter } from "./progress-meter";
import { Slices } from "./slices";

const now = Date.now();
const objects = sampleObjects().map((raw) => ingestTrusted(raw));
const fresh = (from = objects) => new BaseSnapshot(from, { now });
const preview = (snapshot) =>
  planFor(snapshot, proposalFor(snapshot, { request: { fix: "all-safe" } }) as never).preview;

test("work that is stopped at any read leaves nothing wrong in the cache", () => {
  let total = 0;
  const expected = preview(new MeteredSnapshot(fresh(), { read: () => void total++ }));
  fc.assert(
    fc.property(fc.integer({ min: 0, max: total - 1 }), (reads) => {
      const snapshot = fresh();
      const read = () => {
        if (reads-- <= 0) throw new Error("stopped");
      };
      expect(() => preview(new MeteredSnapshot(snapshot, { read }))).toThrow("stopped");
      expect(preview(snapshot)).toEqual(expected);
    }),
    { numRuns: 10 },
  );
});

test("a diagnosis in steps is right, whatever changes between two steps", () => {
  fc.assert(
    fc.property(fc.subarray(objects, { maxLength: 6 }), fc.nat(60), (changing, at) => {
      const [added, removed] = [changing.slice(0, 3), changing.slice(3)];
      const snapshot = fresh(objects.filter((object) => !added.includes(object)));
      const steps = diagnosisSteps(snapshot);
      for (let step = 0; step <= at; step++) steps.next();
      snapshot.update([
        ...added.map((object) => ({ ref: refOf(object), object })),
        ...removed.map((object) => ({ ref: refOf(object) })),
      ]);
      Array.from(steps);
      const rest = objects.filter((object) => !removed.includes(object));
      expect(diagnose(snapshot)).toEqual(diagnose(fresh(rest)));
    }),
    { numRuns: 10 },
  );
});

test("the first diagnosis lets other work in, tells its progress, and stops when asked", async () => {
  const leaving = new AbortController();
  const order: string[] = [];
  const onProgress = ({ step }) => {
    if (order.push(step) === 1) setImmediate(() => order.push("other work"));
    if (order.length === 3) leaving.abort(new Error("left"));
  };
  const call = { snapshot: fresh(), signal: leaving.signal, onProgress };
  await expect(diagnosed({ slices: new Slices(0) } as never, call)).rejects.toThrow("left");
  expect(order).toEqual(["Running the checks", "other work", "Running the checks"]);
});

test("a job goes to the queue only if it is heavy or outlasts its slices", async () => {
  const light = { name: "count", run: (snapshot) => listAll(snapshot, "Ingress").items.length };
  const run = (sliceMs: number, job) =>
    jobsFor(
      { slices: new Slices(sliceMs), queue: { run: async () => "queued" } as never },
      {
        snapshot: fresh(),
        signal: new AbortController().signal,
      },
    )(job, undefined);
  expect(await run(Infinity, light)).toBe(light.run(fresh()));
  expect(await run(Infinity, { ...light, isHeavy: () => true })).toBe("queued");
  expect(await run(0, light)).toBe("queued");
});

test("a short text counts as long if it has an alias, but not for a wildcard or a pattern", () => {
  expect(["http: *paths", "[*a,*a]"].map((text) => isLongText(text))).toEqual([true, true]);
  expect(isLongText('hosts: ["*.a.test"]\nalias: b.test, *.b.test\npath: /(.*)x*')).toBe(false);
});

test("progress names the outermost loop, and an inner one refines it", () => {
  const told: string[] = [];
  const meter = progressMeter(({ step, percent }) => told.push(`${step} ${percent}`));
  const snapshot = new MeteredSnapshot(fresh([]), meter);
  for (const _ of withProgress(snapshot, "outer", [1, 2]))
    Array.from(withProgress(snapshot.overlay([]), "inner", [1, 2]));
  Array.from(withProgress(snapshot, "next", [1]));
  expect(told).toEqual(["outer 0", "outer 25", "outer 50", "outer 75", "next 0"]);
});
