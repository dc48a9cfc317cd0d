/** Behaviour that generated requests meet too seldom for a small recording to hold it. */
import { unique } from "@/lib/shared/collections";
import { oneRuleIngress } from "@/tests/differential/objects";
import type { Json } from "@/tests/support/cluster";
import { FRIEND, LOGIN_URL, PREFIX, STRANGER } from "./backdrop";
import type { Scenario } from "./scenario";

export function ingressOn(
  host: string,
  annotations: Record<string, string> = {},
  service = "red",
  path = "/",
): Json {
  const prefixed = Object.entries(annotations).map(([name, value]) => [PREFIX + name, value]);
  const ingress = oneRuleIngress("nginx", host, path, Object.fromEntries(prefixed));
  ingress.metadata.namespace = "one0";
  ingress.spec.rules[0].http.paths[0].backend.service.name = service;
  return ingress;
}

function scenario(
  flags: Scenario["flags"],
  config: Scenario["config"],
  ingresses: Json[],
  aliases: string[] = [],
): Scenario {
  const variants: Omit<Scenario["probes"][number], "url">[] = [
    {},
    { method: "OPTIONS" },
    { method: "OPTIONS", headers: { origin: "https://a.example" } },
    { headers: { "x-forwarded-proto": "http,http" } },
  ];
  const hosts = unique([...ingresses.flatMap(({ spec }) => spec.rules[0].host ?? []), ...aliases]);
  const probes = hosts.flatMap((host) => [
    { url: `https://${host}/x` },
    ...variants.map((variant) => ({ url: `http://${host}/x`, ...variant })),
  ]);
  return { flags, config, ingresses, probes };
}

function changed(ingress: Json, name: string, spec: Json): Json {
  return {
    ...ingress,
    metadata: { ...ingress.metadata, name },
    spec: { ...ingress.spec, ...spec },
  };
}

function withoutHost(service: string, path = "/"): Json {
  return { http: ingressOn("a.test", {}, service, path).spec.rules[0].http };
}

const ALWAYS = { canary: "true", "canary-weight": "100" };
const ANY = { satisfy: "any", "auth-url": LOGIN_URL };
const CA = { "auth-tls-secret": "one0/ca" };
const NAMED = { ...CA, "auth-tls-match-cn": "CN=friend" };

const FAILING = [
  ingressOn("down.test", {}, "empty"),
  ingressOn("own-codes.test", { "custom-http-errors": "502" }, "empty"),
  ingressOn("denied.test", { "custom-http-errors": "502", "auth-type": "basic" }),
];

export const WRITTEN_SCENARIOS: Record<string, Scenario> = {
  settings: scenario(
    {},
    {
      "use-forwarded-headers": "true",
      "custom-http-errors": "503",
      "annotation-value-word-blocklist": "first, second",
    },
    [
      ...FAILING,
      ingressOn(
        "signin.test",
        { "auth-url": LOGIN_URL, "auth-signin": "https://login.test/" },
        "empty",
      ),
      ingressOn("forced.test", { "force-ssl-redirect": "true" }),
      ingressOn("cors.test", { "enable-cors": "true", "auth-url": LOGIN_URL }),
      ingressOn("origins.test", {
        "enable-cors": "true",
        "cors-allow-origin": "https://*.example",
      }),
      ingressOn("first.test", { "rewrite-target": "/first" }),
      ingressOn("second.test", { "rewrite-target": "/second" }),
    ],
  ),
  guards: scenario(
    {},
    {},
    [
      ingressOn("everyone.test", { ...ANY, "allowlist-source-range": "0.0.0.0/0" }),
      ingressOn("refused.test", { ...ANY, "denylist-source-range": STRANGER }),
      ingressOn("both.test", {
        ...ANY,
        "allowlist-source-range": FRIEND,
        "denylist-source-range": STRANGER,
      }),
      ingressOn("named.test", NAMED),
      ingressOn("unasked.test", { ...NAMED, "auth-tls-verify-client": "off" }),
      ingressOn("pathless.test"),
      changed(ingressOn("pathless.test", CA), "pathless", { rules: [{ host: "pathless.test" }] }),
      ingressOn("canary.test"),
      changed(ingressOn("canary.test", { ...CA, canary: "true" }, "pink"), "canary", {}),
      changed(ingressOn("a.test0", { "server-alias": ".alias.test0,alias.test1" }), "aliased", {
        tls: [{ hosts: ["a.test0"], secretName: "site" }],
      }),
    ],
    ["x.alias.test0", "alias.test1"],
  ),
  // The older canary's default backend takes the primary, and its stray path then deletes that canary.
  "deleted-canary": scenario(
    {},
    {},
    [
      changed(ingressOn("a.test"), "primary", { rules: [withoutHost("red")] }),
      changed(ingressOn("a.test", ALWAYS), "canary-b", {
        defaultBackend: { service: { name: "pink", port: { name: "web" } } },
        rules: [withoutHost("pink", "/stray")],
      }),
      changed(ingressOn("a.test", ALWAYS), "canary-a", { rules: [withoutHost("gold")] }),
    ],
    ["any.test"],
  ),
  "contested-names": scenario(
    {},
    {},
    [
      ingressOn("a.test", {
        "server-alias": ".first.test,second.test,.host.test,UPPER.test,*.star.test",
      }),
      ingressOn("b.test", { "server-alias": "first.test,.second.test,.star.test,.a.test" }, "blue"),
      ingressOn("host.test", {}, "green"),
      ingressOn("upper.test", {}, "green"),
    ],
    [
      "first.test",
      "x.first.test",
      "second.test",
      "x.second.test",
      "star.test",
      "x.star.test",
      "x.a.test",
    ],
  ),
  "denied-slash": scenario({}, {}, [
    ingressOn("allowed.test", {}, "red", "/x/"),
    ingressOn("denied.test", { "allowlist-source-range": "office" }, "red", "/x/"),
  ]),
  "built-in-error-page": scenario({}, { "custom-http-errors": "404,503" }, FAILING, ["any.test"]),
  "unusable-ca": scenario({}, {}, [
    changed(ingressOn("a.test", { "auth-tls-secret": "ca" }), "fallback", {
      defaultBackend: { service: { name: "red", port: { name: "web" } } },
      rules: [{ host: "a.test" }],
    }),
  ]),
  "unknown-risk-level": scenario(
    { "--default-backend-service": "one0/grey" },
    { "annotations-risk-level": "Strict", "custom-http-errors": "503" },
    [
      ...FAILING,
      ingressOn("low.test", { "ssl-redirect": "false" }),
      ingressOn("medium.test", { "rewrite-target": "/new" }),
    ],
  ),
  "empty-blocked-word": scenario({}, { "annotation-value-word-blocklist": "first," }, [
    ingressOn("plain.test"),
    ingressOn("annotated.test", { "ssl-redirect": "false" }),
  ]),
};
