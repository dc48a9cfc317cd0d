import type { RequestListener } from "node:http";
import type { Logger } from "pino";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { listFindings } from "@/lib/diagnosis/select";
import type { Source } from "@/lib/sources/types";
import { diagnosed, type Engine } from "../jobs/engine";
import type { Monitor } from "../runtime";

const PROBES = ["/api/health", "/api/ready"];

/** Logs as JSON lines, and metrics that name no object, since whoever scrapes them is not signed in. */
export function teamMonitor(
  source: Source,
  engine: Engine,
  log: Logger,
  ignore: readonly string[],
  stopping: AbortSignal,
): Monitor & { metrics: RequestListener } {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  new Gauge({
    name: "ingress_doctor_findings",
    help: "Findings that are not silenced.",
    labelNames: ["check", "severity"],
    registers,
    async collect() {
      await diagnosed(engine, { snapshot: source.snapshot });
      this.reset();
      for (const { check, severity } of listFindings(source.snapshot, { ignore }).findings)
        this.inc({ check, severity });
    },
  });
  new Gauge({
    name: "ingress_doctor_cache_age_seconds",
    help: "Time since the cache was last known to be current, or since the start if it never was.",
    registers,
    collect() {
      const { currentAt } = source.status();
      this.set(currentAt === undefined ? process.uptime() : (Date.now() - currentAt) / 1000);
    },
  });
  const durations = new Histogram({
    name: "ingress_doctor_request_duration_seconds",
    help: "Time taken to answer API requests.",
    labelNames: ["method", "route", "status"],
    registers,
  });

  let lastLogged: string | undefined;
  const unsubscribe = source.subscribe(() => {
    const { connection, problem } = source.status();
    const state = `${connection} ${problem?.code}`;
    if (state !== lastLogged) log[problem ? "warn" : "info"]({ connection, problem }, "cache");
    lastLogged = state;
  });
  stopping.addEventListener("abort", () => {
    unsubscribe();
    log.info("shutting down");
  });

  return {
    served(request) {
      const { method, route, status, seconds } = request;
      durations.observe({ method, route, status }, seconds);
      if (!PROBES.includes(route)) log.info(request, "request");
    },
    // Not the error itself: a library's may carry the request, with its credentials.
    crashed: (error) =>
      log.error({ stack: error instanceof Error ? error.stack : String(error) }, "internal error"),
    listening: (origin) => log.info({ origin }, "listening"),
    metrics(request, response) {
      if (request.url !== "/metrics") return void response.writeHead(404).end();
      registry.metrics().then(
        (text) => response.writeHead(200, { "content-type": registry.contentType }).end(text),
        (error: unknown) => {
          log.error({ error: String(error) }, "cannot collect metrics");
          response.writeHead(500).end();
        },
      );
    },
  };
}
