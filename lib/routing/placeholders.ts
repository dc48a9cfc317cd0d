import { flatMap } from "@/lib/shared/collections";
import type { KubeObject } from "@/lib/snapshot/objects";
import {
  describePlaceholder,
  hasPlaceholder,
  mayBecome,
  placeholdersOf,
  type Placeholder,
} from "@/lib/snapshot/placeholders";
import { isWithin, refOf, sameRef, valueAt } from "@/lib/snapshot/refs";
import { defineIndex, defineQuery, objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { unknownAnswer } from "./answers";
import { hostnamesCovering } from "./gateway-api";
import {
  hostKeysOf,
  referencesOf,
  ROUTE_KINDS,
  rulesOf,
  type RouteObject,
} from "@/lib/route-kinds";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import type { Request, Trace } from "./types";
import type { Rule } from "@/lib/route-kinds/types";

const BUCKETS = 251;

/**
 * Sorts hosts by their first label, and gives "" where that could be anything. It is a number
 * because reports list the keys that were read, and a label may be a name to keep private.
 */
function bucketOf(host: string): string {
  const [label = ""] = host.split(".", 1);
  if (label === "" || /[$*]/.test(label)) return "";
  let sum = 0;
  for (const char of label) sum = (sum * 31 + char.charCodeAt(0)) % BUCKETS;
  return String(sum);
}

function aliasesOf({ metadata }: RouteObject): string[] {
  return Object.entries(metadata.annotations ?? {}).flatMap(([key, value]) =>
    key.endsWith("/server-alias") ? value.split(",").map((alias) => alias.trim()) : [],
  );
}

const ROUTES_WITH_PLACEHOLDERS = ROUTE_KINDS.map((kind) =>
  defineIndex({
    id: `${kind.toLowerCase()}-placeholders`,
    kind,
    ignoresStatus: true,
    keys: (route) =>
      placeholdersOf(route).length > 0
        ? [...hostKeysOf(route), ...aliasesOf(route)].map(bucketOf)
        : [],
  }),
);

const PARENTS_WITH_PLACEHOLDERS = (["Gateway", "ListenerSet"] as const).map((kind) =>
  defineIndex({
    id: `${kind.toLowerCase()}-placeholders`,
    kind,
    ignoresStatus: true,
    keys: (parent) => (placeholdersOf(parent).some(isOfAttachment) ? [""] : []),
  }),
);

/** Every trace asks, and outside files there are none. */
const holdersOfPlaceholders = defineQuery(
  "placeholder-holders",
  (bucket) => bucket,
  (snapshot: Snapshot, bucket: string): { routes: RouteObject[]; parents: KubeObject[] } => ({
    routes: flatMap([bucket, ""], (key) =>
      flatMap(ROUTES_WITH_PLACEHOLDERS, (index) => snapshot.find(index, key).items),
    ),
    parents: flatMap(PARENTS_WITH_PLACEHOLDERS, (index) => snapshot.find(index, "").items),
  }),
);

/** Whether it bears on which routes a Gateway takes. Its addresses and certificates do not. */
function isOfAttachment({ field }: Placeholder): boolean {
  return field[1] === "gatewayClassName" || (field[1] === "listeners" && field[3] !== "tls");
}

/** Annotations whose value decides where a request goes, or with which path. */
const STEERING =
  /\/(ingress\.class|use-regex|rewrite-target|app-root|[\w-]*redirect[\w-]*|canary[\w-]*|router\.\w+|actions\..*|conditions\..*)$/;

const BACKEND_FIELD = /^(backend|backendRefs|services)$/;

export function isSteering({ field }: Placeholder): boolean {
  return (
    /^(ingressClassName|parentRefs|entryPoints)$/.test(String(field[1])) ||
    (field[1] === "annotations" && STEERING.test(String(field[2])))
  );
}

function mayTakePath({ path, pathType }: Rule, request: Request): boolean {
  if (pathType === "RegularExpression") return true;
  const literal = /^[\w/~-]*/.exec(path)?.[0] ?? "";
  return request.path.toLowerCase().startsWith(literal.toLowerCase().replace(/\/$/, ""));
}

/** The placeholder in what a rule tests. Of several fields with its text, the rule's own is nearest. */
function placeholderInTests(route: RouteObject, rule: Rule): Placeholder | undefined {
  const texts = [rule.host, rule.path, ...(rule.matches ?? []).map(({ value }) => value)];
  const unseen = texts.filter(hasPlaceholder);
  const holders = placeholdersOf(route).filter(({ field }) =>
    rule.condition
      ? isWithin(field, [...rule.field, "match"])
      : field[0] === "spec" && unseen.some((text) => String(valueAt(route, field)).includes(text)),
  );
  return holders.find(({ field }) => isWithin(field, rule.field.slice(0, 3))) ?? holders[0];
}

function mayCover(written: string, { host }: Request): boolean {
  return hostnamesCovering(host).some((name) => mayBecome(written, name));
}

/** The placeholder on which it depends whether, or how, this route answers the request. */
function decidingIn(route: RouteObject, request: Request, winner?: Rule): Placeholder | undefined {
  const placeholders = placeholdersOf(route);
  const isHost = (host: string): boolean => mayCover(host, request);
  for (const rule of rulesOf(route)) {
    if (rule.isDefault || (rule.host !== "" && !isHost(rule.host)) || !mayTakePath(rule, request))
      continue;
    const wins = winner !== undefined && sameRef(winner.source, rule.source);
    const isOutranked =
      winner?.host === request.host &&
      !rule.matches?.length &&
      !rule.condition &&
      (rule.host === "" || (!hasPlaceholder(rule.path) && rule.path.length <= winner.path.length));
    if (isOutranked && !wins) continue;
    // A filter that we do not read, such as a header modifier, leaves the destination alone.
    const filters = wins && isWithin(winner.field, rule.field) ? (rule.filters ?? []) : [];
    const deciding =
      placeholders.find(isSteering) ??
      (isOutranked ? undefined : placeholderInTests(route, rule)) ??
      placeholders.find(({ field }) =>
        filters.some((filter) => filter.type !== "other" && isWithin(field, filter.field)),
      );
    if (deciding) return deciding;
  }
  const alias = placeholders.find(({ field }) => String(field[2]).endsWith("/server-alias"));
  return winner?.host !== request.host && aliasesOf(route).some(isHost) ? alias : undefined;
}

/** The placeholder on which it depends whether a Gateway takes the routes of this request. */
function decidingInParent(
  snapshot: Snapshot,
  parent: KubeObject,
  request: Request,
): Placeholder | undefined {
  const deciding = placeholdersOf(parent).find((placeholder) => {
    const hostname = valueAt(parent, [...placeholder.field.slice(0, 3), "hostname"]);
    return (
      isOfAttachment(placeholder) && (typeof hostname !== "string" || mayCover(hostname, request))
    );
  });
  const isAskedFor = (host: string): boolean =>
    routesOnHost(snapshot, host).items.some(
      (route) =>
        referencesOf(route).some(({ ref }) => sameRef(ref, refOf(parent))) &&
        rulesOf(route).some((rule) => mayTakePath(rule, request)),
    );
  return deciding && [...hostnamesCovering(request.host), ""].some(isAskedFor)
    ? deciding
    : undefined;
}

/** `winner` is the rule that answers while the placeholders are left as they are. */
export function placeholderDeciding(
  snapshot: Snapshot,
  request: Request,
  winner?: Rule,
): [KubeObject, Placeholder] | undefined {
  const { routes, parents } = holdersOfPlaceholders(snapshot, bucketOf(request.host));
  for (const route of routes) {
    const placeholder = decidingIn(route, request, winner);
    if (placeholder) return [route, placeholder];
  }
  for (const parent of parents) {
    const placeholder = decidingInParent(snapshot, parent, request);
    if (placeholder) return [parent, placeholder];
  }
  return undefined;
}

function isInBackendOf(
  rule: Rule | undefined,
  object: KubeObject,
  { field }: Placeholder,
): boolean {
  return (
    rule !== undefined &&
    sameRef(rule.source, refOf(object)) &&
    rule.backends.some((backend) => isWithin(field, backend.field))
  );
}

/** No answer is claimed that another value of a `${VAR}` in the files would change. */
export function withPlaceholdersUnseen(snapshot: Snapshot, request: Request, seen: Trace): Trace {
  const unknown = (object: KubeObject, placeholder: Placeholder): Trace => ({
    url: seen.url,
    ...unknownAnswer(
      "rule",
      `The answer depends on a value that is set on applying: ${describePlaceholder(object, placeholder)}.`,
    ),
    losers: seen.losers,
  });
  const deciding = placeholderDeciding(snapshot, request, seen.rule);
  if (deciding) return unknown(...deciding);

  const caveats = new Set(seen.caveats);
  for (const { hop, object: ref } of seen.steps) {
    const object = ref && hop !== "address" && hop !== "controller" && objectAt(snapshot, ref);
    if (!object) continue;
    for (const placeholder of placeholdersOf(object)) {
      const [section, key] = placeholder.field;
      if (object.kind === "Middleware" && section === "spec") return unknown(object, placeholder);
      if (seen.outcome === "error" && isInBackendOf(seen.rule, object, placeholder))
        return unknown(object, placeholder);
      if (
        key === "annotations" ||
        placeholder.field.some((part) => BACKEND_FIELD.test(String(part)))
      )
        caveats.add(`We assume a valid value: ${describePlaceholder(object, placeholder)}.`);
    }
  }
  return caveats.size > seen.caveats.length ? { ...seen, caveats: [...caveats] } : seen;
}
