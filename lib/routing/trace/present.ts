import { adapterOf, routeAt, type RouteObject } from "@/lib/route-kinds";
import type { Ingress } from "@/lib/snapshot/objects";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { readinessOf } from "@/lib/snapshot/workloads";
import { externalAddressOf } from "../addresses";
import { workloadOf } from "../controllers";
import { modelOf } from "../models";
import type { Answer, Controller, Request, Trace, TraceStep } from "../types";
import { stepForPort } from "./port";
import { viaOf } from "./via";

interface Entry {
  steps: TraceStep[];
  address?: string;
  /** Why the request may not get in. */
  caveat?: string;
}

/** Puts the way to the controller before its answer. */
export function presented(
  snapshot: Snapshot,
  controller: Controller,
  request: Request,
  result: Answer,
  brief: boolean | undefined,
): Trace {
  const traced: Trace = { url: request.url, ...result, controller: controller.name };
  if (brief) return traced;
  const source = result.rule && routeAt(snapshot, result.rule.source);
  const { steps, address, caveat }: Entry =
    modelOf(controller).entryOf?.(snapshot, controller) ??
    entryByWorkload(snapshot, controller, request, result, source);
  const fragment =
    request.fragment === undefined
      ? []
      : [`The fragment #${request.fragment} stays in the browser and is never sent.`];
  return {
    ...traced,
    via: viaOf(controller),
    address,
    steps: [...steps, ...result.steps],
    caveats: [
      ...(caveat ? [caveat] : []),
      ...controller.assumptions,
      ...(source?.kind === "Ingress" ? assumedClass(snapshot, source) : []),
      ...result.caveats,
      ...fragment,
    ],
  };
}

function entryByWorkload(
  snapshot: Snapshot,
  controller: Controller,
  request: Request,
  result: Answer,
  source: RouteObject | undefined,
): Entry {
  const reported = source ? adapterOf(source).addresses(source) : [];
  const { step, address } = externalAddressOf(snapshot, controller, reported);
  const onPort = stepForPort(snapshot, controller, request, step, result);
  const caveat = onPort?.state === "unknown" ? onPort.text : undefined;
  return { steps: [onPort ?? step, controllerStep(snapshot, controller)], address, caveat };
}

function assumedClass(snapshot: Snapshot, { spec }: Ingress): string[] {
  const name = spec?.ingressClassName;
  const found = name === undefined ? undefined : snapshot.get("IngressClass", undefined, name);
  return found?.state === "unseen"
    ? [`We assume that IngressClass ${name} exists and names this controller: ${found.reason}`]
    : [];
}

function controllerStep(snapshot: Snapshot, controller: Controller): TraceStep {
  const workload = workloadOf(snapshot, controller);
  const readiness = workload && readinessOf(workload);
  const step = {
    hop: "controller",
    label: controller.name.replace(/ \(.*\/.*\)$/, ""),
    object: controller.workload,
  } as const;
  if (!readiness)
    return {
      ...step,
      state: "unknown",
      text: `${controller.name}: we cannot see whether it runs.`,
    };
  if (readiness.ready === 0)
    return {
      ...step,
      state: "broken",
      text: `${controller.name} has no ready pod. The rest shows what it would do.`,
    };
  return {
    ...step,
    state: "ok",
    text: `${controller.name}: ${readiness.ready} of ${readiness.wanted} pods ready.`,
  };
}
