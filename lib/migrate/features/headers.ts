import { parseBool } from "@/lib/routing/flags";
import { rewrites } from "@/lib/routing/models/nginx";
import { unique } from "@/lib/shared/collections";
import type { Cors, Headers, Source } from "../site";
import { unreadKeysOf } from "./config-map";

const CORS_METHODS = "GET, PUT, POST, DELETE, PATCH, OPTIONS";
const CORS_HEADERS =
  "DNT, Keep-Alive, User-Agent, X-Requested-With, If-Modified-Since, Cache-Control, Content-Type, Range, Authorization";
const CORS_MAX_AGE = 1_728_000;

const HSTS = "max-age=31536000; includeSubDomains";

export function listIn(text: string | undefined): string[] {
  return unique((text ?? "").split(",").map((item) => item.trim())).filter(Boolean);
}

/** A list that has `*` may have nothing else. */
const collapsed = (items: string[]): string[] => (items.includes("*") ? ["*"] : items);

function corsOf({ annotation }: Source): Cors | undefined {
  if (!parseBool(annotation("enable-cors"))) return undefined;
  const origins = collapsed(listIn(annotation("cors-allow-origin") ?? "*"));
  return {
    origins,
    methods: collapsed(listIn((annotation("cors-allow-methods") ?? CORS_METHODS).toUpperCase())),
    headers: collapsed(listIn(annotation("cors-allow-headers") ?? CORS_HEADERS)),
    exposed: collapsed(listIn(annotation("cors-expose-headers"))),
    // Browsers refuse credentials with nginx's "*". A Gateway would echo any origin, and let them in.
    allowsCredentials:
      origins[0] !== "*" && parseBool(annotation("cors-allow-credentials")) !== false,
    maxAge: Number(annotation("cors-max-age") ?? CORS_MAX_AGE),
  };
}

/** Only where we know that the ConfigMap leaves it as it is: a browser remembers it for a year. */
function sendsHsts({ snapshot, site, exact }: Source): boolean {
  const keys = exact && site.certificate && unreadKeysOf(snapshot, site.controller);
  return Array.isArray(keys) && !keys.some((key) => key.startsWith("hsts"));
}

export function headersOf(source: Source): Headers {
  const { site, location, target, owner, annotation } = source;
  const plain = (name: string, form: RegExp): string | undefined => {
    const value = annotation(name);
    if (value === undefined || form.test(value)) return value;
    site.changes.add(
      `The ${name} of ${owner} is not carried over, since the target takes only a fixed value.`,
    );
    return undefined;
  };
  const prefix = rewrites(location) ? plain("x-forwarded-prefix", /^[^$]+$/) : undefined;
  const cors = corsOf(source);
  const lacksCors = cors && target.traefik && !target.extension;
  if (lacksCors)
    site.changes.add(
      `The CORS settings of ${owner} are not carried over. Turn on Traefik's providers.kubernetesCRD.`,
    );
  return {
    host: plain("upstream-vhost", target.name === "traefik" ? /^[\w.:-]+$/ : /^[a-z\d][a-z\d.-]*$/),
    request: prefix ? { "X-Forwarded-Prefix": prefix } : {},
    response: sendsHsts(source) ? { "Strict-Transport-Security": HSTS } : {},
    cors: lacksCors ? undefined : cors,
  };
}
