import type { WrittenService } from "@/lib/route-kinds/ingress-route/adapter";
import { backendStateOf, findPort } from "@/lib/routing/backends";
import { listOf } from "@/lib/shared/text";
import type { ObjectOf } from "@/lib/snapshot/objects";
import { hasPlaceholder } from "@/lib/snapshot/placeholders";
import {
  describe,
  keyOf,
  namespaceOf,
  refOf,
  type FieldPath,
  type ObjectRef,
} from "@/lib/snapshot/refs";
import { defineIndex, present, type Snapshot } from "@/lib/snapshot/snapshot";
import type { CrdProvider, TraefikSettings } from "../../config/settings";
import { onlyTarget, unusable, weighted, type Destinations } from "../../destinations";
import {
  CRD_PROVIDER,
  isOutsideProvider,
  normalise,
  referenceFrom,
  whyUnread,
} from "../../middlewares/chain";
import type { Problem } from "../../routers";
import { withEndpoints, type Upstream } from "../../upstreams";
import { middlewareStage, sortOut, whyOutOfReach } from "./references";

type TraefikService = ObjectOf<"TraefikService">;

/** TraefikServices that name each other can double at every level. */
const MOST_SERVICES = 200;

/** One walk from a route's backend down to the Services. */
interface Walk {
  snapshot: Snapshot;
  settings: TraefikSettings;
  /** The backend in the route, to which every problem below it is put down. */
  field: FieldPath;
  parents: string[];
  visits: { count: number };
}

const byReference = defineIndex({
  id: "traefikservice-reference",
  kind: "TraefikService",
  keys: (service) =>
    (["legacy", "safe"] as const).map((naming) =>
      referenceFrom(namespaceOf(service), service.metadata.name, naming),
    ),
});

function upstreamOf(
  { snapshot, field }: Walk,
  crd: CrdProvider,
  namespace: string,
  { name, port, healthCheck, scheme, nativeLB, nodePortLB }: WrittenService,
): Upstream | Problem {
  const backend = { namespace, name, port };
  const base = backendStateOf(snapshot, backend);
  const problem = (cause: Problem["cause"], why: string): Problem => {
    const reason = `Service ${base.service} ${why}`;
    return { cause, effect: "skips", field, reason, object: base.ref };
  };
  if (crd.namespaces.length > 0 && !crd.namespaces.includes(namespace))
    return problem("service-option", "is outside the namespaces that Traefik watches");
  if (name.includes("@"))
    return problem("service-option", "cannot exist: a name with @ needs kind TraefikService");
  if (!port) return problem("service-option", "is named without a port");
  const service = present(snapshot.get("Service", namespace, name));
  if (!service) return base.state === "down" ? problem("backend", "does not exist") : base;
  if (base.at === "service" && base.state === "unseen") return base;

  const { type, clusterIP } = service.spec ?? {};
  const isExternal = type === "ExternalName";
  if (!findPort(service, port) && !(isExternal && typeof port === "number"))
    return problem("backend", `has no port ${port}`);
  if (healthCheck && !isExternal)
    return problem("service-option", "has a healthCheck, which only an ExternalName may have");
  if (isExternal && !crd.allowExternalNameServices)
    return problem("external-name", "is an ExternalName, and allowExternalNameServices is off");
  if (scheme && !/^(https?|h2c)$/.test(scheme) && !hasPlaceholder(scheme))
    return problem("service-option", `is given the scheme ${scheme}, not http, https or h2c`);
  if (isExternal) return base;

  const isNative = nativeLB ?? crd.nativeLbByDefault;
  if (isNative && clusterIP === "None")
    return problem("service-option", "is headless, so nativeLB has no address to dial");
  if (isNative || (type === "NodePort" && nodePortLB))
    return backendStateOf(snapshot, backend, { usesClusterIp: true });
  const { isEmpty, ...state } = withEndpoints(snapshot, base, service, false);
  return isEmpty && !crd.allowEmptyServices
    ? { ...problem("backend", "has no serving endpoint"), emptyService: base.ref }
    : state;
}

function ofService(
  walk: Walk,
  crd: CrdProvider,
  from: string,
  written: WrittenService,
): Destinations {
  const { name, kind, serversTransport } = written;
  const { field, settings } = walk;
  const isNested = kind === "TraefikService";
  const refusal = whyOutOfReach(crd, from, isNested ? kind : "Service", written, field);
  if (refusal) return unusable(refusal);
  const namespace = written.namespace || from;

  if (isNested) {
    if (hasPlaceholder(name))
      return onlyTarget({ unknown: `The name ${name} holds a placeholder.` });
    const [id = "", provider] = name.split("@");
    if (provider === undefined)
      return ofReference(walk, referenceFrom(namespace, name, crd.naming));
    return written.namespace && name.endsWith(CRD_PROVIDER)
      ? ofReference(walk, referenceFrom(namespace, id, crd.naming))
      : ofReference(walk, `${crd.naming === "legacy" ? normalise(id) : id}@${provider}`);
  }
  if (kind && kind !== "Service") {
    const reason = `the kind ${kind} is neither Service nor TraefikService`;
    return unusable({ cause: "service-option", effect: "skips", field, reason });
  }

  const upstream = upstreamOf(walk, crd, namespace, written);
  if ("cause" in upstream) return unusable(upstream);
  const { stages, problems } = sortOut(
    (settings.release.hasServiceMiddlewares ? (written.middlewares ?? []) : []).map(
      (named, position) =>
        middlewareStage(
          crd,
          namespace,
          named,
          walk.parents.length > 0 ? field : [...field, "middlewares", position],
        ),
    ),
  );
  const caveat =
    serversTransport &&
    `ServersTransport ${serversTransport} was not checked. If it is missing, this route fails.`;
  return {
    destinations: [{ target: { upstream }, share: 1, middlewares: stages, caveat }],
    problems,
  };
}

