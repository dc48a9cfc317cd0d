import { isAcmeSolver } from "@/lib/owners/generated";
import type { Location } from "@/lib/routing/models/nginx";
import { describeRule } from "@/lib/routing/rules";
import { withSharedParts } from "@/lib/shared/shared-parts";
import { describe } from "@/lib/snapshot/refs";
import { backendOf, isDroppedNow, upstreamOf } from "./features/backends";
import { withCanary } from "./features/canaries";
import { guardsOf, isGuarded } from "./features/guards";
import { headersOf } from "./features/headers";
import { limitsFor } from "./features/limits";
import { readPaths, type PathReading } from "./features/paths";
import { fixedRedirectOf, hostRedirects, upgradeOf, wwwRedirectOf } from "./features/redirects";
import { rewriteOf } from "./features/rewrites";
import { homeOf } from "./home";
import { nameFrom } from "./output";
import {
  BOTH_SCHEMES,
  isUpgrade,
  Obstacle,
  type Conversion,
  type PlannedRule,
  type Refusal,
  type Site,
  type Source,
} from "./site";

type Placed = Pick<PlannedRule, "home" | "schemes" | "match">;

const UNAVAILABLE: Refusal = { type: "refuse", status: 503 };

function sourceOf(conversion: Conversion, site: Site, location: Location): Source {
  const { owner } = location;
  return {
    ...conversion,
    site,
    location,
    owner: owner ? describe(owner.ingress) : site.controller.name,
    annotation: (name) => owner?.values.get(name),
  };
}

/** What nginx does with a request that it has not redirected. */
function servingRules(source: Source, at: Placed, path: PathReading): PlannedRule[] {
  const { site, location, target, exact } = source;
  // The controller's own default backend is its page for 404, which a person would not route to.
  const fallback = exact && !isGuarded(site, location) && site.controller.settings.defaultBackend;
  const written = location.rule?.backend ?? fallback;
  if (!written) return site.isCovered ? [{ ...at, action: { type: "refuse", status: 404 } }] : [];

  const guards = guardsOf(source);
  const backend = backendOf(source, written);
  if (!backend) return [{ ...at, action: UNAVAILABLE }];
  const home = location.rule
    ? at.home
    : { ...at.home, namespace: backend.namespace, name: nameFrom("default", site.host) };
  const rules = withCanary(
    source,
    { ...at, home },
    {
      type: "proxy",
      backends: [backend],
      upstream: upstreamOf(source, backend),
      rewrite: rewriteOf(source, path),
      guards,
      limits: withSharedParts(limitsFor(source)),
      headers: withSharedParts(headersOf(source)),
    },
  );
  // Traefik drops a rule whose Service or Secret it cannot use, and tries the next one.
  const mayBeDropped = target.traefik && (guards.password || isDroppedNow(source, backend));
  const hasOthers = site.isCovered || site.server.declared.filter(({ rule }) => rule).length > 1;
  return mayBeDropped && hasOthers
    ? [...rules, { ...at, action: { ...UNAVAILABLE, isBackstop: true } }]
    : rules;
}

function locationRules(source: Source, path: PathReading): PlannedRule[] {
  const { site, location } = source;
  const { owner, rule } = location;
  const { match } = path;
  const subject = rule ? `The rule ${describeRule(rule)}` : "The answer for unmatched paths";
  if (!match) {
    const reason = `${subject} is not converted. ${path.problem}`;
    if (isGuarded(site, location))
      throw new Obstacle(`${reason} Its URLs are guarded, so the whole host is left out.`);
    site.blockers.add(reason);
    return [];
  }

  const at: Placed = {
    home: owner ? homeOf(owner.ingress, site) : site.home,
    schemes: BOTH_SCHEMES,
    match,
  };
  const orRefusal = (place: Placed, make: () => PlannedRule[]): PlannedRule[] => {
    try {
      return make();
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      if (rule || !owner?.denied)
        site.blockers.add(`${subject} is not converted. ${error.message}`);
      return [{ ...place, action: UNAVAILABLE }];
    }
  };
  return orRefusal(at, () => {
    if (owner?.denied)
      throw new Obstacle(`nginx answers 503, because ${owner.denied.reason}. Repair that first.`);
    const redirect = fixedRedirectOf(source, path);
    if (redirect) return [{ ...at, action: redirect }];
    const upgrade = upgradeOf(source);
    const served: Placed = upgrade ? { ...at, schemes: ["https"] } : at;
    return [
      ...(upgrade ? [{ ...at, schemes: ["http" as const], action: upgrade }] : []),
      ...orRefusal(served, () => servingRules(source, served, path)),
    ];
  });
}

/** Where every path goes to HTTPS, one rule says so. */
function withOneUpgrade(rules: PlannedRule[]): PlannedRule[] {
  const [root, ...others] = rules.filter(({ schemes }) => schemes.includes("http")).reverse();
  const isWhole =
    root?.match.type === "Prefix" &&
    root.match.value === "/" &&
    [root, ...others].every(({ action }) => isUpgrade(action));
  const needless = new Set(isWhole ? others : []);
  return rules.filter((rule) => !needless.has(rule));
}

/** A host's rules, in the order that nginx tries them. */
export function planRules(conversion: Conversion, site: Site): PlannedRule[] {
  if (site.role === "twin") return [wwwRedirectOf(site)];
  const { paths, isFaithful } = readPaths(conversion, site);
  const own = withOneUpgrade(
    paths.flatMap((path) => {
      const { owner, rule } = path.location;
      if (owner && rule && isAcmeSolver(owner.ingress)) return [];
      return locationRules(sourceOf(conversion, site, path.location), path);
    }),
  );
  const servesNothing = own.every(({ action }) => action.type === "refuse" || isUpgrade(action));
  if (site.blockers.size > 0 && servesNothing && !site.isCovered && !site.passthrough) return [];

  const rules = [...hostRedirects(site, isFaithful), ...own];
  return site.passthrough
    ? rules.flatMap((rule) => (rule.schemes.includes("http") ? { ...rule, schemes: ["http"] } : []))
    : rules;
}
