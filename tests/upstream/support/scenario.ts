import { dequal } from "dequal";
import { expect, onTestFinished } from "vitest";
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
import { Stabiliser } from "./stable";

const VERIFY_MS = 40_000;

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

/** Causes a fault under a real owner, acts as a user would, and records what follows each step. */
export class Scenario {
  private readonly stabiliser = new Stabiliser();
  private readonly stateDir = tempDir();
  private readonly steps: Step[] = [];
  private start: Json[] = [];
  private latest: Json[] = [];
  private repair?: Repair;

  private constructor(private readonly owner: Owner) {}

  /** The objects, and what is made from them, are deleted when the test ends. */
  static async begin(owner: Owner, objects: Json[]): Promise<Scenario> {
    const scenario = new Scenario(owner);
    const keys = async () => (await scenario.stored()).map(keyOf);
    const earlier = await keys();
    const loaded = await loadManifests(owner.cluster, objects);
    onTestFinished(async () => {
      await loaded.remove();
      await eventually(async () => dequal(await keys(), earlier), { what: "garbage collection" });
    });
    scenario.start = scenario.latest = await scenario.settled();
    return scenario;
  }

  /** The settled objects of one kind, as recorded. */
  all(kind: Kind): Json[] {
    return this.latest.filter((object) => object.kind === kind);
  }

  /** The product's view of the cluster, read afresh. */
  async context(): Promise<RepairContext> {
    return contextOf(await loadedSource(this.owner.cluster.kubeconfig), this.stateDir);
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
  async edit(kind: Kind, namespace: string, name: string, edits: Edit[]): Promise<void> {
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
    const recording = { start: this.start, steps: this.steps };
    await expectRecorded(this.owner.program, `${name}.scenario`, recording);
    expectPredicted(recording);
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
      const objects = this.stabiliser
        .objects(await this.stored())
        .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
      if (dequal(objects, previous)) return objects;
      previous = objects;
    }
  }

  private async stored(): Promise<Json[]> {
    const { cluster, kinds, ignores } = this.owner;
    const lists = await Promise.all(
      kinds.map(async (kind): Promise<Json[]> => {
        const { apiVersion, items } = await cluster.must("GET", cluster.pathOf(kind));
        return items.map((item: Json) => ({ apiVersion, kind, ...item }));
      }),
    );
    const isApiService = ({ kind, metadata }: Json) =>
      kind === "Service" && metadata.name === "kubernetes";
    return lists.flat().filter((object) => !isApiService(object) && !ignores?.(object));
  }
}
