import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Kind } from "@/lib/snapshot/kinds";
import type { RawObject } from "@/lib/snapshot/objects";
import { startCluster, type Cluster } from "@/tests/support/cluster";
import { installCrds } from "@/tests/support/crds";
import { ROOT } from "@/tests/support/tools";
import { BLOCK, namespacesOf, objectsOf, type Shape } from "./apps";
import { copyFirstBlock } from "./copy-blocks";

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

export async function create(cluster: Cluster, { status, ...object }: RawObject): Promise<void> {
  const { collection, target } = locate(cluster, object);
  await cluster.must("POST", collection, object);
  if (status) await cluster.must("PATCH", `${target}/status`, { status });
}

export async function replace(cluster: Cluster, object: RawObject): Promise<void> {
  await cluster.must("PUT", locate(cluster, object).target, object);
}

export async function remove(cluster: Cluster, object: RawObject): Promise<void> {
  await cluster.must("DELETE", locate(cluster, object).target);
}

export async function populate(
  cluster: Cluster,
  shape: Shape,
  objects = objectsOf(shape),
): Promise<void> {
  await inParallel(namespacesOf(shape), (object) => create(cluster, object));
  await inParallel(objects, (object) => create(cluster, object));
}

/** What each app of a cluster consists of. */
export interface Layout {
  name: string;
  crds?: Kind[];
  objectsOf(shape: Shape): Generator<RawObject>;
}

export const PLAIN: Layout = { name: "plain", objectsOf };

/** The data is kept for the next run. */
export async function keptCluster(shape: Shape, layout: Layout): Promise<Cluster> {
  const dir = path.join(BENCH_FOLDER, `${layout.name}-${shape.apps}`);
  const marker = path.join(dir, "loaded");
  if (!existsSync(marker)) {
    console.error(`Loading ${shape.apps} ${layout.name} apps…`);
    rmSync(dir, { recursive: true, force: true });
    mkdirSync(dir, { recursive: true });
    const loading = await startCluster({ dir });
    const block = { ...shape, apps: BLOCK };
    await installCrds(loading, { kinds: layout.crds ?? [] });
    await populate(loading, block, layout.objectsOf(block));
    await loading.close();
    await copyFirstBlock(dir, shape);
    writeFileSync(marker, "");
  }
  return startCluster({ dir });
}
