import { dequal } from "dequal";
import { groupBy, unique } from "@/lib/shared/collections";
import { rulesOf, type RouteObject } from "@/lib/route-kinds";
import { nameOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { claimsOf } from "../../claims";
import { isNginx } from "./settings";
import { literalPrefix } from "../../pcre/sample";
import { serverOf, type Server } from "./server";

/** One side of a change: a snapshot, and the routes in it that the change touches. */
export interface Side {
  snapshot: Snapshot;
  touched: readonly RouteObject[];
}

/** What one Ingress can decide for all the paths of its host. */
function sharedSettings(server: Server | undefined): unknown {
  return (
    server && [
      server.regexCause !== undefined,
      server.breakages.length > 0,
      server.snippetFrom !== undefined,
      server.forbiddenBy !== undefined,
      server.hasTls,
      server.passthrough,
      server.clientCaFrom?.written,
      server.clientCaFrom?.ingress.metadata.namespace,
      rootOwnerOf(server),
    ]
  );
}

function rootOwnerOf(server: Server | undefined): string | undefined {
  const owner = server?.declared[0]?.owner;
  return owner && nameOf(owner.ingress);
}

/**
 * For each named host, what the paths that a change can reach start with, in lower case. Any
 * Ingress's app-root can also take the root.
 * Undefined when it may reach any, or when another controller's model would have to say.
 */
export function pathsInReach(
  sides: readonly [before: Side, after: Side],
): (host: string) => string[] | undefined {
  const claims = sides.flatMap(({ snapshot, touched }) =>
    touched.map((ingress) => claimsOf(snapshot, ingress)),
  );
  const controllers = unique(claims.flatMap((claim) => claim.controllers));
  const touched = sides.flatMap((side) => side.touched);
  if (
    claims.some(({ unseen }) => unseen) ||
    !controllers.every(isNginx) ||
    touched.some(({ kind }) => kind !== "Ingress")
  )
    return () => undefined;

  const names = new Set<string | undefined>(touched.map(nameOf));
  const rulesByHost = groupBy(touched.flatMap(rulesOf), ({ host }) => host);
  return (host) => {
    for (const controller of controllers) {
      const [before, after] = sides.map(({ snapshot }) => serverOf(snapshot, controller, host));
      // The root's owner lends its annotations to every path that no rule takes.
      if (names.has(rootOwnerOf(before)) || !dequal(sharedSettings(before), sharedSettings(after)))
        return undefined;
    }
    const prefixes = unique(
      (rulesByHost.get(host) ?? []).map(({ path }) => literalPrefix(path).replace(/\/$/, "")),
    );
    return prefixes.includes("") ? undefined : prefixes;
  };
}
