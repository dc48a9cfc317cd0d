import type { Ingress } from "@/lib/snapshot/objects";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { isNginx, isTraefik } from "./controllers";
import { readNginx } from "./nginx/read";
import { traceNginx } from "./nginx/trace";
import { readSpec, traceSpec } from "./spec/model";
import type { OtherController } from "./spec/settings";
import { readTraefik, traceTraefik } from "./traefik/model";
import type { Answer, Controller, Request, Rule, RuleReading, TraceOptions } from "./types";

export function answerOf(
  snapshot: Snapshot,
  controller: Controller,
  request: Request,
  options: TraceOptions,
): Answer {
  if (isNginx(controller)) return traceNginx(snapshot, controller, request, options);
  if (isTraefik(controller)) return traceTraefik(snapshot, controller, request, options);
  return traceSpec(snapshot, controller as OtherController, request, options);
}

export function readRule(
  snapshot: Snapshot,
  controller: Controller,
  ingress: Ingress,
  rule: Rule,
): RuleReading {
  if (isNginx(controller)) return readNginx(snapshot, controller, ingress, rule);
  if (isTraefik(controller)) return readTraefik(snapshot, controller, ingress, rule);
  return readSpec(snapshot, controller as OtherController, ingress, rule);
}
