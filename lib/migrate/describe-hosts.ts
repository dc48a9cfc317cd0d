import type { Difference } from "@/lib/diagnosis/diff";
import { viaOf } from "@/lib/routing/trace/via";
import { groupBy, unique, uniqueBy } from "@/lib/shared/collections";
import { count } from "@/lib/shared/text";
import { qualifiedName, refKey, refOf } from "@/lib/snapshot/refs";
import { renewalSteps } from "./features/certificates";
import { balancerReasons } from "./features/config-map";
import { ownerSteps } from "./features/owners";
import type { Output } from "./output";
import type { PlannedHost } from "./plan-sites";
import { opensAccess, type Destination, type Proof } from "./proof";
import type { Conversion, WrittenSite } from "./site";
import type { MigratedHost } from "./types";

const MOST_DIFFERENCES = 5;

const STATES: MigratedHost["state"][] = ["blocked", "differs", "exact"];

function differenceReasons(differences: readonly Difference[]): string[] {
  const all = unique(
    differences.map(({ kind, method, url, headers, cause }) => {
      const sent = Object.keys(headers).map((name) => ` with the header ${name}`);
      return kind === "limit"
        ? cause
        : `${method === "GET" ? "" : `${method} `}${url}${sent.join("")}: ${cause}`;
    }),
  );
  const left = all.length - MOST_DIFFERENCES;
  return [
    ...all.slice(0, MOST_DIFFERENCES),
    ...(left > 0 ? [`The proof has ${count(left, "more difference")}.`] : []),
  ];
}

/** Two controllers may serve one host, which has one DNS record. */
function merged(entries: MigratedHost[]): MigratedHost {
  const [first, ...others] = entries as [MigratedHost, ...MigratedHost[]];
  if (others.length === 0) return first;
  return {
    ...first,
    state: STATES.find((state) => entries.some((each) => each.state === state)) ?? first.state,
    reasons: unique(entries.flatMap(({ reasons }) => reasons)),
    steps: unique([
      "Several ingress-nginx controllers serve this host, each at its own address. Move each DNS record that points at one.",
      ...entries.flatMap(({ steps }) => steps),
    ]),
    ingresses: uniqueBy(
      entries.flatMap(({ ingresses }) => ingresses),
      refKey,
    ),
    certificates: uniqueBy(
      entries.flatMap(({ certificates }) => certificates),
      ({ secret }) => refKey(secret),
    ),
    objects: entries.flatMap(({ objects }) => objects),
  };
}

export function describeHosts(
  conversion: Conversion,
  planned: readonly PlannedHost[],
  output: Output,
  destinations: readonly Destination[],
  proof: Proof,
): MigratedHost[] {
  const { snapshot, target } = conversion;
  const gateways = new Map(
    destinations.flatMap(({ gateway, sites }) => sites.map((site) => [site, gateway] as const)),
  );
  const entries = planned.flatMap(
    ({ host, ingresses: objects, sites, ignored }): MigratedHost[] => {
      const ingresses = objects.map(refOf);
      const ofOwners = objects.flatMap((ingress) => ownerSteps(snapshot, ingress));
      if (sites.length === 0) {
        const idle =
          "ingress-nginx serves nothing for this host: it has only canaries. Give them a primary, or delete them.";
        const reasons = ignored.length > 0 ? ignored : [idle];
        return [
          {
            host,
            state: "blocked",
            reasons,
            steps: ofOwners,
            ingresses,
            certificates: [],
            objects: [],
          },
        ];
      }
      return sites.map((site: WrittenSite): MigratedHost => {
        const differences = proof.differences.get(site) ?? [];
        const open = differences.filter(opensAccess);
        const blockers = [
          ...site.blockers,
          ...differenceReasons(open).map(
            (text) => `${text} A guard is lost there: remove or guard the route that answers.`,
          ),
        ];
        const reasons = [
          ...blockers,
          ...balancerReasons(conversion, site.controller),
          ...site.changes,
          // That a rule which is not converted stops working goes without saying.
          ...differenceReasons(
            differences.filter(
              (each) => !opensAccess(each) && !(each.breaks && site.blockers.size > 0),
            ),
          ),
          ...(proof.unproven.get(site) ?? []).map((reason) => `Not proven: ${reason}`),
        ];
        const { certificates } = site;
        const needed = output.neededBy(site);
        const gateway = needed[0] && gateways.get(site);
        const via = gateway
          ? qualifiedName(gateway)
          : needed[0] && target.traefik && viaOf(target.traefik);
        return {
          host: site.host,
          state: blockers.length > 0 ? "blocked" : reasons.length > 0 ? "differs" : "exact",
          reasons,
          steps: [
            ...ignored.filter((text) => !site.blockers.has(text)),
            ...site.steps,
            ...certificates.flatMap(renewalSteps),
            ...ofOwners,
          ],
          ingresses,
          certificates,
          objects: needed.map(({ kind, metadata: { namespace, name } }) => ({
            kind,
            namespace,
            name,
          })),
          ...(gateway && { gateway }),
          ...(via && { via }),
        };
      });
    },
  );
  return [...groupBy(entries, ({ host }) => host).values()].map(merged);
}
