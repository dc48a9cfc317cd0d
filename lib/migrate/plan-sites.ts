import { routesOnHost } from "@/lib/route-kinds/lookups";
import { loadIngress, serverOf } from "@/lib/routing/models/nginx";
import { withProgress } from "@/lib/snapshot/progress";
import { describe } from "@/lib/snapshot/refs";
import { broaderNames, type ChosenHost } from "./choose-hosts";
import { noteLeftovers } from "./features/annotations";
import { passthroughOf } from "./features/backends";
import { certificateFor, certificatesOf } from "./features/certificates";
import { clientCaOf, hasGuards } from "./features/guards";
import { homeOf } from "./home";
import { planRules } from "./plan-rules";
import { Obstacle, withhold, type Conversion, type Site, type WrittenSite } from "./site";
import { servesRoute } from "./target";

/** A host with the names that share its server. `sites` is empty when nginx has no server for it. */
export interface PlannedHost extends ChosenHost {
  sites: Site[];
  /** Why nginx ignores some of its Ingresses. */
  ignored: string[];
}

export function siteKey({ controller, host }: WrittenSite): string {
  return `${controller.id} ${host}`;
}

const IS_HOSTNAME = /^(\*\.)?[a-z\d]([a-z\d.-]*[a-z\d])?$|^$|\$\{/;

function whyNotConvertible({ target }: Conversion, { host, server }: Site): string | undefined {
  const { breakages, snippetFrom, forbiddenBy } = server;
  if (!IS_HOSTNAME.test(host))
    return `The server-alias ${host} is not a host name that a route can have. List its hosts by name.`;
  if (breakages[0])
    return `nginx cannot load this host, because ${breakages[0].reason}. Repair that first.`;
  if (snippetFrom)
    return `The server-snippet of ${describe(snippetFrom.ingress)} may guard or change any path. Replace it with annotations, or write this host by hand.`;
  if (forbiddenBy)
    return `nginx refuses the whole host: on ${describe(forbiddenBy.ingress)}, ${forbiddenBy.forbidden?.reason}. Repair that first.`;
  return target.obstacle;
}

function convert(conversion: Conversion, site: Site, known: string | undefined): void {
  site.certificate = certificateFor(conversion, site);
  const reason = known ?? whyNotConvertible(conversion, site);
  if (reason) return withhold(site, reason);
  try {
    site.clientCa = clientCaOf(conversion, site);
    site.passthrough = passthroughOf(conversion, site);
    site.rules = planRules(conversion, site);
  } catch (error) {
    if (!(error instanceof Obstacle)) throw error;
    withhold(site, error.message);
  }
  noteLeftovers(conversion, site);
}

/** `withheld` has the hosts that an earlier proof ruled out, by `siteKey`, with the reasons. */
export function planSites(
  conversion: Conversion,
  chosen: readonly ChosenHost[],
  withheld: ReadonlyMap<string, string>,
): PlannedHost[] {
  const { snapshot, target } = conversion;
  const sharesAddress = target.traefik ?? target.gateway;
  const scopeOf = ({ controller }: ChosenHost): string => (sharesAddress ? "" : controller.id);
  const routed = new Map<string, boolean>();
  for (const each of chosen)
    for (const { host } of [each, ...each.otherNames]) routed.set(`${scopeOf(each)} ${host}`, true);
  const isRouted = (scope: string, name: string): boolean => {
    const key = `${scope} ${name}`;
    const known =
      routed.get(key) ??
      routesOnHost(snapshot, name).items.some((route) => servesRoute(snapshot, target, route));
    routed.set(key, known);
    return known;
  };

  const converted = new Set<string>();
  return Array.from(withProgress(snapshot, "Converting hosts", chosen), (each): PlannedHost => {
    const { controller, ingresses } = each;
    const server = serverOf(snapshot, controller, each.host);
    const ignored = ingresses.flatMap((ingress) => {
      const { dropped } = loadIngress(snapshot, controller, ingress);
      return dropped
        ? `ingress-nginx ${controller.settings.certain ? "ignores" : "with the assumed settings ignores"} ${describe(ingress)}, so it is not converted: ${dropped.reason}. Repair or delete it.`
        : [];
    });
    const oldest = server?.ingresses[0]?.ingress;
    if (!server || !oldest) return { ...each, sites: [], ignored };

    const sites = [{ host: each.host, role: "name" as const }, ...each.otherNames].map((name) => {
      const site: Site = {
        ...name,
        controller,
        server,
        home: homeOf(oldest, name),
        rules: [],
        certificates: [],
        isGuarded: name.role !== "twin" && hasGuards(controller, server),
        isCovered: broaderNames(name.host).some((broader) => isRouted(scopeOf(each), broader)),
        blockers: new Set(),
        changes: new Set(),
        steps: new Set(),
      };
      const key = `${scopeOf(each)} ${name.host}`;
      if (converted.has(key)) {
        site.blockers.add(
          `${controller.name} serves this host too, and one address cannot answer for both. Migrate its Ingresses to another.`,
        );
        return site;
      }
      converted.add(key);
      // The real controller may serve such an Ingress, with guards that we have not read.
      const whyIgnored = controller.settings.certain ? undefined : ignored[0];
      convert(conversion, site, withheld.get(siteKey(site)) ?? whyIgnored);
      site.certificates = certificatesOf(snapshot, site);
      return site;
    });
    return { ...each, sites, ignored };
  });
}
