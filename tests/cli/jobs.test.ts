import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { proposalFor } from "@/lib/repair/preview/planner";
import { captureReport } from "@/lib/report/capture";
import { openReport } from "@/lib/report/open";
import { diffJob } from "@/lib/server/api/diff";
import { migrateJob } from "@/lib/server/api/migrate";
import { validateJob } from "@/lib/server/api/validate";
import { json } from "@/lib/server/http/replies";
import { jobsFor } from "@/lib/server/jobs/engine";
import { JobQueue, MOST_WAITING } from "@/lib/server/jobs/job-queue";
import { JOBS } from "@/lib/server/jobs/registry";
import { Slices } from "@/lib/server/jobs/slices";
import { FilteredSnapshot } from "@/lib/server/team/filtered-snapshot";
import { Rights } from "@/lib/server/team/rights";
import { PROGRESS_TYPE } from "@/lib/shared/progress";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { ALL_KINDS } from "@/lib/snapshot/kinds";
import { refOf } from "@/lib/snapshot/refs";
import { listAll } from "@/lib/snapshot/snapshot";
import { openManifests } from "@/lib/sources/files/source";
import { sampleObjects } from "@/lib/sources/sample";
import { app, ingress, manifest } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { snapshotOf, unstored } from "../support/checks";
import { startDashboard, type Dashboard } from "../support/dashboard";
import { WRONG_PORT } from "../support/examples";

const now = Date.now();
const sample = () =>
  new BaseSnapshot(
    sampleObjects().map((raw) => ingestTrusted(raw)),
    { now },
  );
const asJson = async (result: unknown) => json(await result).json();

const hosts = (count: number) =>
  Array.from({ length: count }, (_, index) =>
    ingress(`shop/app-${index}`, { host: `app-${index}.test`, path: "/", service: "web" }),
  );
/** Migrating it takes far longer than any test waits. */
const large = snapshotOf([nginxController(), app("shop/web"), hosts(5_000)]);

/** With slices of no length, every job goes to the process. */
function engineWith(budget = {}) {
  const queue = new JobQueue({ memoryMb: 450, seconds: 600, ...budget });
  onTestFinished(() => queue.close());
  return (snapshot, call = {}) =>
    jobsFor(
      { slices: new Slices(0), queue },
      { snapshot, signal: new AbortController().signal, ...call },
    );
}

/** Resolves once a migration of the large cluster is at work in the process. */
async function busy(engine: ReturnType<typeof engineWith>) {
  const leaving = new AbortController();
  let result!: Promise<unknown>;
  await new Promise<void>((atWork) => {
    const onProgress = ({ step }) => /hosts/.test(step) && atWork();
    result = engine(large, { signal: leaving.signal, onProgress })(migrateJob, { to: "traefik" });
  });
  return { result, leave: () => leaving.abort(new Error("left")) };
}

