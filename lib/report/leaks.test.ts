import fc from "fast-check";
import yaml from "js-yaml";
import { describe, expect, it } from "vitest";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { FilteredSnapshot } from "@/lib/server/team/filtered-snapshot";
import { KINDS } from "@/lib/snapshot/kinds";
import { openManifests } from "@/lib/sources/files/source";
import { CLUSTER, RIGHT_PORT } from "@/tests/support/examples";
import { captureReport } from "./capture";
import { toHtml } from "./html";
import { pack, unpack } from "./link";
import { toMarkdown } from "./markdown";
import { openReport } from "./open";
import { whatRemains } from "./remains";
import { requestOf } from "@/lib/routing/request";

const sourceOf = (objects, cluster = CLUSTER) =>
  openManifests(
    [{ name: "cluster", text: [cluster, ...objects.map((each) => yaml.dump(each))].join("---\n") }],
    { complete: true },
  );
const share = (source, options, snapshot = source.snapshot) =>
  openReport(unpack(pack(captureReport(snapshot, source, options))));
const textOf = (opened) =>
  JSON.stringify(opened.report) + toMarkdown(opened) + toHtml(opened, { script: "", style: "" });
const destination = ({ outcome, service, status }) => ({ outcome, service, status });

function ingress(name, { host = "pay.example.com", path = "/", nginx = {}, ...rest } = {}) {
  const object = yaml.load(RIGHT_PORT);
  const annotations = Object.fromEntries(
    Object.entries(nginx).map(([key, value]) => [`nginx.ingress.kubernetes.io/${key}`, value]),
  );
  Object.assign(object.metadata, { name, namespace: rest.namespace ?? "shop", annotations });
  object.spec.rules[0].host = host;
  const [first] = object.spec.rules[0].http.paths;
  Object.assign(first, { path, pathType: rest.pathType ?? "Prefix" });
  first.backend.service.name = rest.service ?? "cart";
  if (rest.secretName) object.spec.tls = [{ hosts: [host], secretName: rest.secretName }];
  return object;
}

const token = fc.stringMatching(/^[A-Za-z0-9]{4,20}$/).map((text) => `q7Z${text}`);
const word = fc.stringMatching(/^[a-z]{4,8}$/).map((text) => `zq${text}`);
const AFTER_HOST = [
  "/a?auth[key]=S",
  "/a?b=1&S",
  "/a?S",
  "/a?S=1",
  "/a?to=me@S",
  "/a?key=$S",
  "/a;jsessionid=S",
  "/a;id=b/S",
  "/a&S",
  "/a#S",
  "/a#access_token=S",
  "/hooks/S",
  "/S/b",
  "/a/S.json",
];

it("holds no secret that is planted in a URL or a header, and routes as the cluster does", async () => {
  const place = fc.constantFrom(...AFTER_HOST);
  const annotation = fc.constantFrom(
    ["permanent-redirect", "https://new.example.com"],
    ["permanent-redirect", "https://me:S@new.example.com"],
    ["temporal-redirect", "http://pay.example.com"],
    ["app-root", ""],
    ["rewrite-target", ""],
    ["x-forwarded-prefix", ""],
    ["auth-signin", "https://login.example.com"],
  );
  const origin = fc.constantFrom("http://pay.example.com", "pay.example.com");
  await fc.assert(
    fc.asyncProperty(token, annotation, place, origin, place, async (secret, ...drawn) => {
      const [[name, start], target, typed, path] = drawn;
      const plant = (text) => text.replaceAll("S", () => secret);
      const source = await sourceOf([
        ingress("checkout", { nginx: { [name]: plant(start + target) } }),
        {
          apiVersion: "v1",
          kind: "Event",
          metadata: { name: "probe", namespace: "shop" },
          type: "Warning",
          message: plant(`Get "http://10.42.0.9${target}": refused`),
          involvedObject: { kind: "Ingress", namespace: "shop", name: "checkout" },
        },
      ]);
      const request = {
        url: plant(typed + path),
        headers: ["Authorization: Bearer S", "Cookie: a=S; S=b", "X-S: always"].map(plant),
      };
      const traced = share(source, request);
      for (const opened of [traced, share(source, {})])
        expect(textOf(opened).toLowerCase()).not.toContain(secret.toLowerCase());
      expect(destination(traced.trace)).toEqual(
        destination(trace(source.snapshot, requestOf(request))),
      );
    }),
    { numRuns: 80 },
  );
});

it("keeps the shape of a path segment that a pattern needs", async () => {
  const source = await sourceOf([
    ingress("orders", {
      path: "/orders/[0-9]+$",
      pathType: "ImplementationSpecific",
      nginx: { "use-regex": "true" },
    }),
  ]);
  expect(share(source, { url: "http://pay.example.com/orders/4815162" }).trace).toMatchObject({
    url: "http://pay.example.com/orders/0000000",
    outcome: "proxy",
  });
});

