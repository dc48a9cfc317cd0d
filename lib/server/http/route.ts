import { unescape } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError, type ErrorCode } from "@/lib/shared/errors";
import type { OnProgress } from "@/lib/shared/progress";
import type { Source } from "@/lib/sources/types";
import { storeFor } from "@/lib/store/open";
import type { Caller } from "../auth/authenticator";
import { guard, ownOrigin, type AccessLevel } from "./guards";
import { readBody, readQuery, type Schema } from "./input";
import { withProgressLines } from "./progress-reply";
import { errorReply, json } from "./replies";
import { currentRuntime, type Runtime } from "../runtime";
import type { ClusterAccess } from "../cluster-access";
import { diagnosed, jobsFor } from "../jobs/engine";

const PARTIAL_WAIT_MS = 2_000;

/** nginx's status for it. Only the log sees this. */
const CLIENT_LEFT = 499;

type Loading = "wait" | "routes" | "partial" | "ignore";

interface RouteOptions<Body, Query> {
  access: AccessLevel;
  body?: Schema<Body>;
  query?: Schema<Query>;
  maxBodyBytes?: number;
}

interface ClusterRouteOptions<Body, Query> extends RouteOptions<Body, Query> {
  access: Exclude<AccessLevel, "public">;
  /** During the first load: wait for it, for its routes, briefly, or go ahead even if it fails. */
  loading?: Loading;
  /** False for a handler that reads no findings, and so need not wait for the checks. */
  findings?: false;
}

interface Call<Body, Query> {
  runtime: Runtime;
  /** Missing on a public route. */
  caller?: Caller;
  request: Request;
  origin: string;
  params: Record<string, string>;
  body: Body;
  query: Query;
  signal: AbortSignal;
  /** Missing when the caller takes no progress. */
  onProgress?: OnProgress;
}

export type Handler = (
  request: Request,
  context: { params: Promise<unknown> },
) => Promise<Response>;

/** Checks Host, identity, Origin and input, and turns results and errors into JSON. */
export function appRoute<Body = undefined, Query = undefined>(
  options: RouteOptions<Body, Query>,
  handle: (call: Call<Body, Query>) => unknown,
): Handler {
  const answer = async (
    [request, context]: Parameters<Handler>,
    onProgress?: OnProgress,
  ): Promise<Response> => {
    const runtime = currentRuntime();
    const started = performance.now();
    const params = ((await context.params) ?? {}) as Record<string, string>;
    let caller: Caller | undefined;
    let response: Response;
    try {
      const origin = ownOrigin(runtime.authenticator, request);
      caller = await guard(runtime, request, options.access);
      const result = await handle({
        runtime,
        caller,
        request,
        origin,
        params,
        body: (options.body &&
          (await readBody(request, options.body, options.maxBodyBytes))) as Body,
        query: (options.query && readQuery(request, options.query)) as Query,
        signal: request.signal,
        onProgress,
      });
      response = result instanceof Response ? result : json(result);
    } catch (error) {
      response =
        request.signal.aborted && error === request.signal.reason
          ? new Response(null, { status: CLIENT_LEFT })
          : errorReply(error, runtime.monitor);
    }
    runtime.monitor.served({
      method: request.method,
      route: patternOf(request, params),
      status: response.status,
      seconds: (performance.now() - started) / 1000,
      user: caller?.name,
    });
    return response;
  };
  return (request, context) =>
    withProgressLines(request, (onProgress) => answer([request, context], onProgress));
}

/** "/api/clusters/[cluster]/findings". */
function patternOf(request: Request, params: Record<string, string>): string {
  if (params.unknown) return "/api/[...unknown]";
  const names = new Map(Object.entries(params).map(([name, value]) => [value, `[${name}]`]));
  const segments = new URL(request.url).pathname.split("/");
  return segments.map((segment) => names.get(unescape(segment)) ?? segment).join("/");
}

/** A route under /api/clusters/[cluster], whose handler gets that cluster as its caller sees it. */
export function route<Body = undefined, Query = undefined>(
  options: ClusterRouteOptions<Body, Query>,
  handle: (call: Call<Body, Query> & { cluster: ClusterAccess }) => unknown,
): Handler {
  return appRoute(options, async (call) => {
    const { runtime, caller, origin, params, signal, onProgress } = call;
    const { source, release } = runtime.clusters.lease(params.cluster ?? "");
    try {
      await loaded(source, options.loading);
      const access = (await caller?.access?.()) ?? {
        snapshot: source.snapshot,
        writer: source.writer,
      };
      const engineCall = { ...access, signal, onProgress };
      if (options.findings !== false) await diagnosed(runtime.engine, engineCall);
      const cluster: ClusterAccess = {
        source,
        ...access,
        run: jobsFor(runtime.engine, engineCall),
        diagnosed: (snapshot) => diagnosed(runtime.engine, { ...engineCall, snapshot }),
        store: source.type === "sample" ? storeFor(source) : runtime.store,
        ignore: runtime.options.ignore,
        options: runtime.options,
        user: caller?.name,
        origin,
      };
      return await handle({ ...call, cluster });
    } finally {
      release();
    }
  });
}

/** A cluster that was never read has no findings, which must not pass for health. */
async function loaded(source: Source, loading: Loading = "wait"): Promise<void> {
  const { connection, problem, partial } = source.status();
  if (connection !== "loading" || loading === "ignore") return;
  if (problem) throw new UserError(problem.code as ErrorCode, problem.message);
  if (loading === "wait") return source.ready();
  if (partial) return;
  await (loading === "routes"
    ? source.ready({ partial: true })
    : Promise.race([source.ready(), sleep(PARTIAL_WAIT_MS)]));
}
