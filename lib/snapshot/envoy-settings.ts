/**
 * The settings of Envoy Gateway's own kinds that we read. A setting with any other field may do
 * anything and hold credentials, so trimming leaves only a mark of it.
 */
import * as z from "zod/mini";
import { entryOf } from "@/lib/shared/collections";
import { loginUrlValue, rangesValue, type GuardValue } from "./guard-values";
import type { ObjectOf, RawObject } from "./objects";
import { flag, integer, text, texts } from "./shapes/common";

const exactly = z.strictObject;
const maybe = z.optional;
const reference = { group: text, kind: text, name: z.string(), namespace: text };
const off = maybe(z.literal(false));

const SETTINGS = {
  authorization: exactly({
    defaultAction: text,
    rules: maybe(
      z.array(
        exactly({
          name: text,
          action: z.string(),
          principal: maybe(exactly({ clientCIDRs: texts })),
        }),
      ),
    ),
  }),
  basicAuth: exactly({ users: exactly(reference), forwardUsernameHeader: text }),
  extAuth: exactly({
    http: maybe(
      exactly({
        backendRefs: z.tuple([exactly({ ...reference, port: integer, weight: integer })]),
        pathOverride: text,
        headersToBackend: texts,
      }),
    ),
    headersToExtAuth: texts,
    timeout: text,
    statusOnError: integer,
    failOpen: off,
    recomputeRoute: off,
  }),
  timeout: exactly({
    tcp: maybe(exactly({ connectTimeout: text })),
    http: maybe(
      exactly({ requestTimeout: text, streamIdleTimeout: text, connectionIdleTimeout: text }),
    ),
  }),
  requestBuffer: exactly({
    limit: z.union([z.number(), z.string().check(z.regex(/^\d+([KMG]i)?$/))]),
  }),
  rateLimit: exactly({
    type: maybe(z.literal("Local")),
    local: exactly({
      rules: z.array(
        exactly({
          clientSelectors: maybe(
            z.tuple([
              exactly({
                sourceCIDR: exactly({
                  type: z.literal("Distinct"),
                  value: z.literal("0.0.0.0/0"),
                  invert: off,
                }),
              }),
            ]),
          ),
          limit: exactly({ requests: z.number(), unit: z.enum(["Second", "Minute", "Hour"]) }),
        }),
      ),
    }),
  }),
  // Neither changes which Service answers.
  loadBalancer: z.object({ type: text }),
  useClientProtocol: flag,
  tls: exactly({
    alpnProtocols: z.optional(z.array(z.string())),
    clientValidation: z.optional(
      exactly({ caCertificateRefs: z.array(exactly(reference)), optional: off }),
    ),
  }),
  urlRewrite: exactly({
    path: exactly({
      type: z.literal("ReplaceRegexMatch"),
      replaceRegexMatch: exactly({ pattern: z.string(), substitution: z.string() }),
    }),
  }),
  directResponse: z.object({ statusCode: integer }),
};

export type EnvoySettings = { [K in keyof typeof SETTINGS]?: z.infer<(typeof SETTINGS)[K]> };

const READ: Record<EnvoyObject["kind"], (keyof EnvoySettings)[]> = {
  SecurityPolicy: ["authorization", "basicAuth", "extAuth"],
  BackendTrafficPolicy: [
    "timeout",
    "requestBuffer",
    "rateLimit",
    "loadBalancer",
    "useClientProtocol",
  ],
  ClientTrafficPolicy: ["tls"],
  HTTPRouteFilter: ["urlRewrite", "directResponse"],
};

export type EnvoyObject = ObjectOf<
  "SecurityPolicy" | "BackendTrafficPolicy" | "ClientTrafficPolicy" | "HTTPRouteFilter"
>;

const UNREAD = "(not read)";

export function isEnvoyObject(object: { kind: string }): object is EnvoyObject {
  return entryOf(READ, object.kind) !== undefined;
}

const isSetting = (key: string): boolean =>
  !/^(target(Refs?|Selectors)|selector|workloadSelector|services)$/.test(key);

/** Of a trimmed object. `isWhole` when it has some, and none that we do not read. */
export function envoySettingsOf({ spec = {} }: EnvoyObject): {
  settings: EnvoySettings;
  isWhole: boolean;
} {
  const all = Object.entries(spec).filter(([key]) => isSetting(key));
  const read = all.filter(([, value]) => value !== UNREAD);
  return {
    settings: Object.fromEntries(read),
    isWhole: read.length > 0 && read.length === all.length,
  };
}

/** Addresses and the login's URL go into the notes, as a Middleware's do, and so into no report. */
function guardValuesIn(object: EnvoyObject, spec: RawObject): Record<string, GuardValue> {
  const { authorization, extAuth } = envoySettingsOf(object).settings;
  const values: Record<string, GuardValue> = {};
  const rules = authorization?.rules ?? [];
  for (const action of ["Allow", "Deny"]) {
    const ranges = rules.flatMap(
      (rule) => (rule.action === action && rule.principal?.clientCIDRs) || [],
    );
    if (ranges.length > 0) values[action] = rangesValue(ranges.join());
  }
  if (authorization) {
    // The first rule that matches wins, which two lists can say only if the refusals come first.
    const isTwoLists = /^(Deny)*(Allow)*$/.test(rules.map(({ action }) => action).join(""));
    spec.authorization = isTwoLists
      ? { ...authorization, rules: rules.map(({ action }) => ({ action })) }
      : UNREAD;
  }
  if (extAuth?.http) {
    const [{ name, namespace = object.metadata.namespace, port }] = extAuth.http.backendRefs;
    values.extAuth = loginUrlValue(
      `http://${name}.${namespace}.svc:${port}${extAuth.http.pathOverride ?? ""}`,
    );
    spec.extAuth = {};
  }
  return values;
}

export function trimEnvoyObject(object: EnvoyObject): void {
  const spec: RawObject = object.spec ?? {};
  for (const key of Object.keys(spec).filter(isSetting)) {
    const name = READ[object.kind].find((each) => each === key);
    const parsed = name && z.safeParse(SETTINGS[name], spec[key]);
    spec[key] = parsed?.success ? parsed.data : UNREAD;
  }
  const guardValues = guardValuesIn(object, spec);
  if (Object.keys(guardValues).length > 0) object.notes = { ...object.notes, guardValues };
}
