import { ingressesOnHost } from "@/lib/route-kinds/ingress/lookups";
import type { Rule } from "@/lib/route-kinds/types";
import { unique } from "@/lib/shared/collections";
import type { Ingress } from "@/lib/snapshot/objects";
import { describe, namespaceOf, refOf } from "@/lib/snapshot/refs";
import { addressesOf } from "@/lib/snapshot/services";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { answer, portsOf, ruleStep, serviceSteps, unknownAnswer } from "../../answers";
import { backendStateOf } from "../../backends";
import { isClaimedBy } from "../../claims";
import { answerOfAny, noListener, noRule, notBuilt, uncleanPath } from "../../cloud-answers";
import { parseBool } from "../../flags";
import { portOf, USUAL_PORTS, withQuery } from "../../request";
import { describeRule, wildcardOf } from "../../rules";
import type { Answer, Controller, Request, TraceOptions } from "../../types";
import { unhealthyNameOf } from "./health";
import { obstaclesOf } from "./obstacles";
import { matchIn, pathsFor, patternsOf, urlMapOf } from "./url-map";

const CERTIFICATE_ANNOTATIONS = [
  "networking.gke.io/managed-certificates",
  "ingress.gcp.kubernetes.io/pre-shared-cert",
];

const REDIRECT_CODES = new Map([
  ["FOUND", 302],
  ["SEE_OTHER", 303],
  ["TEMPORARY_REDIRECT", 307],
  ["PERMANENT_REDIRECT", 308],
]);

/** Each Ingress has a load balancer of its own. These are the ones that DNS may send the host to. */
export function ingressesFor(snapshot: Snapshot, controller: Controller, host: string): Ingress[] {
  const on = (name: string): Ingress[] =>
    ingressesOnHost(snapshot, name).items.filter((each) => isClaimedBy(snapshot, controller, each));
  const naming = unique([host, wildcardOf(host) ?? host].flatMap(on));
  const candidates = naming.length > 0 ? naming : on("");
  const dialled = candidates.filter((ingress) => addressesOf(ingress).includes(host));
  return dialled.length > 0 ? dialled : candidates;
}

export function traceGke(
  snapshot: Snapshot,
  controller: Controller,
  request: Request,
  options: TraceOptions,
): Answer {
  return answerOfAny(
    request,
    ingressesFor(snapshot, controller, request.host).map((ingress) => ({
      name: describe(ingress),
      answer: answerOf(snapshot, ingress, request, options),
    })),
  );
}

/** What the load balancer does before it looks at the rules, if anything. */
function answerOfFrontend(
  snapshot: Snapshot,
  ingress: Ingress,
  request: Request,
): Answer | undefined {
  const { annotations = {} } = ingress.metadata;
  const isHttps = request.scheme === "https";
  const label = `${request.scheme.toUpperCase()}:${portOf(request)}`;
  const closed = (why: string): Answer =>
    noListener(label, `The load balancer of ${describe(ingress)} ${why}.`);
  if (portOf(request) !== USUAL_PORTS[request.scheme])
    return closed("listens on ports 80 and 443 only");
  if (isHttps)
    return ingress.spec?.tls?.length || CERTIFICATE_ANNOTATIONS.some((key) => annotations[key])
      ? undefined
      : closed("has no certificate, and so no HTTPS listener");
  if (parseBool(annotations["kubernetes.io/ingress.allow-http"]) === false)
    return closed("has no HTTP listener, because allow-http is false");

  const name = annotations["networking.gke.io/v1beta1.FrontendConfig"];
  const found = name ? snapshot.get("FrontendConfig", namespaceOf(ingress), name) : undefined;
  const config = found && present(found);
  if (found && !config)
    return unknownAnswer(
      "listener",
      `FrontendConfig ${name} may redirect HTTP, and is not in sight.`,
    );
  const redirect = config?.spec?.redirectToHttps;
  if (!config || !redirect?.enabled) return undefined;
  const status = REDIRECT_CODES.get(redirect.responseCodeName ?? "") ?? 301;
  // Google's classic load balancer writes the port.
  const location = `https://${request.host}:443${withQuery(request.path, request.query)}`;
  const text = `${describe(config)} redirects HTTP to ${location}`;
  return answer(
    "redirect",
    [{ hop: "listener", state: "ok", label: `${status} redirect`, text, object: refOf(config) }],
    { status, location },
  );
}

function answerOf(
  snapshot: Snapshot,
  ingress: Ingress,
  request: Request,
  { explain }: TraceOptions,
): Answer {
  const urlMap = urlMapOf(ingress);
  const paths = pathsFor(urlMap, request.host) ?? new Map<string, Rule>();
  const winner = matchIn(paths, request.path) ?? urlMap.defaultRule;
  // Behind its own missing Service, a request fails whichever version is in force.
  const obstacle = obstaclesOf(snapshot, ingress).find(
    ({ cause, rule }) => cause.is !== "backend" || rule.backend?.name !== winner?.backend?.name,
  );
  if (obstacle)
    return notBuilt(
      refOf(ingress),
      `GKE cannot build the load balancer of ${describe(ingress)}: ${obstacle.reason}.`,
      addressesOf(ingress).length > 0,
    );
  const early = answerOfFrontend(snapshot, ingress, request) ?? uncleanPath(request, []);
  if (early) return early;

  const losers = unique(explain ? paths.values() : [])
    .filter((rule) => rule !== winner)
    .map((rule) => ({ rule, reason: whyItLost(rule, winner, request) }));
  const result = winner ? serve(snapshot, ingress, request, winner) : noRule(request, []);
  return { ...result, rule: winner, losers };
}

function whyItLost(rule: Rule, winner: Rule | undefined, { path }: Request): string {
  const alone = new Map(patternsOf(rule).map((pattern) => [pattern, rule]));
  if (!winner || !matchIn(alone, path)) return `It does not match ${path}.`;
  const how = patternsOf(winner).includes(path) ? "names this very path" : "is longer";
  const isReplaced = patternsOf(winner).some((pattern) => alone.has(pattern));
  return `It matches, but ${describeRule(winner)} ${isReplaced ? "has the same path, and comes later in the Ingress" : how}.`;
}

function serve(snapshot: Snapshot, ingress: Ingress, request: Request, rule: Rule): Answer {
  const matched = ruleStep(
    rule,
    rule.isDefault ? "No path matches, so the default backend answers" : "Longest match",
  );
  if (!rule.backend) return unknownAnswer("service", "The target is not a Service.", [matched]);
  let backend = backendStateOf(snapshot, rule.backend);
  if (backend.state !== "down" && unhealthyNameOf(snapshot, ingress, rule.backend))
    backend = {
      ...backend,
      state: "down",
      at: "endpoints",
      label: "Unhealthy",
      text: `GKE marks the backend of Service ${backend.service} UNHEALTHY.`,
    };
  const steps = [matched, ...serviceSteps(backend)];
  const { service, state, text } = backend;
  const isClassic = (ingress.metadata.annotations?.[CLASS_ANNOTATION] ?? "gce") === "gce";
  if (state === "down")
    return answer("unavailable", steps, { service, status: isClassic ? 502 : 503 });
  return answer("proxy", steps, {
    service,
    ports: portsOf(backend),
    upstream: withQuery(request.path, request.query),
    caveats: state === "unseen" ? [text] : [],
  });
}
