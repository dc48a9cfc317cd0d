import { hostsOf, referencesOf, type RouteObject } from "@/lib/route-kinds";
import { unique } from "@/lib/shared/collections";
import { UserError } from "@/lib/shared/errors";
import { count } from "@/lib/shared/text";
import type { KubeObject } from "@/lib/snapshot/objects";
import { withProgress } from "@/lib/snapshot/progress";
import { namespaceOf } from "@/lib/snapshot/refs";
import { slicesOf } from "@/lib/snapshot/services";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { MAX_REPORT_BYTES } from "./format";

const MOST_OFFERED = 500;

/** What a refusal offers in place of a report that is too large. */
export interface NarrowerScopes {
  /** Empty when the routes are all in one. */
  namespaces: string[];
  hosts: string[];
}

/** The objects that any report on these routes holds: themselves, what they name, and endpoints. */
export function* coreObjects(
  snapshot: Snapshot,
  routes: readonly RouteObject[],
): Generator<KubeObject> {
  const seen = new Set<KubeObject>();
  for (const route of withProgress(snapshot, "Measuring the report", routes)) {
    const named = referencesOf(route).flatMap(({ ref }) => objectAt(snapshot, ref) ?? []);
    const slices = named.flatMap((each) =>
      each.kind === "Service" ? slicesOf(snapshot, each).items : [],
    );
    for (const object of [route, ...named, ...slices]) {
      if (!seen.has(object)) yield object;
      seen.add(object);
    }
  }
}

/** Refuses, before the work, routes whose core objects alone are over the limit. */
export function requireRoomFor(
  snapshot: Snapshot,
  routes: readonly RouteObject[],
  written: (object: KubeObject) => unknown,
): void {
  let bytes = 0;
  for (const object of coreObjects(snapshot, routes)) {
    // Two levels deep, as in the report.
    bytes += JSON.stringify([[written(object)]], null, 2).length - "[\n  [\n  ]\n]".length;
    if (bytes > MAX_REPORT_BYTES) throw tooManyRoutes(routes);
  }
}

export function tooManyRoutes(routes: readonly RouteObject[]): UserError {
  const namespaces = unique(routes.map(namespaceOf));
  const narrower: NarrowerScopes = {
    namespaces: namespaces.length > 1 ? namespaces.slice(0, MOST_OFFERED) : [],
    hosts: unique(routes.flatMap(hostsOf))
      .filter((host) => /^\w/.test(host))
      .slice(0, MOST_OFFERED),
  };
  const [[namespace], [host]] = [narrower.namespaces, narrower.hosts];
  const offers = [
    namespace && `one namespace, such as ${namespace}`,
    host && `one host's URL, such as https://${host}/`,
    "one finding",
  ].filter(Boolean);
  return new UserError(
    "too-large",
    `A report on ${count(routes.length, "route")} would hold more than ${MAX_REPORT_BYTES >> 20} MB, which is the limit. Share ${offers.join(", or ")}.`,
    { narrower },
  );
}
