import fc from "fast-check";
import yaml from "js-yaml";
import { describe, expect, it, onTestFinished } from "vitest";
import type { RawObject } from "@/lib/snapshot/objects";
import { objectAt } from "@/lib/snapshot/snapshot";
import { openManifests } from "@/lib/sources/files/source";
import { sampleObjects } from "@/lib/sources/sample";
import type { Source } from "@/lib/sources/types";
import {
  BAD_PATTERN,
  CLUSTER,
  RIGHT_PORT,
  WRONG_PORT,
  WRONG_PORT_LINE,
} from "@/tests/support/examples";
import { readManifestText } from "@/tests/support/manifest-text";
import { mutated } from "@/tests/support/mutations";
import { queueConfigMap, QUEUES, REFUSAL, startScheduler } from "@/tests/support/yunikorn";
import { admit } from "./admit";
import { review } from "./review";
import { validate } from "./validate";

const clusterOf = (...texts: string[]) =>
  openManifests([{ name: "cluster", text: texts.join("\n---\n") }], { complete: true });
const raw = (text: string) => yaml.load(text) as RawObject;
const enforce = { enforce: true };
const create = (object: unknown) => ({ operation: "CREATE", object });
const update = (oldObject: unknown, object: unknown) => ({
  operation: "UPDATE",
  oldObject,
  object,
});
const CHECKOUT = { kind: "Ingress", namespace: "shop", name: "checkout" } as const;

describe("review", () => {
  it("keeps the live object's identity, age, status and default class", async () => {
    const past =
      "  uid: u1\n  creationTimestamp: '2020-01-01T00:00:00Z'\nstatus: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}\nspec:";
    const withDefault = CLUSTER.replace(
      "name: nginx\n",
      'name: nginx\n  annotations: {ingressclass.kubernetes.io/is-default-class: "true"}\n',
    );
    const { snapshot } = await clusterOf(withDefault, RIGHT_PORT.replace("spec:", past));
    const objects = readManifestText(RIGHT_PORT.replace("  ingressClassName: nginx\n", ""));
    const { after, findings, routeChanges } = await review(snapshot, { objects });
    expect(objectAt(after, CHECKOUT)).toEqual(objectAt(snapshot, CHECKOUT));
    expect([findings, routeChanges]).toEqual([[], []]);
  });

  it("reports what a change breaks in other objects", async () => {
    const { snapshot } = await clusterOf(CLUSTER);
    const objects = readManifestText(
      CLUSTER.replace("port: 80, target", "port: 81, target"),
    ).filter(({ kind }) => kind === "Service");
    expect((await review(snapshot, { objects })).findings).toMatchObject([
      { introduced: true, object: { kind: "Ingress", name: "cart" } },
    ]);
  });
});

describe("validate", () => {
  it("gives the line, the routes, and an edited text that passes", async () => {
    const { snapshot } = await clusterOf(CLUSTER);
    const result = await validate(snapshot, WRONG_PORT);
    expect(result).toMatchObject({
      allowed: false,
      findings: [
        { introduced: true, source: { line: WRONG_PORT_LINE }, fixes: [{ edited: RIGHT_PORT }] },
      ],
    });
    expect(result.routeChanges.map(({ url }) => url)).toContain("http://pay.example.com/");
    expect(await validate(snapshot, RIGHT_PORT)).toMatchObject({
      allowed: true,
      error: null,
      findings: [],
    });
  });

  it("tells an old fault from a new one, and leaves out those of other objects", async () => {
    const { snapshot } = await clusterOf(CLUSTER, WRONG_PORT);
    expect(await validate(snapshot, WRONG_PORT)).toMatchObject({
      allowed: true,
      findings: [{ introduced: false }],
    });
    expect(await validate(snapshot, RIGHT_PORT)).toMatchObject({
      findings: [],
      resolves: [{ object: CHECKOUT }],
    });
    expect(
      (await validate(snapshot, RIGHT_PORT.replace("checkout", "other").replace("pay.", "other.")))
        .findings,
    ).toEqual([]);
  });

  it("answers unreadable text with its line", async () => {
    const { snapshot } = await clusterOf(CLUSTER);
    expect(await validate(snapshot, "kind: A\n  b: c")).toMatchObject({
      allowed: false,
      errorLine: 2,
      error: expect.stringMatching(/^Line 2: Syntax/),
      findings: [],
    });
  });
});

