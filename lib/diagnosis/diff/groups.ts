import type { Trace } from "@/lib/routing/types";
import { append } from "@/lib/shared/collections";
import { withSharedParts } from "@/lib/shared/shared-parts";
import { refKey, type ObjectRef } from "@/lib/snapshot/refs";
import { pairsOf, type AnswerPair, type Change } from "./changes";
import { ask } from "./survey";
import type { Diff, Difference, Sides, UnprovenHost } from "./types";

/** What a difference says of its witness. */
type Shown = Omit<Difference, "hosts" | "objects" | "hits">;

interface Group {
  shown: Shown;
  hosts: Set<string>;
  objects: Map<string, ObjectRef>;
  hits?: number;
}

const MOST_REASONS = 3;

const KINDS: Difference["kind"][] = ["route", "access", "limit"];

function rankOf({ kind, losesAccess, breaks, inherent }: Difference): number {
  if (losesAccess || breaks) return losesAccess ? 0 : 1;
  return 2 + KINDS.indexOf(kind) + (inherent ? KINDS.length : 0);
}

/** Past so many differences, memory counts for more than the time that it takes to share every part. */
const MANY_DIFFERENCES = 2_000;

/** The way in and the default limits are the same on every host, so those are always shared. */
function kept(trace: Trace, differences: number): Trace {
  if (differences > MANY_DIFFERENCES) return withSharedParts(trace);
  return {
    ...trace,
    steps: trace.steps.map((step) =>
      step.hop === "address" || step.hop === "controller" ? withSharedParts(step) : step,
    ),
    limits: trace.limits.map((each) => (each.source === "default" ? withSharedParts(each) : each)),
  };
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
    let group = this.groups.get(key);
    if (!group) {
      group = { shown: this.show(pair, change), hosts: new Set(), objects: new Map() };
      this.groups.set(key, group);
    }
    // A redirect has no guards, so its trace would not show the one that is lost.
    const isGuarded = ({ before }: Pick<AnswerPair, "before">): boolean => before.guards.length > 0;
    if (change.kind === "access" && isGuarded(pair) && !isGuarded(group.shown))
      group.shown = this.show(pair, change);
    group.hosts.add(host);
    for (const { rule } of [pair.before, pair.after])
      if (rule) group.objects.set(refKey(rule.source), rule.source);
    if (hits !== undefined) group.hits = (group.hits ?? 0) + hits;
  }

  markUnproven(host: string, reason: string): void {
    const known = this.reasonsUnproven.get(host) ?? [];
    if (known.length < MOST_REASONS && !known.includes(reason))
      append(this.reasonsUnproven, host, reason);
  }

  result(): Diff {
    return diffOf(
      [...this.groups.values()].map(({ shown, hosts, objects, hits }) => ({
        ...shown,
        hosts: [...hosts],
        objects: [...objects.values()],
        hits,
      })),
      [...this.reasonsUnproven].map(([host, reasons]) => ({ host, reason: reasons.join(" ") })),
    );
  }

  /** Done at once, while the host's tables are still cached. */
  private show(witness: AnswerPair, change: Change): Shown {
    const { request, position } = witness;
    const [was, is] = this.sides;
    // The walk left out the hops that only people read.
    const whole = pairsOf(request, ask(was, request, {}), ask(is, request, {}));
    const { before, after } = whole[position] ?? witness;
    return {
      kind: change.kind,
      url: request.url,
      method: request.method,
      headers: request.headers,
      before: kept(before, this.groups.size),
      after: kept(after, this.groups.size),
      cause: change.cause(),
      breaks: change.breaks ?? false,
      losesAccess: change.losesAccess ?? false,
      inherent: change.inherent ?? false,
    };
  }
}
