import { editDirectly, editRoute } from "@/lib/owners/edits";
import { rulesOf } from "@/lib/route-kinds";
import type { Rule } from "@/lib/route-kinds/types";
import { exampleRequest } from "@/lib/routing/examples";
import { parseDuration, parseSize, type Limit } from "@/lib/routing/limits";
import { isNginx } from "@/lib/routing/models/nginx";
import { sameRule } from "@/lib/routing/rules";
import { trace } from "@/lib/routing/trace";
import { withRedirects } from "@/lib/routing/trace/broken";
import { atLeast } from "@/lib/shared/version";
import { describe, refOf, valueAt } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Situation } from "../situation";
import { nginxAnnotationsOf, type NginxAnnotations } from "./annotations";
import {
  entryReadTimeout,
  entryWriteTimeout,
  headerBuffers,
  RESPONSE_HEADER_TIMEOUT,
  responseHeaderTimeout,
} from "./controller";
import { defineSetting, type Setting, type SettingPlace } from "./define";
import { raising } from "./raising";
import { BODY_SIZE, BUFFER_SIZE, COUNT, SECONDS, secondsType, type AmountType } from "./values";

const MIB = 1024 ** 2;
const MOST_RULES_TRIED = 20;

const STUCK =
  "A stuck request holds its connection that long. A load balancer in front has a time limit of its own.";

/** As the controller's model has it, whether the route, the controller or a default sets it. */
function limitInForce(
  snapshot: Snapshot,
  rules: readonly Rule[],
  isWanted: (limit: Limit) => boolean,
): Limit | undefined {
  for (const rule of rules.slice(0, MOST_RULES_TRIED)) {
    const first = trace(snapshot, exampleRequest(snapshot, rule), { brief: true, follow: true });
    const found = withRedirects(first)
      .filter(({ rule: winner }) => winner && rules.some((own) => sameRule(own, winner)))
      .flatMap(({ limits }) => limits)
      .find(isWanted);
    if (found) return found;
  }
  return undefined;
}

/** The options of Traefik's NGINX provider are the defaults of the annotations of like name. */
function annotationFor({ setting }: Limit): string {
  const [, option] = /^providers\.kubernetesIngressNGINX\.(\w+)$/.exec(setting) ?? [];
  return option?.replace(/[A-Z]/g, "-$&").toLowerCase() ?? setting;
}

/** nginx refuses to reload unless its busy buffers hold at least one buffer. */
function busyBuffers({ controller, get }: NginxAnnotations, size: string): Record<string, string> {
  if (!isNginx(controller)) return {};
  const { version, config } = controller.settings;
  const name = "proxy-busy-buffers-size";
  const byDefault = atLeast(version, "1.13.0") && !atLeast(version, "1.13.2") ? "8k" : undefined;
  const busy = parseSize(get(name) ?? config[name] ?? byDefault);
  return busy !== undefined && busy < (parseSize(size) ?? 0) ? { [name]: size } : {};
}

function annotationLimit(
  slug: string,
  type: AmountType,
  usual: number,
  consequence: string,
): Setting<"Ingress"> {
  return defineSetting({
    slug,
    subjects: ["Ingress"],
    read(snapshot, ingress) {
      const annotations = nginxAnnotationsOf(snapshot, ingress);
      const limit =
        annotations &&
        limitInForce(snapshot, rulesOf(ingress), (each) => annotationFor(each) === slug);
      if (!limit) return undefined;
      const amount = slug === "limit-rpm" ? Math.round(limit.amount * 60) : limit.amount;
      return {
        ...raising(type, amount, usual, `${slug} of ${describe(ingress)}`),
        consequence,
        plan: (value) =>
          annotations.set({
            [slug]: type === SECONDS ? String(type.amountOf(value)) : value,
            ...(slug === "proxy-buffer-size" && busyBuffers(annotations, value)),
          }),
      };
    },
  });
}

function middlewareLimit(
  slug: string,
  field: [type: string, name: string],
  type: AmountType,
  usual: number,
): Setting<"Middleware"> {
  const path = ["spec", ...field];
  return defineSetting({
    slug,
    subjects: ["Middleware"],
    read(_snapshot, middleware) {
      const amount = valueAt(middleware, path);
      if (typeof amount !== "number") return undefined;
      return {
        ...raising(type, amount, usual, `${field.join(".")} of ${describe(middleware)}`),
        consequence: "Every route that uses this Middleware lets that much through to its app.",
        plan: (value) => editDirectly(middleware, [{ path, value: type.amountOf(value) }]),
      };
    },
  });
}

