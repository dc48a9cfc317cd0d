import { describe, refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { answer, portsOf, ruleStep, serviceSteps, unknownAnswer } from "../../answers";
import { backendStateOf } from "../../backends";
import { fromBytes } from "../../bytes";
import { withQuery } from "../../request";
import { describeRule } from "../../rules";
import { ingressesOnHost } from "@/lib/route-kinds/ingress/lookups";
import type { Answer, Request, TraceStep, TraceOptions } from "../../types";
import { answersAsPreflight } from "./cors";
import { withErrorPage } from "./error-pages";
import { caveatsOf, reloadCaveats } from "./explain";
import { guardsAt, refusesEveryName, whyGuardsUnseen } from "./guards";
import { hasCertificate, selectServer } from "./hosts";
import { expiresAtOnce, limitsOf } from "./limits";
import type { Location } from "./locations";
import { losersOf } from "./losers";
import { normalisePath, selectLocation } from "./match";
import * as redirects from "./redirects";
import { applyRewrite } from "./rewrite";
import type { Server } from "./server";
import type { NginxController } from "./settings";
import { answerFromUpstream } from "./upstream-answer";

/** A request at the server that nginx chose for it. */
export interface Context {
  snapshot: Snapshot;
  controller: NginxController;
  request: Request;
  server: Server;
  /** Normalised. */
  path: string;
}

export function traceNginx(
  snapshot: Snapshot,
  controller: NginxController,
  request: Request,
  { explain }: TraceOptions,
): Answer {
  const choice = selectServer(snapshot, controller, request.host);
  if (choice.state === "unknown") return unknownAnswer("rule", choice.reason);
  if (
    choice.state === "server" &&
    choice.via === "name" &&
    choice.server.passthrough &&
    request.scheme === "https"
  ) {
    const passed = passThrough(snapshot, choice.server, request);
    if (passed) return passed;
  }
  const path = normalisePath(request.path);
  if (path === undefined)
    return failure(400, "nginx refuses the path: it has a bad escape or climbs above the root.");
  if (choice.state === "www")
    return redirected(redirects.wwwRedirect(controller.settings, request, choice.host));

  const context = { snapshot, controller, request, server: choice.server, path };
  const result = answerFromServer(context);
  if (!explain) return result;
  return {
    ...result,
    losers: losersOf(context, result),
    caveats: [...result.caveats, ...reloadCaveats(snapshot, controller, choice.server)],
  };
}

function failure(status: number, text: string, before: TraceStep[] = []): Answer {
  return answer(
    "error",
    [
      ...before,
      { hop: before.length > 0 ? "rewrite" : "rule", state: "broken", label: String(status), text },
    ],
    { status },
  );
}

function redirected(
  { status, location, why }: redirects.Redirect,
  before: TraceStep[] = [],
): Answer {
  return answer(
    "redirect",
    [
      ...before,
      { hop: "rewrite", state: "ok", label: `${status} redirect`, text: `${why}: ${location}` },
    ],
    { status, location },
  );
}

function passThrough(snapshot: Snapshot, server: Server, request: Request): Answer | undefined {
  const rule = server.locations.find(({ path }) => path === "/")?.rule;
  if (!rule?.backend) return undefined;
  const backend = backendStateOf(snapshot, rule.backend);
  const steps = [
    ruleStep(
      rule,
      "ssl-passthrough sends the TLS connection on unopened, so paths and annotations do not apply",
    ),
    ...serviceSteps(backend),
  ];
  if (backend.state === "down")
    return answer("unavailable", steps, { rule, service: backend.service });
  return answer("proxy", steps, {
    rule,
    service: backend.service,
    ports: portsOf(backend),
    upstream: withQuery(request.path, request.query),
  });
}

function answerFromServer(context: Context): Answer {
  const { snapshot, controller, request, server, path } = context;
  const [breakage] = server.breakages;
  if (breakage)
    return unknownAnswer(
      "rule",
      `nginx cannot load this configuration, because ${breakage.reason}. It keeps running an older one, which we cannot see.`,
    );
  if (server.snippetFrom)
    return unknownAnswer(
      "rule",
      `The server-snippet of ${describe(server.snippetFrom.ingress)} can change any answer on this host.`,
    );
  if (server.forbiddenBy)
    return failure(
      403,
      `The whole host is refused: on ${describe(server.forbiddenBy.ingress)}, ${server.forbiddenBy.forbidden?.reason}.`,
    );

  if (server.clientCaFrom && refusesEveryName(server, request.scheme))
    return failure(
      403,
      `The auth-tls-match-cn of ${describe(server.clientCaFrom.ingress)} wants a client certificate, and nginx asks for none here.`,
    );

  const appRoot = path === "/" ? redirects.appRootOf(server) : undefined;
  if (appRoot?.owner?.values.get("app-root")?.includes("$"))
    return unknownAnswer("rewrite", "app-root uses an nginx variable, which we do not model.");
  if (appRoot)
    return { ...redirected(redirects.appRootRedirect(request, appRoot)), rule: appRoot.rule };

  const selection = selectLocation(server, path);
  if (selection.state === "unknown") {
    const rule = selection.location?.rule;
    return unknownAnswer(
      "rule",
      `${rule ? describeRule(rule) : "A path"} cannot be run as a pattern: ${selection.reason}.`,
    );
  }
  const { location } = selection;
  const builtIn =
    server.host === "" && !server.regexCause && location.path === "/"
      ? /^\/(healthz|nginx_status)/.exec(path)?.[1]
      : undefined;
  if (builtIn)
    return failure(
      builtIn === "healthz" ? 200 : 403,
      `On a host with no rules, the controller answers /${builtIn} itself.`,
    );

  const matched = [matchStep(context, location)];
  const result =
    selection.state === "add-slash"
      ? redirected(redirects.slashRedirect(controller.settings, request, location), matched)
      : withErrorPage(
          snapshot,
          controller,
          location,
          answerFromLocation(context, location, matched),
        );
  result.rule = location.rule;
  result.caveats.push(...caveatsOf(controller.settings, server, location, request, result));
  return result;
}

function whyNoRule({ snapshot, server, path, request: { host } }: Context): string {
  if (server.host !== "")
    return `No rule that the controller serves for ${server.host} matches ${fromBytes(path)}.`;
  const [naming] = ingressesOnHost(snapshot, host).items;
  const named = naming
    ? `${describe(naming)} names the host ${host}, but the controller does not serve it`
    : `No rule names the host ${host}`;
  return `${named}, and no hostless rule matches ${fromBytes(path)}.`;
}

function matchStep(context: Context, location: Location): TraceStep {
  const { server } = context;
  if (!location.rule)
    return { hop: "rule", state: "broken", label: "No rule", text: whyNoRule(context) };
  if (location.rule.isDefault)
    return ruleStep(location.rule, "No path matches, so a default backend answers");
  const cause = server.regexCause?.owner;
  if (!cause)
    return ruleStep(
      location.rule,
      location.rule.pathType === "Exact" ? "Exact match" : "Longest prefix",
    );
  const spread =
    cause.ingress === location.owner?.ingress
      ? ""
      : ` (${describe(cause.ingress)} puts this host in regex mode)`;
  return ruleStep(location.rule, `First matching regular expression${spread}`);
}

/** In nginx's order: denied, CORS, fixed redirect, rewrite, HTTPS redirect, upstream. */
function answerFromLocation(
  { snapshot, controller, request, server, path }: Context,
  location: Location,
  matched: TraceStep[],
): Answer {
  const { settings } = controller;
  const { owner } = location;
  if (owner?.denied)
    return failure(
      503,
      `The controller denies every path of ${describe(owner.ingress)}: ${owner.denied.reason}.`,
      matched,
    );
  if (owner && answersAsPreflight(owner, request)) {
    const text = "enable-cors makes the controller answer OPTIONS itself, before any guard.";
    return answer("error", [...matched, { hop: "rewrite", state: "ok", label: "204", text }], {
      status: 204,
    });
  }
  if (owner && ROUTING_DIRECTIVE.test(owner.values.get("configuration-snippet") ?? "")) {
    return unknownAnswer(
      "rewrite",
      `The configuration-snippet of ${describe(owner.ingress)} can rewrite or answer the request.`,
      matched,
    );
  }

  const fixed =
    owner && !location.bare ? redirects.fixedRedirect(settings, request, owner) : undefined;
  if (owner && fixed) {
    if (redirects.usesUnmodelledVariable(owner))
      return unknownAnswer(
        "rewrite",
        "The redirect uses an nginx variable that we do not model.",
        matched,
      );
    return redirected(fixed, matched);
  }

  const rewrite = applyRewrite(location, request, path);
  if (rewrite.state === "unknown") return unknownAnswer("rewrite", rewrite.reason, matched);
  const captures = rewrite.state === "unchanged" ? undefined : rewrite.captures.map(fromBytes);
  if (rewrite.state === "empty")
    return {
      ...failure(500, `The rewrite-target ${location.target} gives an empty path.`, matched),
      captures,
    };
  if (rewrite.state === "redirect")
    return {
      ...redirected(
        { status: 302, location: rewrite.uri, why: "The rewrite-target is a full URL" },
        matched,
      ),
      captures,
    };

  const rule = redirects.httpsRedirectRule(settings, request, location);
  const toHttps =
    rule === "always" ||
    (rule === "certificate" && hasCertificate(snapshot, controller, server, request.host));
  if (toHttps === undefined)
    return unknownAnswer(
      "rewrite",
      `It redirects to HTTPS if the certificate of ${server.host} also names ${request.host}, and we could not read it.`,
      matched,
    );
  if (toHttps && owner)
    return redirected(
      redirects.httpsRedirect(settings, request, owner, rule === "always"),
      matched,
    );

  const sent = withQuery(request.path, request.query);
  const upstream = rewrite.state === "rewritten" ? rewrite.uri : sent;
  const result = answerFromUpstream(snapshot, controller, request, location, upstream);
  if (result.outcome === "not-found") return { ...result, steps: matched };
  const text =
    rewrite.state === "rewritten"
      ? `rewrite-target ${location.target} turns ${sent} into ${upstream}.`
      : "The path and query are passed on unchanged.";
  const step: TraceStep = {
    hop: "rewrite",
    state: "ok",
    label: upstream,
    text,
    object: owner && refOf(owner.ingress),
  };
  const [canarySteps, rest] = [
    result.steps.filter(({ hop }) => hop === "rule"),
    result.steps.filter(({ hop }) => hop !== "rule"),
  ];
  const limits = limitsOf(settings, owner);
  const instant = result.outcome === "proxy" ? limits.find(expiresAtOnce) : undefined;
  if (instant)
    return failure(
      504,
      `${instant.setting} is 0, so nginx gives up on the backend at once.`,
      matched,
    );
  // A comparison comes here for every region, and a copy would cost more than all the rest.
  result.captures = captures;
  result.guards = guardsAt(settings, server, location, request.scheme);
  result.limits = limits;
  result.guardsUnseen = whyGuardsUnseen(settings, server, location);
  result.steps = [...matched, ...canarySteps, step, ...rest];
  return result;
}

/** A snippet made only of other directives, such as headers, leaves the route as it is. */
const ROUTING_DIRECTIVE =
  /(^|[;{}\n])\s*(rewrite|return|if|set|break|location|proxy_pass|try_files|error_page|include|internal|alias|root|\w+_by_lua\w*)\b/;
