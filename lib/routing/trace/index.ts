import { rulesOf } from "@/lib/route-kinds";
import { listOf } from "@/lib/shared/text";
import { isStored } from "@/lib/snapshot/refs";
import { addressesOf } from "@/lib/snapshot/services";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import { answer, MAX_LOSERS, MAX_OTHERS, unknownAnswer } from "../answers";
import { claimsOf, whyUnclaimed } from "../claims";
import { runningControllers } from "../controllers";
import { hostnamesCovering } from "../gateway-api";
import { withHiddenRules } from "../hidden";
import { modelOf } from "../models";
import { withPlaceholdersUnseen } from "../placeholders";
import type { Answer, Controller, Loser, Request, Trace, TraceOptions } from "../types";
import { withUnmodelledRoutes } from "../unmodelled";
import { withBlindSpots } from "./blind-spots";
import { followRedirects } from "./follow";
import { controllersFor, routesNaming } from "./hosts";
import { presented } from "./present";
import { withRedactedUnseen } from "./redacted";
import { controllerVia, viaChoices } from "./via";

export { describeAnswer } from "./describe";
export { controllersFor };

export interface FullTraceOptions extends TraceOptions {
  /** Follow redirects for as long as they stay on hosts that the cluster names. */
  follow?: boolean;
  /** Ask only this controller, or these. */
  controller?: Controller | readonly Controller[];
  /** Ask only a Gateway, as NAME or NAMESPACE/NAME, or a controller by its name. */
  via?: string;
  /** Leave out the address and controller hops, when only the answer matters. */
  brief?: boolean;
}

export function trace(snapshot: Snapshot, request: Request, options: FullTraceOptions = {}): Trace {
  const first = traceOnce(snapshot, request, options);
  if (!options.follow || first.outcome !== "redirect") return first;
  // `via` stands in for the DNS record of the first host only.
  return followRedirects(snapshot, request, first, (next) =>
    traceOnce(
      snapshot,
      next,
      next.host === request.host ? options : { ...options, via: undefined },
    ),
  );
}

function traceOnce(snapshot: Snapshot, request: Request, options: FullTraceOptions): Trace {
  const blind = snapshot.blindSpot?.(request);
  if (blind) return { url: request.url, ...unknownAnswer("rule", blind) };
  const { via } = options;
  const chosen =
    options.controller ?? (via ? controllerVia(snapshot, request.host, via) : undefined);
  const { serving, naming } = chosen
    ? { serving: "id" in chosen ? [chosen] : chosen, naming: new Set<string>() }
    : controllersFor(snapshot, request.host);
  const answers = serving.map((controller) => ({
    controller,
    result: modelOf(controller).answer(snapshot, controller, request, options),
  }));
  const unproven = answers.filter(
    ({ controller, result }) => !chosen && showsNoSignOfLife(snapshot, controller, result),
  );
  const proven = answers.filter((each) => !unproven.includes(each));
  const answered = proven.filter(({ result }) => result.outcome !== "not-found");
  const best =
    answered.find(({ result }) => result.rule && !result.rule.isDefault) ??
    answered[0] ??
    proven[0];
  const present = ({ controller, result }: (typeof answers)[number]): Trace =>
    presented(snapshot, controller, request, result, options.brief);

  const top: Trace = best ? present(best) : { url: request.url, ...nobodyAnswers(request) };
  const others = answers.filter(
    (other) =>
      other !== best && (naming.has(other.controller.id) || other.result.outcome !== "not-found"),
  );
  if (others.length > 0) top.others = others.slice(0, MAX_OTHERS).map(present);
  if (answered.length > 1) {
    top.caveats = [
      ...top.caveats,
      `${listOf(answered.map(({ controller }) => controller.name))} all answer this URL; DNS decides which one a client reaches.`,
    ];
  }
  if (others.length > MAX_OTHERS)
    top.caveats = [
      ...top.caveats,
      `Only ${MAX_OTHERS} of the ${others.length} other answers are listed.`,
    ];
  for (const { controller } of unproven) {
    top.caveats = [
      ...top.caveats,
      `${controller.name} would answer this URL, but its Ingress has no address, so it seems not to run.`,
    ];
  }
  if (options.explain)
    top.losers = [...unclaimedRules(snapshot, request.host), ...top.losers].slice(0, MAX_LOSERS);
  const seen = top.outcome === "not-found" ? withBlindSpots(snapshot, request, top) : top;
  const filled = withPlaceholdersUnseen(snapshot, request, seen);
  const known = options.explain ? withRedactedUnseen(snapshot, serving, request, filled) : filled;
  if (options.controller) return known;
  return withHiddenRules(snapshot, withUnmodelledRoutes(snapshot, request, known), (whole) => {
    // The whole cluster has its own copy of the controller, and may have more of that name.
    const controller =
      chosen && viaChoices(whole, request.host).find(({ id }) => id === serving[0]?.id);
    return traceOnce(whole, request, { brief: true, controller });
  });
}

/** A class alone does not outweigh the controllers that we see running. An address would. */
function showsNoSignOfLife(snapshot: Snapshot, controller: Controller, { rule }: Answer): boolean {
  const source = controller.byClass && rule ? objectAt(snapshot, rule.source) : undefined;
  if (source?.kind !== "Ingress" || !isStored(source) || addressesOf(source).length > 0)
    return false;
  const { items, unseen } = runningControllers(snapshot);
  return items.length > 0 && !unseen;
}

function nobodyAnswers({ host }: Request): Answer {
  return answer("not-found", [
    {
      hop: "controller",
      state: "broken",
      label: "No controller",
      text: `No controller takes a route for ${host}.`,
    },
  ]);
}

function unclaimedRules(snapshot: Snapshot, host: string): Loser[] {
  const names = hostnamesCovering(host);
  return routesNaming(snapshot, host)
    .filter((route) => claimsOf(snapshot, route).controllers.length === 0)
    .flatMap((route) => {
      const reason = whyUnclaimed(snapshot, route);
      return rulesOf(route).flatMap((rule) => (names.includes(rule.host) ? { rule, reason } : []));
    });
}
