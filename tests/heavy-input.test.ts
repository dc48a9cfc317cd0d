import yaml from "js-yaml";
import { describe, expect, it } from "vitest";
import { admit } from "@/lib/admission/admit";
import { validate } from "@/lib/admission/validate";
import { listFindings } from "@/lib/diagnosis/select";
import { captureReport } from "@/lib/report/capture";
import { openReport } from "@/lib/report/open";
import { examplesOf } from "@/lib/report/trace-urls";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { MeteredSnapshot } from "@/lib/server/jobs/metered-snapshot";
import { readEmbedded } from "@/lib/shared/yaml/embedded";
import { ingest } from "@/lib/snapshot/ingest";
import { openManifests } from "@/lib/sources/files/source";
import {
  HEAVY_INPUTS,
  heavyInput,
  ordinaryIngresses,
  REFUSED,
  SURROUNDINGS,
  type HeavyInput,
} from "./support/heavy-inputs";

const open = (...texts: string[]) =>
  openManifests([{ name: "a.yaml", text: [SURROUNDINGS, ...texts].join("\n---\n") }], {
    complete: true,
  });

const TOO_MANY_RULES = /has more than 2,048 rules, which is the limit/;
const TOO_MANY_FAULTS = /has more than \d+ of one kind, which is the limit/;

const NOT_CHECKED: Partial<Record<HeavyInput, RegExp>> = {
  "the same, within the size of an object": TOO_MANY_RULES,
  "5,000 paths on one host": TOO_MANY_RULES,
  "Traefik rules whose choices multiply": TOO_MANY_RULES,
  "a Traefik rule with 2,500 hosts": TOO_MANY_RULES,
  "40 of the largest HTTPRoutes": /together have more than 2,048 plus one for each 100 bytes/,
  "long annotations on 240 hosts": /once for each of its rules, come to more than 4 MB/,
  "3,500 misspelt annotations": TOO_MANY_FAULTS,
  "20,000 labels": TOO_MANY_FAULTS,
  "one path, 900 times": TOO_MANY_FAULTS,
  "130,000 TLS hosts": TOO_MANY_FAULTS,
  "5,000 TLS entries": TOO_MANY_FAULTS,
};

it.each(Object.entries(REFUSED))("refuses %s, with the line and the limit", async (name, limit) => {
  await expect(open(heavyInput(name))).rejects.toThrow(limit);
  expect(await validate((await open()).snapshot, heavyInput(name))).toMatchObject({
    allowed: false,
    error: expect.stringMatching(limit),
    errorLine: expect.any(Number),
  });
});

it.each(HEAVY_INPUTS.filter((name) => !REFUSED[name]))(
  "checks %s or names the limit, and hides no other finding",
  async (name) => {
    const { findings, notChecked } = listFindings((await open(heavyInput(name))).snapshot);
    expect(findings).toContainEqual(
      expect.objectContaining({
        check: "backend-port-missing",
        object: expect.objectContaining({ name: "bystander" }),
      }),
    );
    const limits = notChecked.map(({ reason }) => reason).filter((reason) => /limit/.test(reason));
    expect(limits.join()).toMatch(NOT_CHECKED[name] ?? /^$/);
    expect(findings.flatMap(({ fixes }) => fixes).length).toBeLessThan(100);
  },
);

describe("a route with too many rules", () => {
  const text = heavyInput("5,000 paths on one host");

  it("can still be traced", async () => {
    const { rule } = trace((await open(text)).snapshot, parseRequest("http://a.test/p4999"));
    expect(rule.path).toBe("/p4999");
  });

  it("is not checked and unproven in Validate", async () => {
    const { verdict, unproven, notChecked } = await validate((await open()).snapshot, text);
    expect(verdict).toBe("unproven");
    for (const list of [unproven, notChecked])
      expect(list.map(({ reason }) => reason).join()).toMatch(TOO_MANY_RULES);
  });

  it("is admitted with a warning", async () => {
    const request = { operation: "CREATE", object: yaml.load(text) };
    expect(await admit(await open(), request, { enforce: true })).toEqual({
      allowed: true,
      warnings: [expect.stringMatching(TOO_MANY_RULES)],
    });
  });

  it("leaves the rest of a report whole", async () => {
    const source = await open(text);
    const report = await captureReport(source.snapshot, source, {});
    expect(report.hosts).not.toContain("a.test");
    expect(openReport(report).findings.map(({ object }) => object.name)).toContain("bystander");
  });
});

it("stops tracing a host for a report once one of its patterns spends the budget", async () => {
  const source = await open(heavyInput("300 paths that backtrack"));
  const report = await captureReport(source.snapshot, source, {});
  expect(report.hosts).not.toContain("a.test");
  expect(report.hosts).toContain("bystander.test");
});

it("does the same with the examples of Validate, and leaves that host unproven", async () => {
  const text = [heavyInput("300 paths that backtrack"), ordinaryIngresses(1)].join("\n---\n");
  const { routeChanges, unproven } = await validate((await open()).snapshot, text);
  const hosts = routeChanges.map(({ url }) => new URL(url).host);
  expect(hosts.filter((host) => host === "a.test").length).toBeLessThan(30);
  expect(hosts.some((host) => host !== "a.test")).toBe(true);
  expect(unproven.map(({ host }) => host)).toContain("a.test");
});

