import { routeAt } from "@/lib/route-kinds";
import { routesOnHost } from "@/lib/route-kinds/lookups";
import type { WeightedBackend } from "@/lib/route-kinds/types";
import { claimsOf } from "@/lib/routing/claims";
import type { Handover } from "@/lib/routing/forwarding";
import { modelOf } from "@/lib/routing/models";
import type { HostTests } from "@/lib/routing/request-tests";
import { controllersFor, trace, type FullTraceOptions } from "@/lib/routing/trace";
import type { Controller, Request, Trace } from "@/lib/routing/types";
import { routesReaching } from "@/lib/routing/unmodelled";
import { describePlaceholder, placeholdersOf } from "@/lib/snapshot/placeholders";
import { describe, qualifiedName } from "@/lib/snapshot/refs";
import type { HostRegion, Side } from "./types";

/** What one side's controllers test on one host. */
export interface Survey {
  controllers: { controller: Controller; namesHost: boolean; tests: HostTests }[];
  /** Why no answer on this host can be relied on. */
  unproven?: string;
}

export function ask(
  side: Side,
  request: Request,
  options: FullTraceOptions = { brief: true },
): Trace {
  return trace(side.snapshot, request, { controller: side.controllers, ...options });
}

/** An answer with all that is compared, of which a trace leaves out the forwarding. */
export function askToCompare(side: Side, request: Request): Trace {
  const { snapshot } = side;
  const { host } = request;
  const answer = ask(side, request);
  for (const each of [answer, ...(answer.others ?? [])]) {
    const { rule, outcome } = each;
    if (!rule || outcome !== "proxy") continue;
    const route = routeAt(snapshot, rule.source);
    const controller = (side.controllers ?? controllersFor(snapshot, host).serving).find(
      ({ name }) => name === each.controller,
    );
    if (!route || !controller) continue;
    each.forwarding = {};
    for (const backend of rule.backends.filter(receivesRequests)) {
      const handover = { rule, host, backend };
      const forwarding = modelOf(controller).forwarding?.(snapshot, controller, route, handover);
      if (forwarding) each.forwarding[qualifiedName(backend.service)] = forwarding;
    }
  }
  return answer;
}

function receivesRequests(backend: WeightedBackend): backend is Handover["backend"] {
  return backend.service !== undefined && backend.weight > 0;
}

export function controllersOf(
  { snapshot, controllers }: Side,
  host: string,
): { serving: readonly Controller[]; naming: Set<string> } {
  return controllers
    ? { serving: controllers, naming: new Set(controllers.map(({ id }) => id)) }
    : controllersFor(snapshot, host);
}

export function surveyOf(side: Side, region: HostRegion): Survey {
  const { serving, naming } = controllersOf(side, region.host);
  const silent = serving.find((controller) => !modelOf(controller).requestTests);
  return {
    controllers: serving.map((controller) => ({
      controller,
      namesHost: naming.has(controller.id),
      tests: modelOf(controller).requestTests?.(side.snapshot, controller, region.host) ?? {
        rules: [],
      },
    })),
    unproven:
      whyRoutesUnseen(side, region) ??
      (silent && `We cannot list what ${silent.name} tests in a request.`),
  };
}

function whyRoutesUnseen(
  { snapshot, controllers }: Side,
  { name, host }: HostRegion,
): string | undefined {
  const { items, unseen } = routesOnHost(snapshot, name);
  if (unseen) return `Other routes may serve this host: ${unseen}`;
  for (const route of items) {
    const [placeholder] = placeholdersOf(route);
    if (placeholder)
      return `A value is set on applying: ${describePlaceholder(route, placeholder)}.`;
    const claims = claimsOf(snapshot, route);
    if (claims.unseen)
      return `We cannot tell which controller takes ${describe(route)}: ${claims.unseen}`;
  }
  const [rival] = controllers ? [] : routesReaching(snapshot, host);
  return rival && `${describe(rival)} may answer on this host, and we do not model its kind.`;
}

/** What is unproven about a controller counts where it names the host or gives an answer. */
export function unprovenReasonsOf(
  { controllers, unproven }: Survey,
  answering: ReadonlySet<string>,
): string[] {
  const own = controllers.flatMap(({ controller, namesHost, tests }) =>
    namesHost || answering.has(controller.name)
      ? [tests.unproven ?? [], controller.unmodelled ?? []].flat()
      : [],
  );
  return unproven ? [unproven, ...own] : own;
}
