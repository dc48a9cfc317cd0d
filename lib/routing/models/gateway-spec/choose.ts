import { describe } from "@/lib/snapshot/refs";
import { newBudget } from "../../pcre/match";
import { describeRule } from "../../rules";
import type { Request } from "../../types";
import type { Dialect } from "./dialects";
import { candidatesIn, matchEntry, patternProblemOf } from "./match";
import { firstOf, hasWrittenPattern, hostnameRank } from "./precedence";
import { seniorRouteOf, type Entry, type Table } from "./table";

/** With `whyUnknown`, the specification or an implementation leaves the winner open. */
export interface Choice {
  winner?: Entry;
  /** The other rules that match, or may. */
  rivals?: Entry[];
  whyUnknown?: string;
  caveats: string[];
}

/** Doubled slashes, dot segments, and escapes of slashes or of characters that need none. */
const UNCLEAN_PATH = /\/\/|\/\.\.?(\/|$)|\\|%(2[d-f]|3\d|[46][1-9a-f]|[57][\da]|5[cf]|7e)/i;

function whyWinnerUnknown(
  winner: Entry,
  rivals: readonly Entry[],
  tables: readonly Table[],
  dialect?: Dialect,
): string | undefined {
  const name = describeRule(winner.rule);
  const peers = rivals.filter(({ hostname }) => hostname === winner.hostname);
  const elsewhere = peers.find(
    ({ sectionName }) => sectionName && winner.sectionName && sectionName !== winner.sectionName,
  );
  if (elsewhere)
    return `${name} and ${describeRule(elsewhere.rule)} ask for different listeners, and we cannot see which takes this URL.`;
  if (!dialect) {
    const [rival] = peers.filter((other) => hasWrittenPattern(other) || hasWrittenPattern(winner));
    return rival && winner.rule.pathType !== "Exact"
      ? `${name} and ${describeRule(rival.rule)} both match, and the specification does not rank a pattern.`
      : undefined;
  }
  const narrower = tables.find(
    ({ hostname }) => hostnameRank(hostname) > hostnameRank(winner.hostname),
  );
  if (narrower)
    return `${name} matches. But if ${dialect.name} accepts a rule of ${narrower.hostname}, it tries only those of that hostname and answers 404.`;
  const senior = seniorRouteOf(tables);
  return senior && senior.kind !== winner.route.kind
    ? `${name} matches, but the older ${describe(senior)} has its hostname, and ${dialect.name} may accept only one of the two kinds.`
    : undefined;
}

/**
 * Each listed implementation builds one virtual host for a hostname, and tries only the most
 * specific. This is its table, of those with a rule that the implementation is sure to accept.
 */
function virtualHostOf(tables: readonly Table[], dialect: Dialect): Table | undefined {
  const seniorKind = seniorRouteOf(tables)?.kind;
  return tables.find(({ entries }) =>
    entries.some(
      (entry) =>
        !entry.unseen && entry.route.kind === seniorKind && !patternProblemOf(entry, dialect),
    ),
  );
}

/** The rule that wins among a listener's tables. */
export function choose(tables: readonly Table[], request: Request, dialect?: Dialect): Choice {
  const { path } = request;
  if (tables.length > 0 && UNCLEAN_PATH.test(path)) {
    const whyUnknown =
      "Each implementation has its own way to clean escapes, dot segments and doubled slashes before matching.";
    return { whyUnknown, caveats: [] };
  }
  const budget = newBudget();
  const acceptedKind = dialect ? undefined : seniorRouteOf(tables)?.kind;
  const candidates = candidatesIn(tables, path).filter(
    ({ route }) => route.kind === (acceptedKind ?? route.kind),
  );
  const unknownMatches = new Map<Entry, string>();
  const possible = candidates.filter((entry) => {
    const verdict = matchEntry(entry, request, budget, dialect);
    if (verdict.state === "unknown")
      unknownMatches.set(entry, `${describeRule(entry.rule)} ${verdict.reason}.`);
    return verdict.state !== "missed";
  });
  const broken = candidates.find((entry) => patternProblemOf(entry, dialect));
  const caveats = broken
    ? [
        `${describeRule(broken.rule)} has a pattern that is not valid, so more than that rule may be refused.`,
      ]
    : [];
  const winner = firstOf(possible, dialect, path);
  if (!winner) return { caveats };
  const virtualHost = dialect && virtualHostOf(tables, dialect);
  if (virtualHost && hostnameRank(virtualHost.hostname) > hostnameRank(winner.hostname)) {
    const why = `${dialect.name} tries only the rules of ${virtualHost.hostname}, though the specification would let ${describeRule(winner.rule)} answer.`;
    return { caveats: [...caveats, why] };
  }

  // Another match of the same rule shares its backends, and is no rival.
  const rivals = possible.filter((entry) => entry.rule.backends !== winner.rule.backends);
  const whyUnknown =
    unknownMatches.get(winner) ?? whyWinnerUnknown(winner, rivals, tables, dialect);
  if (winner.unseen) caveats.push(`${winner.unseen} We assume that it does.`);
  if (!dialect && hasWrittenPattern(winner))
    caveats.push(
      "We assume that the implementation supports patterns, which the specification does not demand.",
    );
  // The specification can be read either way. Envoy's virtual hosts hold the intersection.
  const byOwnHostname = rivals.find(
    ({ rule }) => hostnameRank(rule.host) > hostnameRank(winner.rule.host),
  );
  if (byOwnHostname && dialect?.regex !== "re2")
    caveats.push(
      `An implementation that ranks routes by their own hostnames, without the listener's, would prefer ${describeRule(byOwnHostname.rule)}.`,
    );
  return { winner, rivals, whyUnknown, caveats };
}
