import type { Diff } from "@/lib/diagnosis/diff";
import type { PublicFinding } from "@/lib/diagnosis/types";
import type { RouteChange } from "@/lib/routing/types";
import { withShortLists } from "./brief-finding";

/** What a change would do, as a preview, a validation and the playground give it. */
interface Effects extends Partial<Diff> {
  routeChanges: RouteChange[];
  resolves: unknown[];
  resolved?: unknown[];
  introduces?: PublicFinding[];
  findings?: PublicFinding[];
}

/** `totals` has the length of each list before it was cut. */
export type Brief<T> = T & {
  totals?: Record<"routeChanges" | "differences" | "unproven" | "resolves" | "introduces", number>;
};

export const MOST_EFFECTS = 200;

/** One edit on a busy host can change tens of thousands of URLs, which no page should download. */
export function briefEffects<T extends Effects>(effects: T): Brief<T> {
  const { routeChanges, resolves, resolved, introduces, findings, differences, unproven } = effects;
  const first = <Item>(items: Item[]): Item[] => items.slice(0, MOST_EFFECTS);
  return {
    ...effects,
    routeChanges:
      routeChanges.length > MOST_EFFECTS ? first(brokenFirst(routeChanges)) : routeChanges,
    differences: differences && first(differences),
    unproven: unproven && first(unproven),
    resolves: first(resolves),
    resolved: resolved && first(resolved),
    introduces: introduces && first(introduces).map(withShortLists),
    // The editor marks every one of these on its line.
    findings: findings?.map(withShortLists),
    totals: {
      routeChanges: routeChanges.length,
      differences: differences?.length ?? 0,
      unproven: unproven?.length ?? 0,
      resolves: resolves.length,
      introduces: introduces?.length ?? 0,
    },
  };
}

/** The cut must not hide the URLs that stop reaching their Service. */
function brokenFirst(changes: RouteChange[]): RouteChange[] {
  const breaks = ({ before, after }: RouteChange): boolean =>
    before.outcome === "proxy" && (after.outcome !== "proxy" || after.service !== before.service);
  return [...changes.filter(breaks), ...changes.filter((change) => !breaks(change))];
}

export function briefIfAsked<T extends Effects>(effects: T, query: { brief?: boolean }): Brief<T> {
  return query.brief ? briefEffects(effects) : effects;
}
