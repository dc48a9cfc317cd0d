import { MOST_TLS_URLS } from "@/lib/checks/tls/tls-entries";
import {
  isWithin,
  qualifiedName,
  refKey,
  sameRef,
  valueAt,
  type FieldPath,
  type ObjectRef,
} from "@/lib/snapshot/refs";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import { isRouteKind, routeAt, rulesOf } from "@/lib/route-kinds";
import { CHECKS } from "@/lib/checks";
import { MOST_URLS } from "@/lib/checks/ingress-facts";
import type { Family, Finding } from "@/lib/checks/types";
import { backendStateOf, findPort } from "@/lib/routing/backends";
import { exampleUrl } from "@/lib/routing/examples";
import { ruleKey } from "@/lib/routing/rules";
import { routesOf } from "@/lib/routing/table";
import type { Backend, Rule } from "@/lib/route-kinds/types";
import type { Route } from "@/lib/routing/types";
import { append, uniqueBy } from "@/lib/shared/collections";
import { certificateCovers } from "@/lib/snapshot/certificates";
import { portsOf } from "@/lib/snapshot/services";
import { defineQuery, objectAt, present, type Snapshot } from "@/lib/snapshot/snapshot";
import { isGatewayPart } from "./gateway-scope";
import { findingsAbout } from "./select";

/** A finding, and the part of a rule that it is about. `source` is the whole object. */
export interface RuleFinding {
  finding: Finding;
  about: "source" | "match" | "backend" | "certificate";
}

const FAMILIES = new Map(CHECKS.map(({ id, family }) => [id, family]));

export function familyOf({ check }: Finding): Family | undefined {
  return FAMILIES.get(check);
}

/** A fault of a controller or of its address, which every route behind it has in common. */
export function isShared(finding: Finding): boolean {
  const family = familyOf(finding);
  return (
    (family === "Controllers" || family === "Load balancers") && !isRouteKind(finding.object.kind)
  );
}

export function routesIn(snapshot: Snapshot, source: ObjectRef): Route[] {
  const object = routeAt(snapshot, source);
  return object ? routesOf(snapshot, object) : [];
}

export function rulesOnHost(snapshot: Snapshot, host: string): Rule[] {
  return routesOnHost(snapshot, host)
    .items.flatMap(rulesOf)
    .filter((rule) => rule.host === host && !rule.isDefault);
}

/** Of the findings that name a rule's source, those that are not shared and not a sibling's. */
export function findingsOfRule(snapshot: Snapshot, rule: Rule): readonly RuleFinding[] {
  if (findingsAbout(snapshot, rule.source).every(isShared)) return [];
  return findingsByRule(snapshot, rule.source).get(ruleKey(rule)) ?? [];
}

const findingsByRule = defineQuery(
  "findings-by-rule",
  refKey,
  (snapshot: Snapshot, source: ObjectRef): Map<string, RuleFinding[]> => {
    const rules = uniqueBy(
      routesIn(snapshot, source).map(({ rule }) => rule),
      ruleKey,
    );
    const examples = rules.map((rule) => exampleUrl(snapshot, rule));
    const byRule = new Map<string, RuleFinding[]>();
    for (const finding of findingsAbout(snapshot, source)) {
      if (isShared(finding) || isGatewayPart(finding.object)) continue;
      const { about, affected } = scopeOf(snapshot, finding, { source, rules, examples });
      for (const rule of affected) append(byRule, ruleKey(rule), { finding, about });
    }
    return byRule;
  },
);

interface Siblings {
  source: ObjectRef;
  rules: Rule[];
  /** An example URL for each rule. */
  examples: string[];
}