describe("the job process", () => {
  const manifests = { manifests: WRONG_PORT };

  test("gives every job the answer that it has on the request thread", async () => {
    const snapshot = sample();
    const request = { fix: "all-safe" };
    const report = { cluster: "sample", status: { connection: "live" }, namespace: "shop" };
    const [first] = listAll(snapshot, "Ingress", "shop").items;
    const { hosts: planned } = await asJson(migrateJob.run(snapshot, { to: "traefik" }));
    const inputs = {
      validate: manifests,
      diagnosis: undefined,
      diff: { delete: ["IngressClass/nginx"] },
      "repair-proposal": { request },
      "repair-plan": proposalFor(snapshot, { request }),
      playground: { address: { ...refOf(first!), rule: 0, path: 0 }, edits: { path: "/x" } },
      "admission-review": { object: { ...first, metadata: { name: "twin", namespace: "shop" } } },
      "migration-progress": planned,
      migrate: { to: "traefik" },
      "migration-view": { to: "traefik" },
      "controller-comparison": { provider: "nginx" },
      "report-link": report,
      "report-file": { ...report, format: "html" },
    };
    expect(Object.keys(inputs).sort()).toEqual(JOBS.map(({ name }) => name).sort());
    const run = engineWith()(snapshot);
    for (const [name, input] of Object.entries(inputs)) {
      const job = JOBS.find((each) => each.name === name)!;
      expect(await run(job, input as never), name).toEqual(await job.run(snapshot, input as never));
    }
  });

  test("sees the cluster as it was when the job's turn came, and later changes in the next", async () => {
    const snapshot = sample();
    const deletion = { delete: ["IngressClass/nginx"], isStale: false };
    const [gone, edited] = listAll(snapshot, "Ingress", "shop").items;
    const onProgress = () =>
      snapshot.update([
        { ref: refOf(gone!) },
        { ref: refOf(edited!), object: { ...edited!, spec: gone!.spec } },
      ]);
    const run = engineWith()(snapshot, { onProgress });
    const before = await asJson(diffJob.run(snapshot, deletion));
    expect(await asJson(run(diffJob, deletion))).toEqual(before);
    const after = await asJson(diffJob.run(snapshot, deletion));
    expect(after).not.toEqual(before);
    expect(await asJson(run(diffJob, deletion))).toEqual(after);
  });

  test("shows a user only what their rights allow, after a job that saw everything", async () => {
    const whole = sample();
    const rights = new Rights(Object.fromEntries(ALL_KINDS.map((kind) => [kind, ["shop"]])));
    const filtered = new FilteredSnapshot(whole, rights);
    const job = JOBS.find(({ name }) => name === "controller-comparison")!;
    const input = { provider: "nginx" } as never;
    const engine = engineWith();
    const all = await engine(whole)(job, input);
    const own = await engine(filtered, { granted: rights.granted })(job, input);
    expect(own).toEqual(job.run(filtered, input));
    expect(own).not.toEqual(all);
    await expect(engine(filtered)(job, input)).rejects.toThrow("needs its rights");
  });

  test("knows what the operators in manifest files have yet to make", async () => {
    const release = manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop/cart");
    const text = JSON.stringify([...nginxController(), unstored(release)]);
    const { snapshot } = await openManifests([{ name: "cluster.json", text }], { complete: true });
    const input = { manifests: JSON.stringify(ingress("shop/cart")) };
    const validation = await asJson(engineWith()(snapshot)(validateJob, input));
    expect(validation.error).toBeNull();
    expect(validation).toEqual(await asJson(validateJob.run(snapshot, input)));
  });

  test("never takes what a report leaves out for missing", async () => {
    const source = { name: "sample", status: () => ({ connection: "live" as const }) };
    const { snapshot } = openReport(captureReport(sample(), source, { namespace: "docs" }));
    const input = { manifests: JSON.stringify(ingress("shop/api", { host: "new.example.test" })) };
    const validation = await asJson(engineWith()(snapshot)(validateJob, input));
    expect(validation.error).toBeNull();
    expect(validation).toEqual(await asJson(validateJob.run(snapshot, input)));
  });

  test("passes on a refusal with its code", async () => {
    await expect(
      engineWith()(sample())(migrateJob, { gatewayClass: "no such class" }),
    ).rejects.toMatchObject({ isUserError: true, status: expect.toBeOneOf([400, 404]) });
  });

  test("takes jobs in order, bounds those that wait, and drops those whose client leaves", async () => {
    const engine = engineWith();
    const snapshot = sample();
    diagnose(snapshot);
    const running = await busy(engine);
    const heavy = { ...validateJob, isHeavy: () => true };
    const ended: number[] = [];
    const steps = new Set<string>();
    const start = (index: number, signal = new AbortController().signal) =>
      engine(snapshot, { signal, onProgress: ({ step }) => steps.add(step) })(
        heavy,
        manifests,
      ).then(() => ended.push(index));
    const leaving = new AbortController();
    const leaver = start(0, leaving.signal);
    const waiting = Array.from({ length: MOST_WAITING - 1 }, (_, index) => start(index + 1));
    expect([...steps]).toEqual(["Waiting for another job to end"]);
    await expect(start(-1)).rejects.toMatchObject({ status: 429 });

    leaving.abort(new Error("left"));
    await expect(leaver).rejects.toThrow("left");
    waiting.push(start(MOST_WAITING));
    running.leave();
    await expect(running.result).rejects.toThrow("left");
    await Promise.all(waiting);
    expect(ended).toEqual(Array.from({ length: MOST_WAITING }, (_, index) => index + 1));
  });

  test("stops a job at its limit of time", async () => {
    await expect(
      engineWith({ seconds: 0.2 })(large)(migrateJob, { to: "traefik" }),
    ).rejects.toMatchObject({
      status: 413,
      message: expect.stringMatching(/0.2 s.*--job-timeout/),
    });
  });

  test("stops a job at its limit of memory, and runs the next", async () => {
    const engine = engineWith({ memoryMb: 40 });
    await expect(engine(large)(migrateJob, { to: "traefik" })).rejects.toMatchObject({
      status: 413,
      message: expect.stringMatching(/40 MB.*--job-memory/),
    });
    expect(await asJson(engine(sample())(validateJob, manifests))).toMatchObject({ objects: 1 });
  });
});

describe("a heavy request to the dashboard", () => {
  let dashboard: Dashboard;
  beforeAll(async () => void (dashboard = await startDashboard()));
  afterAll(() => dashboard?.stop());

  const long = (count: number) =>
    JSON.stringify({ apiVersion: "v1", kind: "List", items: hosts(count) });
  const post = (route: string, manifests: string, init: RequestInit = {}) =>
    fetch(`${dashboard.origin}/api/clusters/sample/${route}`, {
      ...init,
      method: "POST",
      headers: { "content-type": "application/json", ...init.headers },
      body: JSON.stringify({ manifests }),
    });
  const headers = { accept: PROGRESS_TYPE };

  test("tells a page its progress, and then gives what a script gets", async () => {
    const slow = await post("validate", long(300), { headers });
    expect(slow.headers.get("content-type")).toBe(PROGRESS_TYPE);
    const lines = (await slow.text()).split("\n").map((line) => JSON.parse(line));
    const plain = await post("validate", long(300));
    expect(plain.headers.get("content-type")).toBe("application/json");
    expect(lines[0]).toMatchObject({ progress: { step: expect.any(String) } });
    expect(lines.slice(-2)).toEqual([{ status: 200 }, await plain.json()]);
    expect(lines.at(-1).objects).toBe(300);
  });

  test("gives up its place when its client leaves, and the server answers meanwhile", async () => {
    const leaving = new AbortController();
    const text = long(8_000);
    // Held, because fetch closes the connection of an unread reply that is garbage collected.
    const waiting: Response[] = [];
    for (let count = 0; count <= MOST_WAITING; count++)
      waiting.push(await post("diff", text, { headers, signal: leaving.signal }));
    const refusedOrRun = async () => (await post("diff", "# ".repeat(20_000))).status;
    expect(await refusedOrRun()).toBe(429);
    expect((await dashboard.call("/api/health")).status).toBe(200);
    expect((await (await post("validate", WRONG_PORT)).json()).objects).toBe(1);
    expect(waiting.every(({ ok }) => ok)).toBe(true);
    leaving.abort();
    await expect.poll(refusedOrRun).toBe(400);
    expect(dashboard.stderr()).toBe("");
  });
});