describe("admit", () => {
  it("denies an incurable error only when enforcing, quoting the path", async () => {
    const source = await clusterOf(CLUSTER);
    const quoted = expect.stringContaining("/pay(/|$");
    expect(await admit(source, create(raw(BAD_PATTERN)))).toMatchObject({
      allowed: true,
      warnings: expect.arrayContaining([quoted]),
    });
    expect(await admit(source, create(raw(BAD_PATTERN)), enforce)).toMatchObject({
      allowed: false,
      status: { message: quoted },
    });
  });

  it("only warns of an Ingress that comes before its Service", async () => {
    const early = raw(RIGHT_PORT.replace("name: cart", "name: billing"));
    expect(await admit(await clusterOf(CLUSTER), create(early), enforce)).toMatchObject({
      allowed: true,
      warnings: [expect.stringContaining("billing")],
    });
  });

  it.each([
    ["holds", [BAD_PATTERN]],
    ["has yet to see", []],
  ])(
    "lets an old fault be edited, repaired or deleted when the cache %s it",
    async (_name, stored) => {
      const source = await clusterOf(CLUSTER, ...stored);
      const earlierPath =
        "paths:\n          - {path: /a, pathType: Prefix, backend: {service: {name: cart, port: {number: 80}}}}";
      const edits = [
        BAD_PATTERN.replace("spec:", "  labels: {a: b}\nspec:"),
        BAD_PATTERN.replace("paths:", earlierPath),
        RIGHT_PORT,
      ];
      for (const request of [
        ...edits.map((text) => update(raw(BAD_PATTERN), raw(text))),
        { operation: "DELETE", oldObject: raw(BAD_PATTERN) },
      ])
        expect(await admit(source, request, enforce)).toMatchObject({ allowed: true });
    },
  );

  it.each<[string, Partial<Source>]>([
    ["not ready", { status: () => ({ connection: "loading" }) }],
    ["out of date", { status: () => ({ connection: "stale" }) }],
    ["internal error", { snapshot: undefined }],
  ])("fails open: %s", async (cause, broken) => {
    const source = { ...(await clusterOf(CLUSTER)), ...broken };
    expect(await admit(source, create(raw(BAD_PATTERN)), enforce)).toEqual({
      allowed: true,
      warnings: [expect.stringContaining(cause)],
    });
  });

  it("asks YuniKorn about its queues, and about no other ConfigMap", async () => {
    const { url: yunikornUrl, bodies, close } = await startScheduler();
    onTestFinished(close);
    const source = await clusterOf(CLUSTER);
    const [good, bad] = ["fine", QUEUES.duplicate].map((text) =>
      queueConfigMap("yunikorn-configs", { "queues.yaml": text }),
    );
    const ask = (request: object) => admit(source, request, { ...enforce, yunikornUrl });

    expect(await ask(create(queueConfigMap("other", { "queues.yaml": QUEUES.duplicate })))).toEqual(
      {
        allowed: true,
      },
    );
    expect(await admit(source, create(bad), enforce)).toEqual({
      allowed: true,
      warnings: [expect.stringContaining("not checked")],
    });
    expect(bodies).toEqual([]);
    expect(await ask(create(good))).toEqual({ allowed: true });
    expect(await ask(update(good, bad))).toMatchObject({
      allowed: false,
      status: { message: expect.stringContaining(REFUSAL) },
    });
    expect(await ask(update(bad, bad))).toMatchObject({
      allowed: true,
      warnings: [expect.stringContaining(REFUSAL)],
    });
    expect(await validate(source.snapshot, JSON.stringify(bad), { yunikornUrl })).toMatchObject({
      allowed: false,
      findings: [{ check: "yunikorn-queues" }],
    });
  });

  it("answers every mutated object without an internal error", async () => {
    const sample = sampleObjects();
    const source = await clusterOf(...sample.map((object) => JSON.stringify(object)));
    const reviewed = sample.filter(({ kind }) =>
      ["Ingress", "IngressClass", "Service", "RayCluster", "ArgoCD"].includes(String(kind)),
    );
    const errors: unknown[] = [];
    await fc.assert(
      fc.asyncProperty(mutated(reviewed), fc.boolean(), async (object, isUpdate) => {
        const request = isUpdate ? update(object, object) : create(object);
        const { allowed, warnings = [] } = await admit(source, request, {
          ...enforce,
          onError: (error) => errors.push(error),
        });
        expect(errors.splice(0)).toEqual([]);
        expect(warnings.join()).not.toMatch(/\p{Cc}/u);
        if (isUpdate) expect(allowed).toBe(true);
      }),
      { numRuns: 600 },
    );
  });
});