it("gives each rule of a large route one example URL", async () => {
  const { snapshot } = await open();
  const { routeChanges } = await validate(snapshot, heavyInput("900 paths on one host"));
  expect(routeChanges.flatMap(({ after }) => after.rule?.path ?? [])).toEqual(
    Array.from({ length: 900 }, (_, index) => `/p${index}`),
  );
});

describe("a large route", () => {
  const large = (edit) => {
    const ingress = yaml.load(heavyInput("900 paths on one host"));
    ingress.spec.rules[0].http.paths.length = 260;
    edit(ingress, ingress.spec.rules[0].http.paths);
    return JSON.stringify(ingress);
  };

  it("still lists a change that only plain HTTP shows", async () => {
    const withTls = (ingress) => (ingress.spec.tls = [{ hosts: ["a.test"] }]);
    const changed = large((ingress, [first]) => {
      withTls(ingress);
      ingress.metadata.annotations = { "nginx.ingress.kubernetes.io/ssl-redirect": "false" };
      first.backend.service.name = "other";
    });
    const other =
      "{apiVersion: v1, kind: Service, metadata: {name: other, namespace: shop}, spec: {ports: [{port: 80}]}}";
    const { routeChanges } = await validate((await open(large(withTls), other)).snapshot, changed);
    const ofFirst = routeChanges.filter(({ before }) => before.rule?.path === "/p0");
    expect(ofFirst.map(({ url }) => url)).toEqual(["https://a.test/p0", "http://a.test/p0"]);
  });

  it("has a rule tried for a report even if another wins its one URL", async () => {
    const text = large((_, [exact, prefix]) => {
      Object.assign(exact, { path: "/api", pathType: "Exact" });
      Object.assign(prefix, { path: "/api", pathType: "Prefix" });
    });
    const { snapshot } = await open(text);
    const urls = examplesOf(snapshot, [snapshot.get("Ingress", "shop", "heavy").value]);
    const winners = urls.map((url) => trace(snapshot, parseRequest(url)).rule);
    expect(new Set(winners.filter(Boolean)).size).toBe(260);
    expect(urls.length).toBeLessThan(270);
  });
});

it.each([
  ["15,000 server aliases", 100],
  ["the same, on a host of 200 paths", 10],
])("compares only some aliases of %s, and says so", async (name, most) => {
  const { unproven } = await validate((await open()).snapshot, heavyInput(name));
  expect(unproven).toContainEqual({
    host: "a.test",
    reason: expect.stringContaining(`more than ${most} aliases`),
  });
});

describe("the work of Validate", () => {
  /** Counts the reads of the snapshot, which no clock affects. */
  async function workOf(text: string) {
    let work = 0;
    const snapshot = new MeteredSnapshot((await open()).snapshot, { read: () => void work++ });
    await validate(snapshot, text);
    return work;
  }

  it("grows linearly with Ingresses that share a Service", async () => {
    const [few, many] = [await workOf(ordinaryIngresses(50)), await workOf(ordinaryIngresses(200))];
    expect(many).toBeLessThan(4.5 * few);
  });
});

it("does not expand a rewrite that is too long for nginx", async () => {
  const { snapshot } = await open(heavyInput("a rewrite with 130,000 captures"));
  const answer = trace(snapshot, parseRequest(`http://a.test/${"a".repeat(5_000)}`));
  expect(answer.outcome).toBe("unknown");
  expect(JSON.stringify(answer)).toContain("longer than 4096 bytes");
});

it("refuses an object that is too large for the API server, unless it comes from one", async () => {
  const map = (metadata: string) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata: {${metadata}}\ndata: {a: ${"x".repeat(3 << 20)}}`;
  await expect(open(map("name: a"))).rejects.toThrow(/more than 3 MB as JSON/);
  const { snapshot } = await open(map("name: a, uid: u1"));
  expect(snapshot.get("ConfigMap", "default", "a").state).toBe("present");
});

it("names the limit for a cluster's object that is nested as deeply as it may be", () => {
  const plugin = JSON.parse(`${'{"a":'.repeat(9_990)}1${"}".repeat(9_990)}`);
  const metadata = { name: "deep" };
  expect(
    ingest({ apiVersion: "traefik.io/v1alpha1", kind: "Middleware", metadata, spec: { plugin } }),
  ).toMatchObject({ state: "invalid", problem: expect.stringContaining("limit is 100 levels") });
});

it("refuses an alias bomb in a kustomization", async () => {
  const { valuesContent } = yaml.loadAll(heavyInput("an alias bomb in Helm values"))[0].spec;
  const text = `${valuesContent}\nconfigMapGenerator: [{files: [*a12]}]`;
  await expect(
    openManifests([{ name: "kustomization.yaml", text, discovered: true }]),
  ).rejects.toThrow(/add more than 3 MB/);
});

it("counts an alias that is used as a key", async () => {
  const text = `kind: A\na: &a ${"x".repeat(100_000)}\n? [${"*a,".repeat(10_000)}]\n: 1`;
  await expect(open(text)).rejects.toThrow(/add more than 3 MB/);
});

it("reads Helm values with aliases, unless they have no end", () => {
  expect(readEmbedded("a: &a {b: 1}\nc: *a")).toEqual({ a: { b: 1 }, c: { b: 1 } });
  for (const name of ["an alias bomb in Helm values", "Helm values that hold themselves"] as const)
    expect(readEmbedded(yaml.loadAll(heavyInput(name))[0].spec.valuesContent)).toBeUndefined();
});
