import type { Difference } from "@/lib/diagnosis/diff";
import { describeRule } from "@/lib/routing/rules";
import { unique, uniqueBy } from "@/lib/shared/collections";
import { qualifiedName, refKey } from "@/lib/snapshot/refs";
import { chooseHosts } from "./choose-hosts";
import { describeHosts } from "./describe-hosts";
import { controllerNotes } from "./features/config-map";
import { writeGatewayApi } from "./gateway-api";
import { Output, toYaml } from "./output";
import { planSites, siteKey } from "./plan-sites";
import { opensAccess, prove, type Destination } from "./proof";
import { dropPlan, type Conversion, type Site, type WrittenSite } from "./site";
import { chooseTarget } from "./target";
import { writeIngressRoutes } from "./traefik/ingress-routes";
import type { Migrate } from "./types";

export * from "./types";

const ODD_SPELLINGS =
  "Proxies differ on oddly spelt URLs: escapes, doubled slashes, dot segments, a semicolon in the query, a Host with a port, capitals, an underscore or a final dot. The proof does not cover those.";

function write(conversion: Conversion, output: Output, sites: Site[]): Destination[] {
  const { target } = conversion;
  if (target.name === "traefik" && target.traefik) {
    writeIngressRoutes(output, target, target.traefik, sites);
    return [{ sites }];
  }
  const placements = writeGatewayApi(conversion, output, sites);
  const placed = new Set(placements.flatMap((each) => each.sites));
  return [...placements, { sites: sites.filter((site) => !placed.has(site)) }];
}

/** The host whose new route gives the later answer of a difference. */
function answeringSites(
  output: Output,
  sites: readonly WrittenSite[],
): (difference: Difference) => WrittenSite | undefined {
  const byObject = new Map<string, WrittenSite>();
  for (const site of sites)
    for (const { kind, metadata } of output.neededBy(site))
      byObject.set(`${kind}/${qualifiedName(metadata)}`, site);
  return ({ after: { rule } }) => rule && byObject.get(refKey(rule.source));
}

function notesOn(
  { snapshot, target, exact }: Conversion,
  sites: readonly WrittenSite[],
  destinations: readonly Destination[],
): string[] {
  const controllers = uniqueBy(
    sites.map(({ controller }) => controller),
    ({ id }) => id,
  );
  const gateways = destinations.flatMap(({ gateway }) =>
    gateway && !target.gateway ? gateway : [],
  );
  const shared = controllers.some(({ workload }) =>
    gateways.some(({ namespace }) => namespace === workload?.namespace),
  );
  return [
    ...target.notes,
    ...controllers.flatMap((controller) => controllerNotes(snapshot, controller)),
    controllers.length > 1 &&
      (target.traefik ?? target.gateway) &&
      "The hosts of several ingress-nginx controllers will share one address. If one is internal, migrate its Ingresses apart, to an internal address.",
    gateways.length > controllers.length &&
      `A Gateway holds 64 listeners, so the hosts are spread over ${gateways.length}. Point each host at its own.`,
    shared &&
      "The Gateway is in the namespace of ingress-nginx. Keep that namespace when the controller goes.",
    !exact &&
      sites.some(({ certificate }) => certificate) &&
      "ingress-nginx sends Strict-Transport-Security by default. Only an exact migration carries that over.",
    sites.length > 0 && ODD_SPELLINGS,
  ].filter((note) => typeof note === "string");
}

/** Converts ingress-nginx Ingresses, and proves the result. docs/migrate.md says how. */
export const migrate: Migrate = (snapshot, options = {}) => {
  const target = chooseTarget(snapshot, options);
  const conversion: Conversion = { snapshot, target, exact: options.exact ?? false };
  const chosen = chooseHosts(snapshot, options);

  // Whatever the features missed, a route that the proof finds open is taken back.
  const withheld = new Map<string, string>();
  for (;;) {
    const planned = planSites(conversion, chosen.hosts, withheld);
    const sites = planned.flatMap((each) => each.sites);
    const output = new Output(snapshot);
    const destinations = write(conversion, output, sites);
    const objects = output.finish();
    sites.forEach(dropPlan);
    const proof = prove(conversion, objects, destinations);
    const answering = answeringSites(output, sites);

    const known = withheld.size;
    for (const difference of proof.diff.differences.filter(opensAccess)) {
      const site = answering(difference);
      if (site && !withheld.has(siteKey(site)))
        withheld.set(
          siteKey(site),
          `Its routes would serve ${difference.url} without the guard that it has today, so they are left out. ${difference.cause} Write this host by hand.`,
        );
    }
    if (withheld.size > known) continue;

    for (const difference of proof.takeovers) {
      const { url, before } = difference;
      if (before.rule)
        answering(difference)?.changes.add(
          `Applying takes ${url} from ${describeRule(before.rule)}, which the target serves today.`,
        );
    }
    return {
      ...proof.diff,
      to: target.name,
      target: target.title,
      objects,
      manifests: toYaml(objects),
      hosts: describeHosts(conversion, planned, output, destinations, proof),
      notes: unique([...chosen.notes, ...notesOn(conversion, sites, destinations)]),
    };
  }
};
