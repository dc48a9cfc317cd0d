import { dequal } from "dequal";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import type { RepairContext } from "@/lib/repair/context";
import { awaitRepair } from "@/lib/repair/history/history";
import type { Repair } from "@/lib/repair/types";
import { previewUndo, undoRepair } from "@/lib/repair/write/undo";
import { changeFor, type Edit } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import type { Kind } from "@/lib/snapshot/kinds";
import { keyOf } from "@/lib/snapshot/refs";
import type { Cluster, Json } from "@/tests/support/cluster";
import { loadedSource } from "@/tests/support/live";
import { loadManifests } from "@/tests/support/manifests";
import { eventually, tempDir } from "@/tests/support/process";
import { differenceOf, expectRecorded, type Step } from "@/tests/support/recordings";
import { contextOf, previewAndApply } from "@/tests/support/repairs";
import { expectPredicted, fixIn, writesOf } from "@/tests/support/replay";
import { reapPods } from "./kubelet";
import { Stabiliser } from "./stable";

const VERIFY_MS = 40_000;

const API_SERVER_OBJECTS = [
  "kubernetes",
  "extension-apiserver-authentication",
  "kube-apiserver-legacy-service-account-token-tracking",
];

/** What was there before a cluster's first scenario, and is recorded once for all of them. */
const backgrounds = new WeakMap<Cluster, Json[]>();

/** A real program at work on a cluster. */
export interface Owner {
  /** Such as `kuberay-1.7.0`. */
  program: string;
  cluster: Cluster;
  /** The kinds to record, owners before what they own. */
  kinds: Kind[];
  /** Leaves out what has no bearing on the product's answer. */
  ignores?: (object: Json) => boolean;
  /** Waits until the program has looked at the cluster again. Also the place to play the kubelet. */
  pass(): Promise<void>;
}

function latestErrors({ programs }: Cluster): string {
  const lines = programs.flatMap((program) => (program.stdout() + program.stderr()).split("\n"));
  const errors = lines.filter((line) => line.includes("Reconciler error"));
  return errors
    .slice(-3)
    .map((line) => `${line}\n`)
    .join("");
}

/** Causes a fault under a real owner, acts as a user would, and records what follows each step. */
export class Scenario {
  private stabiliser = new Stabiliser();
  private readonly stateDir = tempDir();
  private readonly steps: Step[] = [];
  private background: Json[] = [];
  private latest: Json[] = [];
  private repair?: Repair;

  private constructor(private readonly owner: Owner) {}

  /** The objects, and what is made from them, are deleted when the test ends. */
  static async begin(owner: Owner, objects: Json[]): Promise<Scenario> {
    const scenario = new Scenario(owner);
    if (!backgrounds.has(owner.cluster)) backgrounds.set(owner.cluster, await scenario.read());
    scenario.background = scenario.latest = backgrounds.get(owner.cluster)!;
    await eventually(() => scenario.isClearedAway(), { what: "the last scenario's objects to go" });
    // Those that were still there have used up their numbers.
    scenario.stabiliser = new Stabiliser();
    const loaded = await loadManifests(owner.cluster, objects);
    onTestFailed(() => void process.stderr.write(latestErrors(owner.cluster)));
    onTestFinished(() => loaded.remove());
    await scenario.settleAfter({ action: "create", writes: [] });
    return scenario;
  }

  /** The settled objects of one kind, as recorded. */
  all(kind: Kind): Json[] {
    return this.latest.filter((object) => object.kind === kind);
  }

  /** The product's view of the cluster, read afresh. */
  async context(): Promise<RepairContext> {
    const source = await loadedSource(this.owner.cluster.kubeconfig, { timing: {} });
    return contextOf(source, this.stateDir);
  }

  /** Previews and applies the fix of a check's finding, which must end as verified. */
  async fix(check: string, slug: string): Promise<Repair> {
    const context = await this.context();
    const fix = fixIn(diagnose(context.snapshot).findings, { check, slug });
    const { id } = await previewAndApply(context, fix.id);
    await this.settleAfter({ action: "fix", check, slug, writes: writesOf(fix.changes) });
    this.repair = await awaitRepair(context, id, { timeoutMs: VERIFY_MS });
    expect(this.repair.state, this.repair.message).toBe("verified");
    return this.repair;
  }

  /** Undoes the latest fix, which must end as verified too. */
  async undo(): Promise<Repair> {
    const context = await this.context();
    const { id } = this.repair!;
    const { digest, changes } = await previewUndo(context, id);
    await undoRepair(context, id, { digest });
    await this.settleAfter({ action: "undo", writes: writesOf(changes) });
    const repair = await awaitRepair(context, id, { timeoutMs: VERIFY_MS });
    expect(repair.undo?.state, repair.message).toBe("verified");
    return repair;
  }

  /** Patches an object by hand. */
  async edit(
    kind: Kind,
    namespace: string | undefined,
    name: string,
    edits: Edit[],
  ): Promise<void> {
    const { cluster } = this.owner;
    const changes = changeFor(ingestTrusted(await cluster.get(kind, namespace, name)), edits);
    const reply = await cluster.request(
      "PATCH",
      cluster.pathOf(kind, namespace, name),
      changes.flatMap((change) => ("patch" in change ? change.patch : [])),
      { contentType: "application/json-patch+json" },
    );
    expect(reply.status, reply.body.message).toBe(200);
    await this.settleAfter({ action: "edit", writes: writesOf(changes) });
  }

  /** Compares the run with its recording, and with what the product predicts. */
  async record(name: string): Promise<void> {
    await expectRecorded(this.owner.program, "background", this.background, 2);
    await expectRecorded(this.owner.program, `${name}.scenario`, this.steps, 4);
    expectPredicted(this.background, this.steps);
  }

  private async settleAfter(step: Omit<Step, "changed" | "deleted">): Promise<void> {
    const settled = await this.settled();
    this.steps.push({ ...this.stabiliser.value(step), ...differenceOf(this.latest, settled) });
    this.latest = settled;
  }

  /** The objects once a whole pass of the owner has changed nothing. */
  private async settled(): Promise<Json[]> {
    let previous: Json[] | undefined;
    for (;;) {
      await this.owner.pass();
      const objects = await this.read();
      if (dequal(objects, previous)) return objects;
      previous = objects;
    }
  }

  /** Also removes what garbage collection leaves to a kubelet, or to time. */
  private async isClearedAway(): Promise<boolean> {
    const { cluster } = this.owner;
    await reapPods(cluster);
    const kept = this.background.map(keyOf);
    const left = (await this.read()).filter((object) => !kept.includes(keyOf(object)));
    for (const { kind, metadata } of left)
      if (kind === "Event") await cluster.must("DELETE", cluster.pathOf(kind, metadata.namespace));
    return left.length === 0;
  }

  private async read(): Promise<Json[]> {
    const { cluster, kinds, ignores } = this.owner;
    const lists = await Promise.all(
      kinds.map(async (kind): Promise<Json[]> => {
        const { apiVersion, items } = await cluster.must("GET", cluster.pathOf(kind));
        return items.map((item: Json) => ({ apiVersion, kind, ...item }));
      }),
    );
    const isApiServers = ({ metadata: { name } }: Json) => API_SERVER_OBJECTS.includes(name);
    return this.stabiliser
      .objects(lists.flat().filter((object) => !isApiServers(object) && !ignores?.(object)))
      .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
  }
}
