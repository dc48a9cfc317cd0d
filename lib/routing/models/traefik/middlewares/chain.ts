import { listOf } from "@/lib/shared/text";
import { groupOf } from "@/lib/snapshot/kinds";
import type { KubeObject, Middleware } from "@/lib/snapshot/objects";
import { mayBecome } from "@/lib/snapshot/placeholders";
import { describe, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { defineIndex, type Listing, type Snapshot } from "@/lib/snapshot/snapshot";
import { vagueObjects } from "@/lib/snapshot/unapplied";
import type { Action } from "./actions";
import { whyFiltered } from "../config/filters";
import { buildMiddleware } from "./middleware-types";
import type { Naming, TraefikSettings } from "../config/settings";

export const CRD_PROVIDER = "@kubernetescrd";

/** Why a reference cannot be used. Each drops every router that holds it. */
export interface BadReference {
  cause: "missing" | "provider-off" | "not-watched" | "forbidden" | "unbuildable";
  /** The top-level reference that leads to it, as written. */
  reference: string;
  /** The Middleware that is at fault, or that holds the bad member. */
  middleware?: Middleware;
  reason: string;
}

/** A reference to a Middleware object, as Traefik spells it, or one that a provider generates. */
export type Stage = string | Action;

export interface Chain {
  actions: Action[];
  bad?: BadReference;
  /** Why something that it needs could not be looked up. */
  unseen?: string;
}

/** Chains of chains can double at every level. */
const MOST_MIDDLEWARES = 200;

export function normalise(name: string): string {
  return name
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .join("-");
}

export function namingOf({ crd }: TraefikSettings): Naming {
  return crd?.naming ?? "either";
}

export function referenceFrom(namespace: string, name: string, naming: Naming): string {
  const id = naming === "safe" ? `${namespace}_${name}` : normalise(`${namespace}-${name}`);
  return id + CRD_PROVIDER;
}

export function referenceTo(middleware: Middleware, naming: Naming): string {
  return referenceFrom(namespaceOf(middleware), middleware.metadata.name, naming);
}

const FORMS: Record<Naming, RegExp> = {
  legacy: /^[a-z\d]+(-[a-z\d]+)+@kubernetescrd$/,
  safe: /^[a-z\d-]+_[a-z\d.-]+@kubernetescrd$/,
  either: /^([a-z\d]+(-[a-z\d]+)+|[a-z\d-]+_[a-z\d.-]+)@kubernetescrd$/,
};

// Namespaces and names hold dashes, so a reference can be computed but never split.
const byReference = defineIndex({
  id: "middleware-reference",
  kind: "Middleware",
  keys: (middleware) => [referenceTo(middleware, "legacy"), referenceTo(middleware, "safe")],
});

export function middlewaresNamed(snapshot: Snapshot, reference: string): Listing<Middleware> {
  const found = snapshot.find(byReference, reference);
  if (found.items.length > 0 || found.unseen) return found;
  const id = normalise(reference.replace(CRD_PROVIDER, ""));
  const namesake = vagueObjects(snapshot, "Middleware").find((middleware) =>
    mayBecome(`${namespaceOf(middleware)}-${middleware.metadata.name.replaceAll(".", "-")}`, id),
  );
  return {
    items: [],
    unseen: namesake && `it may be ${describe(namesake)}, whose name holds a placeholder`,
  };
}

/** Expands references, and the chains behind them, into what they do, in order. */
export function resolveChain(
  snapshot: Snapshot,
  settings: TraefikSettings,
  references: readonly Stage[],
): Chain {
  const chain: Chain = { actions: [] };
  let visited = 0;

  const unknown = (label: string, reason: string): undefined => {
    chain.actions.push({ type: "unknown", label, reason });
  };

  function expand(
    reference: string,
    parents: Middleware[],
  ): Omit<BadReference, "reference"> | undefined {
    if (++visited > MOST_MIDDLEWARES)
      return unknown(reference, `the chain has more than ${MOST_MIDDLEWARES} members`);
    const holder = parents.at(-1);
    const provider = reference.split("@")[1];
    if (provider !== undefined && `@${provider}` !== CRD_PROVIDER && isOutsideProvider(provider)) {
      return unknown(
        reference,
        `it comes from the ${provider} provider, which cannot be seen from the cluster`,
      );
    }
    const missing = {
      cause: "missing",
      middleware: holder,
      reason: `Middleware "${reference}" does not exist`,
    } as const;
    // No Middleware, seen or not, has a name of another form.
    if (!FORMS[namingOf(settings)].test(reference)) return missing;
    if (!settings.crd)
      return {
        cause: "provider-off",
        reason: `${reference} needs the kubernetescrd provider, which is off`,
      };

    const { items, unseen } = middlewaresNamed(snapshot, reference);
    const [middleware] = items;
    if (!middleware && !unseen) return missing;
    if (!middleware) {
      chain.unseen ??= unseen;
      return unknown(reference, `the Middleware could not be read (${unseen})`);
    }
    if (items.length > 1)
      return unknown(reference, `${listOf(items.map(describe))} share this name in Traefik`);
    const unread = whyUnread(middleware, settings);
    if (unread)
      return { cause: "not-watched", middleware, reason: `${describe(middleware)} ${unread}` };

    const built = parents.includes(middleware)
      ? { problem: "includes itself" }
      : buildMiddleware(snapshot, middleware, settings.release);
    if ("problem" in built)
      return {
        cause: "unbuildable",
        middleware,
        reason: `${describe(middleware)} ${built.problem}`,
      };
    if (built.action) chain.actions.push({ ...built.action, object: refOf(middleware) });

    for (const { name, namespace } of middleware.spec?.chain?.middlewares ?? []) {
      const refusal = whyForbidden(middleware, name, namespace, settings.crd);
      if (refusal)
        return { cause: "forbidden", middleware, reason: `${describe(middleware)} ${refusal}` };
      const member = name.includes("@")
        ? name
        : referenceFrom(namespace || namespaceOf(middleware), name, settings.crd.naming);
      const bad = visited > MOST_MIDDLEWARES ? undefined : expand(member, [...parents, middleware]);
      if (bad) return bad;
    }
    return undefined;
  }

  for (const reference of references) {
    if (typeof reference !== "string") {
      chain.actions.push(reference);
      continue;
    }
    const bad = expand(reference, []);
    if (bad) return { ...chain, bad: { ...bad, reference } };
  }
  return chain;
}

export function isOutsideProvider(provider: string): boolean {
  return /^(file|http|rest|internal|docker|swarm|consul|consulcatalog|etcd|redis|zookeeper|nomad|ecs|kubernetesgateway|kubernetesingressnginx|plugin-.*)$/.test(
    provider,
  );
}

/** Why the CRD provider does not read one of its objects, as the end of a sentence. */
export function whyUnread(
  object: KubeObject,
  { crd, release }: TraefikSettings,
): string | undefined {
  const group = groupOf(object.apiVersion);
  if (!release.crdGroups.includes(group))
    return `is in API group ${group}, which this release of Traefik does not read`;
  return crd && whyFiltered(object, crd)?.reason;
}

function whyForbidden(
  chain: Middleware,
  name: string,
  namespace: string | undefined,
  { allowCrossNamespace, crossProviderNamespaces }: NonNullable<TraefikSettings["crd"]>,
): string | undefined {
  const own = namespaceOf(chain);
  const leavesNamespace = name.includes("@")
    ? name.endsWith(CRD_PROVIDER)
    : namespace && namespace !== own;
  if (leavesNamespace && !allowCrossNamespace) {
    return `names ${name.includes("@") ? name : `${namespace}/${name}`}, which needs allowCrossNamespace`;
  }
  return name.includes("@") && crossProviderNamespaces?.includes(own) === false
    ? `names ${name}, but namespace ${own} is not in crossProviderNamespaces`
    : undefined;
}