/** A Gateway API duration has at most five digits to a unit. */
const ROUTE_SECONDS = secondsType("24h");

/** Its key is the rule's position. */
const routeTimeout = defineSetting({
  slug: "request-timeout",
  subjects: ["HTTPRoute"],
  read(snapshot, route, key) {
    const rules = rulesOf(route).filter(({ field }) => String(field[2]) === key);
    const limit = limitInForce(snapshot, rules, ({ kind }) => kind === "request-timeout");
    if (!limit) return undefined;
    const at = ["spec", "rules", Number(key), "timeouts"];
    return {
      ...raising(
        ROUTE_SECONDS,
        limit.amount,
        300,
        `the timeout of rule ${Number(key) + 1} in ${describe(route)}`,
      ),
      consequence: STUCK,
      plan(value) {
        // The API server refuses a backendRequest that is longer than the request.
        const shorter = ["request", "backendRequest"].filter((name) => {
          const seconds = parseDuration(valueAt(route, [...at, name]) as string | undefined);
          return seconds && seconds < (ROUTE_SECONDS.amountOf(value) ?? 0);
        });
        const names = limit.source === "default" ? ["request"] : shorter;
        return editRoute(
          snapshot,
          route,
          names.map((name) => ({ path: [...at, name], value })),
        );
      },
    };
  },
});

const MORE_LOAD = "Each caller can put that much more load on the app.";

const ANNOTATION_LIMITS = [
  annotationLimit(
    "proxy-body-size",
    BODY_SIZE,
    100 * MIB,
    "Any caller can send that much to each path of this Ingress, and the controller buffers it on disk.",
  ),
  annotationLimit(
    "proxy-buffer-size",
    BUFFER_SIZE,
    16 * 1024,
    "Each request to this Ingress takes more of the controller's memory.",
  ),
  annotationLimit("proxy-read-timeout", SECONDS, 300, STUCK),
  annotationLimit("limit-rps", COUNT, 0, MORE_LOAD),
  annotationLimit("limit-rpm", COUNT, 0, MORE_LOAD),
  annotationLimit("limit-connections", COUNT, 0, MORE_LOAD),
];

const MIDDLEWARE_LIMITS: Partial<Record<Limit["kind"], Setting<"Middleware">>> = {
  "body-size": middlewareLimit(
    "max-request-body-bytes",
    ["buffering", "maxRequestBodyBytes"],
    BODY_SIZE,
    100 * MIB,
  ),
  rate: middlewareLimit("rate-limit-average", ["rateLimit", "average"], COUNT, 0),
  connections: middlewareLimit("in-flight-amount", ["inFlightReq", "amount"], COUNT, 0),
};

export const LIMIT_SETTINGS: Setting[] = [
  ...ANNOTATION_LIMITS,
  ...Object.values(MIDDLEWARE_LIMITS),
  routeTimeout,
];

/** The narrowest setting that raises a limit: the route's own before the controller's. */
export function settingBehind(
  { route, trace: { rule }, controller }: Situation,
  limit: Limit,
): SettingPlace | undefined {
  const { kind, setting, source } = limit;
  if (source !== "default" && source.object.kind === "Middleware") {
    const slug = MIDDLEWARE_LIMITS[kind]?.slug;
    return slug ? { slug, subject: source.object } : undefined;
  }
  const annotation = annotationFor(limit);
  if (route && ANNOTATION_LIMITS.some(({ slug }) => slug === annotation))
    return { slug: annotation, subject: refOf(route) };
  if (rule && setting.startsWith("timeouts."))
    return { slug: routeTimeout.slug, subject: rule.source, key: String(rule.field[2]) };
  const subject = controller?.workload;
  if (subject && setting === headerBuffers.slug) return { slug: setting, subject };
  if (subject && setting.toLowerCase() === RESPONSE_HEADER_TIMEOUT.toLowerCase())
    return { slug: responseHeaderTimeout.slug, subject };
  const [, key, option = ""] =
    /^entrypoints\.([^.]+)\..*\.(read|write)timeout$/i.exec(setting) ?? [];
  const { slug } = option.toLowerCase() === "read" ? entryReadTimeout : entryWriteTimeout;
  return subject && key ? { slug, subject, key } : undefined;
}