it("holds no planted name when it is anonymised, and routes as the cluster does", async () => {
  const scheme = fc.constantFrom("", "http://", "https://");
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(word, { minLength: 7, maxLength: 7 }),
      fc.constantFrom("com", "co.uk", undefined),
      fc.constantFrom("-", "."),
      scheme,
      async ([sub, domain, node, registry, typed, logged, header], ending, joint, start) => {
        const host = ending ? `${sub}.${domain}.${ending}` : `${sub}-${domain}`;
        const source = await sourceOf(
          [
            ingress("checkout", { host, secretName: `${host.replaceAll(".", joint)}-tls` }),
            ...[node, "ip-172-31-44-9"].map((name) => ({
              apiVersion: "v1",
              kind: "Node",
              metadata: { name },
            })),
            {
              apiVersion: "v1",
              kind: "Service",
              metadata: { name: "edge", namespace: "shop" },
              spec: { type: "LoadBalancer", ports: [{ port: 80 }] },
              status: {
                conditions: [{ message: `${node} and ip-172-31-44-7 cannot reach ${logged}.corp` }],
              },
            },
            ingress("edge", { host, path: "/edge", service: "edge" }),
          ],
          CLUSTER.replace("image: registry.k8s.io", `image: ${registry}.azurecr.io`),
        );
        const requests = [
          { url: `${start}${host}/edge` },
          { url: `${start}${typed}.net/a` },
          { url: `${start}${typed}/a`, headers: [`Host: ${header}.org`] },
        ];
        expect(textOf(share(source, {}))).toMatch(
          new RegExp(`${logged}.*${node}|${node}.*${logged}`),
        );
        for (const request of [{}, ...requests]) {
          const opened = share(source, { ...request, anonymise: true });
          expect(textOf(opened).match(/.{0,40}(zq[a-z]{4}|172-31).{0,20}/)?.[0]).toBeUndefined();
          if (request.url)
            expect(destination(opened.trace)).toEqual(
              destination(trace(source.snapshot, requestOf(request))),
            );
        }
      },
    ),
    { numRuns: 15 },
  );
});

it("tells the sender what an anonymised report still shows", async () => {
  const source = await sourceOf([ingress("payroll", { path: "/salaries" })]);
  const { report } = share(source, { url: "pay.example.com/salaries", anonymise: true });
  expect(whatRemains(report).join("\n")).toMatch(/Namespaces: shop.*\n.*payroll.*\n.*\/salaries/);
});

describe("the headers of a shared trace", () => {
  const CREDENTIALS = ["Authorization: Bearer q7Zsecret", "Cookie: session=q7Zsecret"];
  it.each([
    [{ "canary-by-header": "X-Canary" }, "X-Canary: always", "x-canary: always"],
    [{ "canary-by-cookie": "beta" }, "Cookie: id=q7Zsecret; beta=always", "cookie: beta=always"],
    [{ "canary-by-header": "Ring", "canary-by-header-value": "R2" }, "Ring: R2", "ring: R2"],
    [
      { "canary-by-header": "X-Key", "canary-by-header-pattern": "^test-" },
      "X-Key: test-q7Zsecret",
      "x-key: test-a0Aaaaaaa",
    ],
  ])("reach the canary of %j, without credentials", async (nginx, header, kept) => {
    const source = await sourceOf([
      ingress("checkout"),
      ingress("trial", { service: "trial", nginx: { canary: "true", ...nginx } }),
      ...yaml
        .loadAll(CLUSTER.replaceAll("cart", "trial"))
        .filter(({ kind, metadata }) => metadata.name.startsWith("trial") && kind !== "Ingress"),
    ]);
    const opened = share(source, { url: "pay.example.com/", headers: [...CREDENTIALS, header] });
    expect(opened.report.scope.headers).toEqual([kept]);
    expect(opened.trace).toMatchObject({ outcome: "proxy", service: "shop/trial" });
    expect(textOf(opened)).not.toContain("q7Zsecret");
  });
});

describe("a report by a user who may read one namespace", () => {
  const rights = {
    keyPrefix: "shop|",
    uninstalled: [],
    scopeOf: (kind) => (KINDS[kind].clusterScoped ? "everywhere" : ["shop", "ingress-nginx"]),
    allow: (kind, namespace) =>
      KINDS[kind].clusterScoped || ["shop", "ingress-nginx"].includes(namespace),
  };
  const hidden = ingress("vault", { namespace: "bank", path: "/admin" });
  const shareAsUser = async (objects, options) => {
    const source = await sourceOf([...objects, hidden]);
    return share(source, options, new FilteredSnapshot(source.snapshot, rights));
  };

  it.each([{ namespace: "shop" }, { url: "http://pay.example.com/" }])(
    "answers on a shared host only what was compared with the cluster: %j",
    async (scope) => {
      const opened = await shareAsUser([ingress("checkout")], scope);
      const outcomeOf = (url) => trace(opened.snapshot, parseRequest(url)).outcome;
      expect(outcomeOf("http://pay.example.com/")).toBe("proxy");
      expect(outcomeOf("http://pay.example.com/admin")).toBe("unknown");
      expect(textOf(opened)).not.toMatch(/vault|bank|admin/);
    },
  );

  it("says that a hidden rule wins, also after a redirect", async () => {
    const wins = {
      outcome: "unknown",
      steps: [{ text: expect.stringMatching(/^A hidden rule wins.*the sender may not read/) }],
    };
    const objects = [
      ingress("checkout"),
      ingress("old", {
        host: "old.example.com",
        nginx: { "permanent-redirect": "http://pay.example.com/admin" },
      }),
      ingress("own", { host: "own.example.com", path: "/admin" }),
    ];
    const traceOf = async (url) => (await shareAsUser(objects, { url })).trace;
    expect(await traceOf("http://pay.example.com/admin")).toMatchObject(wins);
    expect(await traceOf("http://old.example.com/")).toMatchObject({ redirects: [wins] });
  });
});
