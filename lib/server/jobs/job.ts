import { allRoutes } from "@/lib/route-kinds/lookups";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";

/**
 * Work on a snapshot that may take long. It may be started more than once, and in another process,
 * so it writes nothing, and its input and result are plain data.
 */
export interface Job<Input, Result> {
  /** Unique in the registry, where the job process finds it. */
  name: string;
  run(snapshot: Snapshot, input: Input): Result | Promise<Result>;
  /** True when no slice could hold it, or it has a long stretch that reads no snapshot. */
  isHeavy?(snapshot: Snapshot, input: Input): boolean;
  /** It visits each host once, so caching what it derives would only cost memory. */
  onePass?: true;
}

/** Runs a job on one caller's view of one cluster. */
export type RunJob = <Input, Result>(job: Job<Input, Result>, input: Input) => Promise<Result>;

export function defineJob<Input, Result>(job: Job<Input, Result>): Job<Input, Result> {
  return job;
}

const MOST_LIGHT_CHARACTERS = 32 * 1024;
const MOST_LIGHT_INGRESSES = 100;
const MOST_ROUTES_IN_SMALL_CLUSTER = 1_000;

const YAML_ALIAS = /[\s[{,]\*[^\s.]/;

/** Parsing reads no snapshot, so a slice cannot cut it short. An alias can stand for megabytes. */
export function isLongText(text = ""): boolean {
  return text.length > MOST_LIGHT_CHARACTERS || YAML_ALIAS.test(text);
}

/** Where merely listing or copying everything takes a good part of a slice. */
export function isLargeCluster(snapshot: Snapshot): boolean {
  return allRoutes(snapshot).items.length > MOST_ROUTES_IN_SMALL_CLUSTER;
}

export function hasManyIngresses(snapshot: Snapshot, namespace?: string): boolean {
  return listAll(snapshot, "Ingress", namespace).items.length > MOST_LIGHT_INGRESSES;
}
