import { dequal } from "dequal";
import { rulesOf, type RouteKindName, type RouteObject } from "@/lib/route-kinds";
import { fingerprintOf, positionsOf } from "@/lib/route-kinds/describe";
import type { Rule } from "@/lib/route-kinds/types";
import { UserError } from "@/lib/shared/errors";
import { namespaceOf, qualifiedName } from "@/lib/snapshot/refs";

/** Names a rule by its `positionsOf`. */
export interface RuleAddress {
  /** By default Ingress. */
  kind?: RouteKindName;
  namespace: string;
  name: string;
  rule: number;
  path: number;
  /** Its `fingerprintOf`, which finds it again when others have been added or removed. */
  fingerprint?: string;
}

export function ruleAt(route: RouteObject, address: RuleAddress): Rule {
  const { fingerprint } = address;
  const candidates = rulesOf(route).filter(
    (each) => !each.isDefault && (!fingerprint || fingerprintOf(each) === fingerprint),
  );
  const inPlace = candidates.find((each) => {
    const { rule, path } = positionsOf(each);
    return rule === address.rule && path === address.path;
  });
  const found = inPlace ?? (fingerprint ? candidates[0] : undefined);
  if (found) return found;
  throw new UserError(
    "not-found",
    `${route.kind} ${qualifiedName(address)} has no such path; it may have been edited or removed.`,
  );
}

/** A Gateway API route has a rule in each place for every hostname, so the host tells them apart. */
export function ruleAfterEdit(edited: RouteObject, before: Rule): Rule {
  const place = positionsOf(before);
  return (
    rulesOf(edited).find(
      (each) => !each.isDefault && each.host === before.host && dequal(positionsOf(each), place),
    ) ?? ruleAt(edited, { namespace: namespaceOf(edited), name: edited.metadata.name, ...place })
  );
}
