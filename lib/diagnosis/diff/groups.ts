import { append, unique, uniqueBy } from "@/lib/shared/collections";
import { withSharedParts } from "@/lib/shared/shared-parts";
import { refKey, sameRef } from "@/lib/snapshot/refs";
import { pairsOf, type AnswerPair, type Change } from "./changes";
import { ask } from "./survey";
import type { Diff, Difference, Sides, UnprovenHost } from "./types";

/** Until the end, its lists may hold repeats. A Set for each would take as much as its traces. */
type Group = Difference;

const MOST_REASONS = 3;

const KINDS: Difference["kind"][] = ["route", "access", "limit"];

function rankOf({ kind, losesAccess, breaks, inherent }: Difference): number {
  if (losesAccess || breaks) return losesAccess ? 0 : 1;
  return 2 + KINDS.indexOf(kind) + (inherent ? KINDS.length : 0);
}

function diffOf(differences: Difference[], unproven: UnprovenHost[]): Diff {
  return {
    verdict: differences.length > 0 ? "different" : unproven.length > 0 ? "unproven" : "same",
    differences: differences.sort((a, b) => rankOf(a) - rankOf(b) || (b.hits ?? 0) - (a.hits ?? 0)),
    unproven,
  };
}

/** One result for several comparisons, such as one for each controller. */
export function mergeDiffs(diffs: readonly Omit<Diff, "verdict">[]): Diff {
  return diffOf(
    diffs.flatMap(({ differences }) => differences),
    diffs.flatMap(({ unproven }) => unproven),
  );
}

/** Gathers the changes of single requests into differences, and why each host is unproven. */
export class Groups {
  private readonly groups = new Map<string, Group>();
  private readonly reasonsUnproven = new Map<string, string[]>();

  constructor(private readonly sides: Sides) {}

  add(host: string, pair: AnswerPair, change: Change, hits?: number): void {
    const key = `${change.kind} ${change.key}`;
    const known = this.groups.get(key);
    // A redirect has no guards, so its trace would not show the one that is lost.
    const isGuarded = ({ before }: Pick<AnswerPair, "before">): boolean => before.guards.length > 0;
    const isShown = known && !(change.kind === "access" && isGuarded(pair) && !isGuarded(known));
    const group = isShown
      ? known
      : this.show(pair, change, known ?? { hosts: [host], objects: [] });
    if (!isShown) this.groups.set(key, group);
    if (group.hosts.at(-1) !== host) group.hosts.push(host);
    for (const { rule } of [pair.before, pair.after])
      if (rule && !group.objects.slice(-2).some((each) => sameRef(each, rule.source)))
        group.objects.push(rule.source);
    if (hits !== undefined) group.hits = (group.hits ?? 0) + hits;
  }

  markUnproven(host: string, reason: string): void {
    const known = this.reasonsUnproven.get(host) ?? [];
    if (known.length < MOST_REASONS && !known.includes(reason))
      append(this.reasonsUnproven, host, reason);
  }

  result(): Diff {
    for (const group of this.groups.values()) {
      group.hosts = unique(group.hosts);
      group.objects = uniqueBy(group.objects, refKey);
    }
    return diffOf(
      [...this.groups.values()],
      [...this.reasonsUnproven].map(([host, reasons]) => ({ host, reason: reasons.join(" ") })),
    );
  }

  /** Done at once, while the host's tables are still cached. */
  private show(
    witness: AnswerPair,
    change: Change,
    { hosts, objects, hits }: Pick<Group, "hosts" | "objects" | "hits">,
  ): Group {
    const { request, position } = witness;
    const [was, is] = this.sides;
    // The walk left out the hops that only people read.
    const whole = pairsOf(request, ask(was, request, {}), ask(is, request, {}));
    const { before, after } = whole[position] ?? witness;
    const { url, method, headers } = request;
    const shown = withSharedParts({ url, headers, before, after, cause: change.cause() });
    return {
      kind: change.kind,
      url: shown.url,
      method,
      headers: shown.headers,
      before: shown.before,
      after: shown.after,
      cause: shown.cause,
      breaks: change.breaks ?? false,
      losesAccess: change.losesAccess ?? false,
      inherent: change.inherent ?? false,
      hosts,
      objects,
      hits,
    };
  }
}
