import { routeAt, rulesOf, type RouteObject } from "@/lib/route-kinds";
import type { Backend } from "@/lib/route-kinds/types";
import { findPort } from "@/lib/routing/backends";
import { balancerInFront, type BalancerHop } from "@/lib/routing/balancers";
import type { Guard, GuardKind } from "@/lib/routing/guards";
import type { Limit, LimitKind } from "@/lib/routing/limits";
import { dialledPortOf, parseRequest } from "@/lib/routing/request";
import { controllersFor } from "@/lib/routing/trace";
import { withRedirects } from "@/lib/routing/trace/broken";
import { routesNaming } from "@/lib/routing/trace/hosts";
import type { Controller, Request, Trace } from "@/lib/routing/types";
import { only, uniqueBy } from "@/lib/shared/collections";
import type { Pod, Service, ServicePort } from "@/lib/snapshot/objects";
import { namespaceOf, qualifiedName } from "@/lib/snapshot/refs";
import { hasSelector } from "@/lib/snapshot/services";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { selectPods } from "@/lib/snapshot/workloads";
import { knownServer } from "./servers";
import type { Clue, Symptom, SymptomWord } from "./types";

export type Answerer = "controller" | "app" | "front";

/** Where the controller sends the request. */
export interface ReachedBackend {
  service: Service;
  port?: ServicePort;
  pods: readonly Pod[];
}

/** A symptom beside all that is known of its request. */
export interface Situation {
  snapshot: Snapshot;
  symptom: Symptom;
  /** Of a chain of redirects, the request that met the symptom. */
  request: Request;
  trace: Trace;
  controller?: Controller;
  balancer?: BalancerHop;
  route?: RouteObject;
  backend?: ReachedBackend;
  /** Who made the answer, when what was seen shows it. */
  answerer?: Answerer;
  /** Whether any of these was seen. */
  saw(...signs: (number | SymptomWord | Clue)[]): boolean;
  guards(...kinds: GuardKind[]): Guard[];
  /** Leaves out those that are turned off. */
  limits(...kinds: LimitKind[]): Limit[];
}

const DEFAULT_CERTIFICATE = /Fake Certificate|TRAEFIK DEFAULT CERT/i;

/** Proxies log these as the backend's even when it never answered. */
const PROXY_STATUSES = [499, 500, 502, 504];

/** With a status, the same clue is about the controller's connection to the backend. */
function neverConnected({ status, word, clues = [] }: Symptom): boolean {
  return status === undefined && (word === "refused" || clues.includes("connect-timeout"));
}

function answererOf(symptom: Symptom, controller: Controller | undefined): Answerer | undefined {
  const { status = 0, backendStatus, server } = symptom;
  if (neverConnected(symptom)) return "front";
  if (backendStatus === "none") return "controller";
  if (backendStatus === status && !PROXY_STATUSES.includes(status)) return "app";
  // Cloudflare's own statuses.
  if (status >= 520 && status <= 530) return "front";
  const place = knownServer(server)?.place;
  // A controller with no workload may be that very load balancer.
  if (place === "front") return controller && !controller.workload ? undefined : "front";
  return place === "app" ? "app" : undefined;
}

/** Adds what only the URL shows, such as that a redirect leads back to it. */
function completed(symptom: Symptom, request: Request): Symptom {
  const { word, location, certificateSubject = "", clues = [] } = symptom;
  const own = `${request.scheme}://${request.authority}${request.path}`;
  const isLoop =
    request.query === undefined &&
    location !== undefined &&
    URL.canParse(location, own) &&
    new URL(location, own).href === new URL(own).href;
  return {
    ...symptom,
    word: isLoop && isRedirect(symptom) ? "loop" : word,
    clues: DEFAULT_CERTIFICATE.test(certificateSubject) ? [...clues, "default-certificate"] : clues,
  };
}

export function isRedirect({ status = 0 }: Symptom): boolean {
  return status >= 300 && status < 400;
}

function traceThatMet(symptom: Symptom, first: Trace): Trace {
  const chain = withRedirects(first);
  if (first.loop) return first;
  if (symptom.word === "certificate") return chain.find(({ url }) => /^https:/i.test(url)) ?? first;
  const predicted = symptom.word
    ? undefined
    : chain.find(({ status }) => status === symptom.status);
  return (symptom.status && predicted) || (chain.at(-1) ?? first);
}

/** Whichever rule wins, a host whose rules all agree leads there. */
function soleBackendOn(snapshot: Snapshot, host: string): Backend | undefined {
  const backends = routesNaming(snapshot, host)
    .flatMap(rulesOf)
    .flatMap((rule) => rule.backends.map(({ service }) => service));
  return only(uniqueBy(backends, (each) => (each ? `${qualifiedName(each)}:${each.port}` : "")));
}

function backendOf(
  snapshot: Snapshot,
  { host }: Request,
  trace: Trace,
): ReachedBackend | undefined {
  const sole = trace.outcome === "unknown" ? soleBackendOn(snapshot, host) : undefined;
  const reached = trace.outcome === "proxy" ? trace.service : sole && qualifiedName(sole);
  if (!reached) return undefined;
  const [namespace, name = ""] = reached.split("/");
  const service = present(snapshot.get("Service", namespace, name));
  if (!service) return undefined;
  const written = trace.rule?.backends.find(
    (each) => each.service && qualifiedName(each.service) === trace.service,
  );
  return {
    service,
    port: findPort(service, (sole ?? written?.service)?.port, true),
    pods: hasSelector(service)
      ? selectPods(snapshot, namespaceOf(service), service.spec?.selector ?? {}).items
      : [],
  };
}

export function situationOf(
  snapshot: Snapshot,
  asked: Request,
  first: Trace,
  seen: Symptom,
): Situation {
  const symptom = completed(seen, asked);
  const trace = traceThatMet(symptom, first);
  const request = trace === first ? asked : parseRequest(trace.url, {}, asked.method);
  const controller = controllersFor(snapshot, request.host).serving.find(
    ({ name }) => name === trace.controller,
  );
  const signs = new Set([symptom.status, symptom.word, ...(symptom.clues ?? [])]);
  return {
    snapshot,
    symptom,
    request,
    trace,
    controller,
    balancer: controller && balancerInFront(snapshot, controller, dialledPortOf(request)),
    route: trace.rule && routeAt(snapshot, trace.rule.source),
    backend: backendOf(snapshot, request, trace),
    answerer: answererOf(symptom, controller),
    saw: (...wanted) => wanted.some((sign) => signs.has(sign)),
    guards: (...kinds) => trace.guards.filter(({ kind }) => kinds.includes(kind)),
    limits: (...kinds) =>
      trace.limits.filter(({ kind, amount }) => amount > 0 && kinds.includes(kind)),
  };
}
