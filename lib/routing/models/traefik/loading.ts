import type { Backend, Rule } from "@/lib/route-kinds/types";
import { listOf } from "@/lib/shared/text";
import type { Ingress } from "@/lib/snapshot/objects";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { EntryPoint } from "./config/entry-points";
import type { TraefikSettings } from "./config/settings";
import { onlyTarget, unusable, type Destination, type Destinations } from "./destinations";
import type { Action } from "./middlewares/actions";
import { resolveChain } from "./middlewares/chain";
import { crdDestinations } from "./providers/crd/services";
import { failureOf, gatewayDestinations } from "./providers/gateway/backends";
import type { Problem, Router } from "./routers";
import { ingressUpstream, nginxUpstream, type Upstream } from "./upstreams";

/** A router with its Middlewares and Services looked up. */
export interface LoadedRouter {
  actions: Action[];
  /** Empty for a router that only redirects. */
  destinations: (Destination & { actions: Action[] })[];
}

/** Why Traefik does not have a router. */
export interface DroppedRouter {
  dropped: string;
  cause?: Problem["cause"];
  replacedBy?: Rule;
}

export function upstreamOf(
  snapshot: Snapshot,
  settings: TraefikSettings,
  { provider, rule }: Router,
  backend: Backend,
): Upstream {
  if (provider === "kubernetes") return ingressUpstream(snapshot, settings, backend);
  return nginxUpstream(
    snapshot,
    settings,
    backend,
    rule && (objectAt(snapshot, rule.source) as Ingress | undefined),
  );
}

function destinationsOf(
  snapshot: Snapshot,
  settings: TraefikSettings,
  router: Router,
): Destinations {
  const { provider, rule, backend, services } = router;
  if (rule && services)
    return crdDestinations(snapshot, settings, rule.source.namespace ?? "", services, rule.field);
  if (rule && provider === "kubernetesgateway") {
    const failing = router.problems?.find(({ effect }) => effect === "fails");
    return failing
      ? onlyTarget(failureOf(rule, "Invalid filter", failing.reason))
      : gatewayDestinations(snapshot, settings, rule);
  }
  if (!backend) return { destinations: [], problems: [] };
  const upstream = upstreamOf(snapshot, settings, router, backend);
  const { dropsRouter, text, middlewares = [] } = upstream;
  return dropsRouter
    ? unusable({
        cause: "backend",
        effect: "skips",
        reason: text.replace(/\.$/, ""),
        field: rule?.field ?? [],
      })
    : { destinations: [{ target: { upstream }, share: 1, middlewares }], problems: [] };
}

/** All but those of its Middlewares' own making. */
export function problemsOf(
  snapshot: Snapshot,
  settings: TraefikSettings,
  router: Router,
): Problem[] {
  return [...(router.problems ?? []), ...destinationsOf(snapshot, settings, router).problems];
}

/** A later twin overwrites a router as soon as the provider makes it, even if it cannot be built. */
function replacementOf(
  snapshot: Snapshot,
  settings: TraefikSettings,
  router: Router,
): Rule | undefined {
  let last: Router | undefined;
  for (let { twin } = router; twin; twin = twin.twin)
    if (!problemsOf(snapshot, settings, twin).some(({ effect }) => effect === "skips")) last = twin;
  return last?.rule;
}

/** What runs before its backends, whatever becomes of those. */
export function loadMiddlewares(
  snapshot: Snapshot,
  settings: TraefikSettings,
  router: Router,
  entryPoint?: EntryPoint,
): Action[] | DroppedRouter {
  if (router.dropped) return { dropped: router.dropped };
  const problem = router.problems?.find(({ effect }) => effect !== "fails");
  if (problem) return { dropped: problem.reason, cause: problem.cause };
  if (settings.certain && !settings.entryPoints.some((each) => joins(router, each))) {
    return { dropped: `Traefik has no entry point named ${listOf(router.entryPoints ?? [])}` };
  }
  const { actions, bad } = resolveChain(snapshot, settings, [
    ...(entryPoint?.middlewares ?? []),
    ...router.middlewares,
  ]);
  return bad ? { dropped: bad.reason } : [...actions, ...router.actions];
}

export function load(
  snapshot: Snapshot,
  settings: TraefikSettings,
  router: Router,
  entryPoint?: EntryPoint,
): LoadedRouter | DroppedRouter {
  const actions = loadMiddlewares(snapshot, settings, router, entryPoint);
  if ("dropped" in actions) return actions;
  const { destinations, problems } = destinationsOf(snapshot, settings, router);
  const problem = problems.find(({ effect }) => effect !== "fails");
  if (problem) return { dropped: problem.reason, cause: problem.cause };

  const loaded: LoadedRouter = { actions, destinations: [] };
  for (const destination of destinations) {
    const { actions: own, bad } = resolveChain(snapshot, settings, destination.middlewares);
    if (bad) return { dropped: bad.reason };
    if (destination.share > 0) loaded.destinations.push({ actions: own, ...destination });
  }
  const replacedBy = replacementOf(snapshot, settings, router);
  return replacedBy ? { dropped: "a later rule repeats it", replacedBy } : loaded;
}

/** Whichever destination a request goes to. */
export function allActionsOf({ actions, destinations }: LoadedRouter): Action[] {
  return [...actions, ...destinations.flatMap((each) => each.actions)];
}

export function joins(
  { entryPoints }: Pick<Router, "entryPoints">,
  { name, isDefault }: EntryPoint,
): boolean {
  return entryPoints ? entryPoints.some((each) => each.toLowerCase() === name) : isDefault;
}

/** A TLS router never sees plain requests, and a plain one never sees TLS. */
export function isTlsOn(router: Router, entryPoint: EntryPoint): boolean {
  return router.tls || entryPoint.tls;
}

/** Negative when Traefik tries `a` first, and zero when chance decides. */
export function byRank({ precedence }: TraefikSettings): (a: Router, b: Router) => number {
  const place = ({ provider }: Router): number =>
    precedence.includes(provider) ? precedence.indexOf(provider) : precedence.length;
  return (a, b) => b.priority - a.priority || place(a) - place(b);
}