function scopeOf(
  snapshot: Snapshot,
  finding: Finding,
  siblings: Siblings,
): { about: RuleFinding["about"]; affected: Rule[] } {
  const { source, rules } = siblings;
  const fields = fieldsOn(finding, source);
  const written = fields.map((field) => valueAt(objectAt(snapshot, source), field));
  // A Gateway API route lists its hostnames apart from its rules.
  const marked = rules.filter((rule) =>
    fields.some(
      (field, at) =>
        isPartOf(rule, field) || (field[1] === "hostnames" && written[at] === rule.host),
    ),
  );
  const family = familyOf(finding);

  // A fault that several rules have in common is marked on the first of them only.
  if (marked.length > 0 && family === "Backends") {
    const faulty = marked.flatMap(({ backends }) =>
      backends.filter(
        ({ field }) => backends.length === 1 || fields.some((each) => isWithin(each, field)),
      ),
    );
    const usesFaulty = ({ backends }: Rule): boolean =>
      backends.some(({ service }) =>
        faulty.some((each) => sameBackend(snapshot, each.service, service)),
      );
    return {
      about: "backend",
      affected: rules.filter((rule) => marked.includes(rule) || usesFaulty(rule)),
    };
  }
  // Another route object's fault, which only names this one as a neighbour.
  if (isRouteKind(finding.object.kind) && !sameRef(finding.object, source))
    return { about: "match", affected: marked };
  if (marked.length > 0)
    return { about: "match", affected: [...new Set([...marked, ...listedIn(finding, siblings)])] };
  if (family === "TLS")
    return { about: "certificate", affected: servedWith(snapshot, finding, siblings) };

  const services = new Set(
    [finding.object, ...finding.related]
      .filter(({ kind }) => kind === "Service")
      .map(qualifiedName),
  );
  const namedIn = ({ backends }: Rule): Backend[] =>
    backends.flatMap(({ service }) =>
      service && services.has(qualifiedName(service)) ? [service] : [],
    );
  const using = rules.filter((rule) => namedIn(rule).length > 0);
  if (using.length === 0) return { about: "source", affected: rules };
  const isAnnotation = family === "Annotations" && sameRef(finding.object, source);
  return isAnnotation
    ? { about: "source", affected: rules }
    : {
        about: "backend",
        affected: using.filter((rule) =>
          namedIn(rule).some((backend) => isOnPort(snapshot, finding, backend)),
        ),
      };
}

function fieldsOn({ evidence }: Finding, ref: ObjectRef): FieldPath[] {
  return evidence.flatMap(({ object, field }) => (field && sameRef(object, ref) ? [field] : []));
}

/** Inside the rule, or beside it in a list item that holds it, as a host is. */
function isPartOf(rule: Rule, field: FieldPath): boolean {
  const fork = rule.field.findIndex((part, depth) => part !== field[depth]);
  return (
    fork < 0 ||
    (typeof field[fork] !== "number" &&
      rule.field.slice(0, fork).some((part) => typeof part === "number"))
  );
}

function sameBackend(snapshot: Snapshot, a?: Backend, b?: Backend): boolean {
  if (!a || !b || qualifiedName(a) !== qualifiedName(b)) return false;
  return a.port === b.port || snapshot.get("Service", a.namespace, a.name).state === "absent";
}

/** The rules of the finding's example URLs. A full list may have been cut short of the later ones. */
function listedIn({ urls }: Finding, { rules, examples }: Siblings): Rule[] {
  const listed = examples.map((url) => urls.includes(url));
  const last = listed.filter(Boolean).length < MOST_URLS ? rules.length : listed.lastIndexOf(true);
  return rules.filter((_rule, index) => listed[index] || index > last);
}

/** The rules on the hosts that a TLS finding is about. */
function servedWith(snapshot: Snapshot, finding: Finding, { source, rules }: Siblings): Rule[] {
  const { urls } = finding;
  if (urls.length === 0) return rules;
  const [field = []] = fieldsOn(finding, source);
  const entryHosts = valueAt(objectAt(snapshot, source), [...field.slice(0, -1), "hosts"]);
  return rules.filter(
    ({ host }) =>
      urls.some((url) => url.includes(`://${host.replace("*", "example")}/`)) ||
      (urls.length >= MOST_TLS_URLS &&
        (!Array.isArray(entryHosts) || certificateCovers(entryHosts, host))),
  );
}

/** False when the fault is in another port of the backend's Service. */
function isOnPort(snapshot: Snapshot, finding: Finding, backend: Backend): boolean {
  const { ref, state } = backendStateOf(snapshot, backend, { acceptsTargetPort: true });
  // One such finding stands for all the empty ports of a Service.
  if (finding.check === "service-no-endpoints") return state !== "up";
  const service = present(snapshot.get("Service", backend.namespace, backend.name));
  const position = fieldsOn(finding, ref).find((field) => field[1] === "ports")?.[2];
  if (!service || typeof position !== "number") return true;
  return portsOf(service)[position] === findPort(service, backend.port, true);
}
