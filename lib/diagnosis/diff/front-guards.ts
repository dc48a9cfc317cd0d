import { routeAt } from "@/lib/route-kinds";
import { hopsOf, internalGuardOf } from "@/lib/routing/balancers";
import { guardChanges, type Guard } from "@/lib/routing/guards";
import { modelOf } from "@/lib/routing/models";
import { allowsEveryone } from "@/lib/routing/ranges";
import { dialledPortOf } from "@/lib/routing/request";
import { reachesService } from "@/lib/routing/same-answer";
import type { Controller, Trace } from "@/lib/routing/types";
import { rangesValue } from "@/lib/snapshot/guard-values";
import type { Service } from "@/lib/snapshot/objects";
import { annotationPath, refOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { accessCause } from "./causes";
import type { AnswerPair, Change } from "./changes";
import type { Sides } from "./types";

const ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";
const FIELD = "loadBalancerSourceRanges";

function rangeGuardsOf(service: Service): Guard[] {
  const { spec, metadata } = service;
  const listed = spec?.[FIELD]?.join();
  const ranges = listed || metadata.annotations?.[ANNOTATION];
  if (!ranges || allowsEveryone(ranges)) return [];
  const field = listed ? ["spec", FIELD] : annotationPath(ANNOTATION);
  return [
    {
      kind: "allowlist",
      setting: listed ? FIELD : ANNOTATION,
      ...rangesValue(ranges),
      source: { object: refOf(service), field },
    },
  ];
}

/**
 * The source ranges and the internal address of the controller's load balancer, which keep packets
 * out and so are in no answer. Undefined when we see no load balancer on this port.
 */
export function balancerGuardsOf(
  snapshot: Snapshot,
  controller: Controller,
  port: number,
): Guard[] | undefined {
  const services = hopsOf(snapshot, controller).flatMap((hop) =>
    hop.port.port === port && hop.service.spec?.type === "LoadBalancer" ? hop.service : [],
  );
  // With a public address beside an internal one, the public one decides who gets in.
  const service = services.find((each) => !internalGuardOf(each)) ?? services[0];
  return service && [...rangeGuardsOf(service), internalGuardOf(service) ?? []].flat();
}

function ownGuardsOf(
  snapshot: Snapshot,
  controller: Controller | undefined,
  { rule }: Trace,
): Guard[] | undefined {
  const route = rule && routeAt(snapshot, rule.source);
  return route && controller && modelOf(controller).frontGuards?.(snapshot, route);
}

/** These hold for every rule behind the load balancer, so a change is said once. */
export function frontChanges(
  { request, before, after }: AnswerPair,
  sides: Sides,
  controllers: readonly (Controller | undefined)[],
): Change[] {
  // A comparison of named controllers is about their routes alone.
  if (sides[0].controllers || !reachesService(before) || !reachesService(after)) return [];
  const own = sides.map(({ snapshot }, side) =>
    ownGuardsOf(snapshot, controllers[side], side === 0 ? before : after),
  );
  const [was, is] = sides.map(({ snapshot }, side) => {
    const controller = controllers[side];
    const guards =
      own[side] ?? (controller && balancerGuardsOf(snapshot, controller, dialledPortOf(request)));
    // An ALB's source ranges are among the guards of its answers.
    return own.some(Boolean) ? guards?.filter(({ kind }) => kind !== "allowlist") : guards;
  });
  const changes = was && is ? guardChanges(was, is) : [];
  if (changes.length === 0) return [];
  const cause = accessCause(changes);
  const losesAccess = changes.some(({ opens }) => opens);
  return [{ kind: "access", key: cause, losesAccess, cause: () => cause }];
}
