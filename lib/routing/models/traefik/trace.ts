import { listOf } from "@/lib/shared/text";
import { atLeast } from "@/lib/shared/version";
import { describe, describeRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { uniqueBy } from "@/lib/shared/collections";
import { answer, MAX_LOSERS, unknownAnswer } from "../../answers";
import { describeRule, ruleKey, sameRule } from "../../rules";
import type { Answer, Loser, Request, TraceOptions } from "../../types";
import { choose, decide, whyMisses, whyOutranked } from "./choose";
import { arrivalOf } from "./config/entry-points";
import { inForceOn } from "./in-force";
import { isTlsOn, joins } from "./loading";
import { passthroughOf } from "./providers/nginx/routers";
import { receive, routingPath } from "./request-path";
import { ANY_REQUEST, requiredTests } from "./matcher";
import type { Router } from "./routers";
import { streamTaking } from "./streams";
import { verdictOn, type Visit } from "./visit";
import { unservedRules } from "./read";
import { failure, serve } from "./serve";
import type { Traefik } from "./config/settings";
import { routersNear, tablesFor } from "./table";
import { CHECKED_VERSION, NGINX_PROVIDER_VERSION } from "./config/versions";

function redirectRouters({ entryPoint: { name, redirect }, path }: Visit): Router[] {
  if (!redirect || (redirect.sparesAcme && path.startsWith("/.well-known/acme-challenge/")))
    return [];
  const { scheme, port, permanent, priority } = redirect;
  const action = {
    type: "redirectScheme",
    label: `Entry point ${name}`,
    scheme,
    port,
    status: permanent ? 301 : 302,
    byMethod: true,
  } as const;
  return [
    {
      provider: "internal",
      text: "HostRegexp(`^.+$`)",
      priority,
      matcher: ANY_REQUEST,
      entryPoints: [name],
      tls: false,
      middlewares: [],
      actions: [action],
    },
  ];
}

function notFound({ request, entryPoint, path }: Visit, near: Loser | undefined): Answer {
  const text = `No router on entry point ${entryPoint.name} matches ${request.host}${path}.`;
  const step = near
    ? {
        text: `${text} The nearest rule is ${describeRule(near.rule)}. ${near.reason}`,
        object: near.rule.source,
      }
    : { text };
  return answer("not-found", [{ hop: "rule", state: "broken", label: "No rule", ...step }], {
    status: 404,
  });
}

/** Whether the router makes Traefik end TLS for the host, whatever a TCP router asks. */
function endsTlsFor(router: Router, { request, entryPoint }: Visit): boolean {
  return (
    joins(router, entryPoint) &&
    isTlsOn(router, entryPoint) &&
    requiredTests(router.matcher).some(
      ({ on, kind, value }) => on === "host" && kind === "exact" && value === request.host,
    )
  );
}

function route(
  snapshot: Snapshot,
  traefik: Traefik,
  visit: Visit,
  { explain }: TraceOptions,
): Answer {
  const { settings } = traefik;
  const tables = tablesFor(snapshot, traefik, visit.request.host);
  const isForHost = ({ matcher }: Router): boolean => Boolean(verdictOn(matcher, visit, "host"));
  const broken = tables
    .flatMap(({ tlsBreakers }) => tlsBreakers)
    .find((router) => visit.passage.scheme === "https" && joins(router, visit.entryPoint))?.rule;
  if (broken) {
    return unknownAnswer(
      "rule",
      `The rule ${describeRule(broken)} names a TLS option that does not exist. Unless another router of this host names a different one, Traefik closes the connection.`,
    );
  }
  const near = [...redirectRouters(visit), ...routersNear(tables, visit.path)].filter(
    (router) =>
      verdictOn(router.matcher, visit, "path") && (router.rule?.host || isForHost(router)),
  );
  const { best, dropped } = choose(
    snapshot,
    traefik,
    near.filter((router) => !whyMisses(router, visit)),
    visit,
  );
  const tls = visit.passage.scheme === "https";
  const stream = streamTaking(snapshot, traefik, visit.entryPoint, {
    tls,
    host: visit.request.host,
  });
  if (
    stream &&
    !(tls && tables.some(({ routers }) => routers.some((each) => endsTlsFor(each, visit))))
  ) {
    const reason = `${describeRef(stream)} may take this connection before any HTTP router, and we do not model its kind.`;
    return unknownAnswer("rule", reason);
  }

  const losersAmong = (routers: Router[]): Loser[] =>
    routers.flatMap((router) => {
      if (
        !router.rule ||
        router.auxiliary ||
        best.some((winner) => sameRule(winner.router.rule, router.rule))
      )
        return [];
      const reason =
        whyMisses(router, visit) ?? whyOutranked(snapshot, traefik, router, best[0]?.router, visit);
      return [{ rule: router.rule, reason }];
    });
  const stranger = settings.certain
    ? undefined
    : near.find(({ entryPoints }) =>
        entryPoints?.some((name) => !settings.entryPoints.some((each) => each.name === name)),
      );
  if (stranger)
    return unknownAnswer(
      "rule",
      `Router ${stranger.text} names entry point ${listOf(stranger.entryPoints ?? [])}, and we cannot see which port that is.`,
    );

  const unserved = (): Loser[] => unservedRules(snapshot, traefik, visit.request.host);
  const answers = best.map((contender) => {
    const served = serve(snapshot, settings, contender, visit.entryPoint, visit.passage);
    const endsEarly = served.outcome === "redirect" || served.outcome === "unknown";
    return endsEarly
      ? served
      : Object.assign(served, inForceOn(snapshot, traefik, contender, visit));
  });
  const result =
    decide(answers, best) ??
    notFound(visit, dropped[0] ?? losersAmong(near.slice(0, 1))[0] ?? unserved()[0]);
  const caveats = [...result.caveats];
  if (best.length > 0 && dropped[0])
    caveats.push(`This URL would go to ${describeRule(dropped[0].rule)}. ${dropped[0].reason}`);
  if (
    best[0]?.router.provider === "kubernetesingressnginx" &&
    traefik.version &&
    !(atLeast(traefik.version, CHECKED_VERSION) && atLeast(NGINX_PROVIDER_VERSION, traefik.version))
  ) {
    caveats.push(
      `Traefik's NGINX provider changes from release to release. We follow it from ${CHECKED_VERSION} to ${NGINX_PROVIDER_VERSION}.`,
    );
  }
  if (best[0]?.router.listener && traefik.version && !atLeast(traefik.version, "3.7"))
    caveats.push(
      "We follow the Gateway provider of Traefik 3.7, and earlier ones differ in details.",
    );
  if (!explain) return { ...result, caveats };

  // The NGINX and Gateway providers have a router per scheme, and only this request's says why the rule lost.
  const onThisScheme = (router: Router): boolean =>
    (router.provider !== "kubernetesingressnginx" && !router.listener) ||
    router.tls === (visit.passage.scheme === "https");
  const others = [
    ...near,
    ...tables
      .flatMap(({ routers }) => routers.slice(0, 2 * MAX_LOSERS))
      .filter((router) => router.rule?.host || isForHost(router)),
  ].filter(onThisScheme);
  const losers = uniqueBy(
    [...dropped, ...unserved(), ...losersAmong(others.slice(0, 3 * MAX_LOSERS))],
    ({ rule }) => ruleKey(rule),
  );
  return { ...result, caveats, losers };
}

export function traceTraefik(
  snapshot: Snapshot,
  traefik: Traefik,
  request: Request,
  options: TraceOptions,
  tlsEndsInFront = false,
): Answer {
  const { entryPoints, exposure, release } = traefik.settings;
  if (traefik.version?.startsWith("1.")) return unknownAnswer("rule", "Traefik 1 is not modelled.");
  const arrival = arrivalOf(snapshot, entryPoints, exposure, request);
  if (!arrival)
    return unknownAnswer(
      "rule",
      `We cannot tell which of Traefik's entry points ${request.scheme} requests reach.`,
    );
  const { entryPoint } = arrival;
  const passage = receive(request, { entryPoint, tlsEndsInFront }, release);
  if (!passage) return failure(400, "The path holds a malformed escape.");
  const passthrough = passage.scheme === "https" && passthroughOf(snapshot, traefik, request.host);
  if (passthrough)
    return unknownAnswer(
      "rule",
      `${describe(passthrough)} has ssl-passthrough, so the connection goes unopened to a backend.`,
    );

  const result = route(
    snapshot,
    traefik,
    { request, entryPoint, passage, path: routingPath(passage, release) },
    options,
  );
  const isRedirect = result.outcome === "redirect";
  if (
    isRedirect &&
    tlsEndsInFront &&
    entryPoint.trusts === "some" &&
    request.headers["x-forwarded-proto"]
  ) {
    return unknownAnswer(
      "rewrite",
      "The load balancer in front ends TLS. Whether Traefik redirects depends on its address being a trusted one.",
      result.steps.slice(0, 1),
    );
  }
  const mayBeTrusted =
    isRedirect &&
    entryPoint.trusts === "some" &&
    request.headers["x-forwarded-proto"] !== undefined;
  const notes = [
    arrival.caveat ?? [],
    traefik.unmodelled ?? [],
    mayBeTrusted
      ? "X-Forwarded-Proto is ignored here; Traefik believes it from its trusted addresses."
      : [],
  ];
  return { ...result, caveats: [...notes.flat(), ...result.caveats] };
}
