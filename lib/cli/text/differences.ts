import { fitsRouteChanges, type Diff, type Difference } from "@/lib/diagnosis/diff";
import { describeHost } from "@/lib/diagnosis/diff/wording";
import { count } from "@/lib/shared/text";
import { styled, type Line } from "../terminal";
import { firstOf, section } from "./layout";

const MOST_LISTED = 20;

function witnessLines({ method, url, headers, hosts, cause }: Difference): Line[] {
  const sent = Object.entries(headers).map(([name, value]) => `, with ${name}: ${value}`);
  const spread = hosts.length > 1 ? ` (and ${count(hosts.length - 1, "other host")})` : "";
  return [
    [`${method === "GET" ? "" : `${method} `}${url}${sent.join("")}`, styled("dim", spread)],
    `  ${cause}`,
  ];
}

export function unprovenLines(unproven: Diff["unproven"], most: number): Line[] {
  return section(
    "Not proven for every request",
    firstOf(most, unproven, ({ host, reason }) => [`${describeHost(host)}: ${reason}`]),
  );
}

/** What a list of changed routes does not tell. */
export function differenceLines({ differences, unproven }: Diff): Line[] {
  const group = (title: string, belongs: (difference: Difference) => boolean): Line[] =>
    section(title, firstOf(MOST_LISTED, differences.filter(belongs), witnessLines));
  return [
    ...group("Access that is lost", ({ losesAccess }) => losesAccess),
    ...group("URLs that stop working", ({ breaks }) => breaks),
    ...group(
      "Other differences",
      (each) => !each.losesAccess && !each.breaks && (each.inherent || !fitsRouteChanges(each)),
    ),
    ...unprovenLines(unproven, MOST_LISTED),
  ];
}
