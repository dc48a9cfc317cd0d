import type { NotChecked } from "@/lib/checks/types";
import { groupBy, unique, uniqueBy } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { ALL_KINDS, KINDS } from "@/lib/snapshot/kinds";
import { describeRef, refKey, sameRef } from "@/lib/snapshot/refs";
import type { Unchecked } from "./types";

/** All that one reason kept from being checked, as pages, reports and the terminal show it. */
export interface NotCheckedGroup {
  reason: string;
  /** "Service shop/cart and NetworkPolicies, for Ingress shop/cart". Missing if nothing is named. */
  affected?: string;
  checks: string[];
}

const MOST_NAMED = 3;
const MOST_LISTED = 5;
const RESOURCE = new RegExp(`\\b(${ALL_KINDS.map((kind) => KINDS[kind].plural).join("|")})\\b`);

/** One entry for each check and reason. With a namespace, other namespaces' objects do not count. */
export function tallyUnchecked(unchecked: readonly Unchecked[], namespace?: string): NotChecked[] {
  const entries = new Map<string, NotChecked>();
  for (const { check, reason, object } of unchecked) {
    if (namespace && (object?.namespace ?? namespace) !== namespace) continue;
    const entry = entries.get(`${check} ${reason}`) ?? { check, reason, count: 0, objects: [] };
    entries.set(`${check} ${reason}`, entry);
    if (!object || entry.objects.some((named) => sameRef(named, object))) continue;
    if (entry.count++ < MOST_LISTED) entry.objects.push(object);
  }
  return [...entries.values()];
}

interface Parts {
  entry?: NotChecked;
  what?: string;
  why: string;
}

/** An entry about particular objects reads "what: why". One about a whole kind is only the why. */
function partsOf(entry: NotChecked): Parts {
  const colon = entry.count > 0 ? entry.reason.indexOf(": ") : -1;
  if (colon < 0) return { entry, why: entry.reason };
  return { entry, what: entry.reason.slice(0, colon), why: entry.reason.slice(colon + 2) };
}

/**
 * One missing right blinds many checks, and one role lacks the rights to many kinds. So reasons
 * that differ only in the resource are one. `more` are reasons that no check has given.
 */
export function groupNotChecked(
  entries: readonly NotChecked[],
  more: readonly string[] = [],
): NotCheckedGroup[] {
  const parts: Parts[] = [...entries.map(partsOf), ...more.map((why) => ({ why }))];
  return [...groupBy(parts, ({ why }) => why.replace(RESOURCE, "\0"))].map(([shared, same]) => {
    const resources = unique(same.flatMap(({ why }) => RESOURCE.exec(why)?.[0] ?? []));
    return {
      reason: asSentence(shared.replace("\0", listOf(resources, Infinity))),
      affected: describeAffected(same),
      checks: unique(same.flatMap(({ entry }) => entry?.check ?? [])),
    };
  });
}

/** A first word that may be a name, such as ingress-nginx or a resource, keeps its case. */
function asSentence(reason: string): string {
  const text = reason.replace(/^[a-z]+ /, (word) =>
    RESOURCE.test(word) ? word : word.charAt(0).toUpperCase() + word.slice(1),
  );
  return text.endsWith(".") ? text : `${text}.`;
}

function describeAffected(parts: readonly Parts[]): string | undefined {
  const entries = parts.flatMap(({ entry }) => entry ?? []);
  const objects = uniqueBy(
    entries.flatMap((entry) => entry.objects),
    refKey,
  ).map(describeRef);
  if (objects.length === 0) return undefined;
  // An entry names only its first objects, so how many there are in all is not known.
  const hasMore =
    objects.length > MOST_NAMED || entries.some((entry) => entry.count > entry.objects.length);
  const subjects = listOf([...objects.slice(0, MOST_NAMED), ...(hasMore ? ["others"] : [])]);
  const inputs = listOf(unique(parts.flatMap(({ what }) => what ?? [])), MOST_NAMED);
  return inputs ? `${inputs}, for ${subjects}` : `For ${subjects}`;
}

/** For a list of plain text. */
export function describeNotChecked({ reason, affected }: NotCheckedGroup): string {
  return affected ? `${reason} ${affected}.` : reason;
}