function ofTraefikService(walk: Walk, crd: CrdProvider, service: TraefikService): Destinations {
  const { weighted: split, mirroring, highestRandomWeight, failover } = service.spec ?? {};
  const inner = { ...walk, parents: [...walk.parents, keyOf(service)] };
  const member = (written: WrittenService, weight: number): Destinations & { weight: number } => ({
    ...ofService(inner, crd, namespaceOf(service), written),
    weight,
  });

  if (!split && mirroring)
    return weighted([
      member(mirroring, 1),
      ...(mirroring.mirrors ?? []).map((each) => member(each, 0)),
    ]);
  const shared = split ?? highestRandomWeight;
  if (shared)
    return weighted((shared.services ?? []).map((each) => member(each, each.weight ?? 1)));
  if (!failover?.service || !failover.fallback) {
    const reason = "it has no type in its spec";
    return unusable({ cause: "traefik-service", effect: "drops", field: walk.field, reason });
  }
  const main = weighted([member(failover.service, 1), member(failover.fallback, 0)]);
  const caveat = `${describe(service)} turns to ${failover.fallback.name} when its main service answers with an error.`;
  return {
    ...main,
    destinations: main.destinations.map((each) =>
      "upstream" in each.target && each.target.upstream.state === "down"
        ? { ...each, target: { unknown: `${each.target.upstream.text} ${caveat}` } }
        : { ...each, caveat },
    ),
  };
}

function ofReference(walk: Walk, reference: string): Destinations {
  const { snapshot, settings, field } = walk;
  const broken = (
    reason: string,
    service?: TraefikService,
    emptyService?: ObjectRef,
  ): Destinations =>
    unusable({
      cause: "traefik-service",
      effect: "drops",
      field,
      reason,
      object: service && refOf(service),
      emptyService,
    });
  const unknown = (reason: string): Destinations => onlyTarget({ unknown: reason });

  const provider = reference.split("@")[1] ?? "";
  if (reference === "noop@internal") {
    const text = "The route ends at noop@internal, and no Middleware has answered before it.";
    return onlyTarget({ status: 418, label: reference, text });
  }
  if (provider === "internal")
    return unknown(`Traefik answers by itself, from ${reference}, which we do not model.`);
  if (isOutsideProvider(provider))
    return unknown(`${reference} comes from a provider that cannot be seen from the cluster.`);
  if (++walk.visits.count > MOST_SERVICES)
    return unknown(`The route leads through more than ${MOST_SERVICES} TraefikServices.`);

  const { items, unseen } = snapshot.find(byReference, reference);
  const [service] = items;
  if (!service && unseen) return unknown(`TraefikService ${reference} was not checked: ${unseen}`);
  if (!service || !settings.crd) return broken(`Traefik has no TraefikService ${reference}`);
  if (items.length > 1) return unknown(`${listOf(items.map(describe))} share one name in Traefik.`);
  const unread = whyUnread(service, settings);
  if (unread) return broken(`${describe(service)} ${unread}`, service);
  if (walk.parents.includes(keyOf(service)))
    return broken(`${describe(service)} includes itself`, service);

  const { destinations, problems } = ofTraefikService(walk, settings.crd, service);
  const [first] = problems;
  if (!first) return { destinations, problems };
  // Only the innermost is named, so that the reason stays short.
  return first.object?.kind === "TraefikService" && first.cause === "traefik-service"
    ? unusable(first)
    : broken(`${describe(service)} cannot be built: ${first.reason}`, service, first.emptyService);
}

/** `reference` is the name that Traefik gives the TraefikService, with its provider. */
export function traefikServiceDestinations(
  snapshot: Snapshot,
  settings: TraefikSettings,
  reference: string,
  field: FieldPath,
): Destinations {
  return ofReference({ snapshot, settings, field, parents: [], visits: { count: 0 } }, reference);
}

/** For the `services` of the route at `at`, in an IngressRoute of `namespace`. */
export function crdDestinations(
  snapshot: Snapshot,
  settings: TraefikSettings,
  namespace: string,
  services: readonly WrittenService[],
  at: FieldPath,
): Destinations {
  const { crd } = settings;
  if (!crd || services.length === 0) return { destinations: [], problems: [] };
  const visits = { count: 0 };
  return weighted(
    services.map((written, position) => {
      const walk = {
        snapshot,
        settings,
        field: [...at, "services", position],
        parents: [],
        visits,
      };
      const weight = services.length === 1 ? 1 : (written.weight ?? 1);
      return { weight, ...ofService(walk, crd, namespace, written) };
    }),
  );
}
