import { hostKeysOf, rulesOf } from "@/lib/route-kinds";
import { MOST_RULES } from "@/lib/route-kinds/limits";
import { allRoutes, routesOnHost } from "@/lib/route-kinds/lookups";
import { whyOversized } from "@/lib/route-kinds/oversized";
import { ANY_HOST } from "@/lib/routing/examples";
import { quoteMeta } from "@/lib/routing/go/regexp";
import { modelOf } from "@/lib/routing/models";
import { HOSTS } from "@/lib/routing/regions/grammars";
import { partition } from "@/lib/routing/regions/partition";
import type { OtherHost, TextTest } from "@/lib/routing/request-tests";
import { flatMap, groupBy, unique, uniqueBy } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import { withVariableNames } from "@/lib/snapshot/placeholders";
import { controllersOf } from "./survey";
import type { HostRegion, Sides, UnprovenHost } from "./types";

export interface HostRegions {
  regions: HostRegion[];
  unproven: UnprovenHost[];
}

const [FEWEST_ALIASES, MOST_ALIASES] = [5, 100];

const isWildcard = (name: string): boolean => name.startsWith("*.") || name.endsWith(".*");
const isHostName = (text: string): boolean => /^[\w.-]{1,253}$/.test(text);

export function allHosts(sides: Sides): string[] {
  const routes = unique(flatMap(sides, ({ snapshot }) => allRoutes(snapshot).items));
  const names = unique(flatMap(routes, hostKeysOf)).filter((name) => name !== "");
  return [...names.sort(compareText), ""];
}

/** The aliases of these hosts, and the names that controllers tell apart under a wildcard. */
function otherHostsOf(sides: Sides, names: readonly string[]): OtherHost[] {
  const wanted = new Set(names);
  const wildcards = names.filter(isWildcard);
  const isWanted = ({ name, of }: OtherHost): boolean =>
    of === undefined
      ? wanted.has("") || wildcards.some((wildcard) => name.endsWith(wildcard.slice(1)))
      : wanted.has(of);
  const hosts = [ANY_HOST, ...wildcards.map((name) => name.replace("*", "example"))];
  const others = sides.flatMap((side) =>
    uniqueBy(
      hosts.flatMap((host) => controllersOf(side, host).serving),
      ({ id }) => id,
    ).flatMap((controller) => modelOf(controller).otherHosts?.(side.snapshot, controller) ?? []),
  );
  return uniqueBy(others.filter(isWanted), ({ name }) => name);
}

/** One annotation can name thousands, and each is compared like a host of its own. */
function withFewAliases(
  sides: Sides,
  all: OtherHost[],
): { others: OtherHost[]; unproven: UnprovenHost[] } {
  const leftOut = new Set<OtherHost>();
  const unproven: UnprovenHost[] = [];
  for (const [host, aliases] of groupBy(all, ({ of }) => of)) {
    if (host === undefined) continue;
    const most = mostAliasesOf(sides, host);
    if (aliases.length <= most) continue;
    for (const alias of aliases.slice(most)) leftOut.add(alias);
    const reason = `It has more than ${most} aliases, which is the limit for a host of its size, so the rest are not compared.`;
    unproven.push({ host, reason });
  }
  return { others: all.filter((other) => !leftOut.has(other)), unproven };
}

/** Each alias repeats all the rules of its host. */
function mostAliasesOf(sides: Sides, host: string): number {
  const counts = sides.map(
    ({ snapshot }) =>
      flatMap(routesOnHost(snapshot, host).items, rulesOf).filter((rule) => rule.host === host)
        .length,
  );
  const affordable = Math.floor(MOST_RULES / Math.max(...counts));
  return Math.min(MOST_ALIASES, Math.max(FEWEST_ALIASES, affordable));
}

/** Controllers differ in whether a wildcard spans one label or any number. */
function wildcardTests(name: string): TextTest[] {
  const [start, end] = name.split("*").map(quoteMeta);
  return ["[^.]+", ".+"].map((labels) => ({ is: "re2", text: `^${start}${labels}${end}$` }));
}

function whyTooLarge(sides: Sides, name: string): string | undefined {
  return flatMap(sides, ({ snapshot }) => routesOnHost(snapshot, name).items)
    .map(whyOversized)
    .find(Boolean);
}

/** Splits the hosts that these names cover into those that some controller may tell apart. */
export function hostRegionsOf(sides: Sides, given: readonly string[]): HostRegions {
  const { others, unproven: crowded } = withFewAliases(sides, otherHostsOf(sides, given));
  const patterns = others.filter(({ pattern }) => pattern);
  const names = unique([...given, ...others.flatMap(({ name, pattern }) => (pattern ? [] : name))]);
  const listed = new Set(names);
  const isTaken = (name: string): boolean =>
    listed.has(name) || sides.some(({ snapshot }) => routesOnHost(snapshot, name).items.length > 0);

  const result: HostRegions = { regions: [], unproven: crowded };
  const add = (name: string, host: string): void => {
    const reason = isHostName(host)
      ? whyTooLarge(sides, name)
      : "It is not a host name that we can try.";
    if (reason) result.unproven.push({ host: name, reason });
    else result.regions.push({ name, host: host.toLowerCase() });
  };
  for (const name of names) {
    const written = withVariableNames(name);
    if (!isWildcard(name)) {
      add(name, written || ANY_HOST);
      continue;
    }
    const hostWith = (labels: string): string => written.replace("*", labels);
    let label = "example";
    const deeper = (free: string): string =>
      name.startsWith("*") ? `${free}.${label}` : `${label}.${free}`;
    for (let serial = 2; [label, deeper("*"), deeper("a")].map(hostWith).some(isTaken); serial++)
      label = `example${serial}`;
    add(name, hostWith(label));
    add(name, hostWith(deeper("a")));
  }

  if (patterns.length === 0) return result;
  const { regions, unproven } = partition(
    [
      ...patterns.flatMap(({ pattern }) => pattern ?? []),
      ...names.filter(isWildcard).flatMap(wildcardTests),
    ],
    HOSTS,
    { checkpoint: sides[0].snapshot.checkpoint },
  );
  if (unproven)
    result.unproven.push(...patterns.map(({ name }) => ({ host: name, reason: unproven })));
  for (const region of regions) {
    const [first] = region.passed;
    const name = first === undefined ? (listed.has("") ? "" : undefined) : patterns[first]?.name;
    if (name === undefined) continue;
    // A host that a rule names is a region of its own.
    add(
      name,
      [region.witness, ...region.samples()].find((host) => !isTaken(host)) ?? region.witness,
    );
  }
  return result;
}
