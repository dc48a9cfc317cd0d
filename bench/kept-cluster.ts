import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { RawObject } from "@/lib/snapshot/objects";
import { startCluster, type Cluster } from "@/tests/support/cluster";
import { ROOT } from "@/tests/support/tools";
import { namespacesOf, objectsOf, type Shape } from "./apps";

export const BENCH_FOLDER = path.join(ROOT, ".cache/bench");

const WRITERS = 12;

export async function inParallel<T>(
  items: Iterable<T>,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  // The workers share one iterator, so each item is taken once.
  const queue = (function* (): Generator<T> {
    yield* items;
  })();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: WRITERS }, worker));
}

function locate(
  cluster: Cluster,
  { kind, metadata }: RawObject,
): { collection: string; target: string } {
  const { name, namespace } = metadata as { name: string; namespace?: string };
  const collection = cluster.pathOf(String(kind), namespace);
  return { collection, target: `${collection}/${name}` };
}

/** Keeps an object that exists, so that an interrupted load can go on. */
export async function create(cluster: Cluster, { status, ...object }: RawObject): Promise<void> {
  const { collection, target } = locate(cluster, object);
  const reply = await cluster.request("POST", collection, object);
  if (reply.status >= 300 && reply.status !== 409)
    throw new Error(`${target}: ${reply.body.message}`);
  if (status) await cluster.must("PATCH", `${target}/status`, { status });
}

export async function replace(cluster: Cluster, object: RawObject): Promise<void> {
  await cluster.must("PUT", locate(cluster, object).target, object);
}

export async function remove(cluster: Cluster, object: RawObject): Promise<void> {
  await cluster.must("DELETE", locate(cluster, object).target);
}

export async function populate(cluster: Cluster, shape: Shape): Promise<void> {
  console.error(`Loading ${shape.apps} apps…`);
  await inParallel(namespacesOf(shape), (object) => create(cluster, object));
  await inParallel(objectsOf(shape), (object) => create(cluster, object));
}

/** Loading takes minutes, so the data is kept for the next run. */
export async function keptCluster(shape: Shape): Promise<Cluster> {
  const dir = path.join(BENCH_FOLDER, `apps-${shape.apps}`);
  const marker = path.join(dir, "loaded");
  mkdirSync(dir, { recursive: true });
  if (!existsSync(marker)) {
    const loading = await startCluster({ dir });
    await populate(loading, shape);
    // Restarted, so that a first run measures a server in the same state as later ones.
    await loading.close();
    writeFileSync(marker, "");
  }
  return startCluster({ dir });
}
