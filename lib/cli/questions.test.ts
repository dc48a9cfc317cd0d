import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exampleUrl } from "@/lib/routing/examples";
import { parseRequest } from "@/lib/routing/request";
import { listRoutes } from "@/lib/routing/table";
import { unique, uniqueBy } from "@/lib/shared/collections";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { ALL_KINDS } from "@/lib/snapshot/kinds";
import { keyOf, namespaceOf } from "@/lib/snapshot/refs";
import { listAll, listHeld } from "@/lib/snapshot/snapshot";
import { NEEDED_NEARBY, SELDOM_NEEDED } from "@/lib/sources/on-demand";
import { sampleObjects } from "@/lib/sources/sample";
import { app, ingress } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { parseSymptom } from "@/lib/symptoms/parse";
import { casesIn } from "@/tests/support/cases";
import { snapshotOfFile } from "@/tests/support/checks";
import { sourceOnDemand } from "@/tests/support/on-demand";
import { findingsIn, tracesIn } from "./questions";

const read = (manifests) => manifests.flat().map((each) => ingestTrusted(each));

/** What a cluster could hold of a file. */
function storedIn(file) {
  const snapshot = snapshotOfFile(file);
  return ALL_KINDS.flatMap((kind) => listAll(snapshot, kind).items).filter(
    ({ notes }) => !notes?.invalid && !notes?.placeholders,
  );
}

const CLUSTERS = [
  read(sampleObjects()),
  ...["faults", "routing", "symptoms"].flatMap(casesIn).flatMap(([, fileOf]) =>
    readdirSync(dirname(fileOf("any")))
      .filter((name) => name.endsWith(".yaml") && name !== "fixed.yaml")
      .map((name) => storedIn(fileOf(name))),
  ),
];

async function expectSameAnswers(objects, saw = undefined) {
  const whole = sourceOnDemand(objects, []);
  expect(await findingsIn(sourceOnDemand(objects, SELDOM_NEEDED), {})).toEqual(
    await findingsIn(whole, {}),
  );
  for (const namespace of unique(objects.map(namespaceOf)).filter(Boolean))
    expect(
      await findingsIn(sourceOnDemand(objects, NEEDED_NEARBY), { namespace }),
      namespace,
    ).toEqual(await findingsIn(whole, { namespace }));
  const urls = listRoutes(whole.snapshot, {}).map(({ rule }) => exampleUrl(whole.snapshot, rule));
  for (const url of [...uniqueBy(urls, (url) => parseRequest(url).host)]) {
    const [requests, options] = [[parseRequest(url)], { symptom: saw && parseSymptom(saw, [url]) }];
    expect(await tracesIn(sourceOnDemand(objects, NEEDED_NEARBY), requests, options), url).toEqual(
      await tracesIn(whole, requests, options),
    );
  }
}

test("in every case, reading on demand gives the answers of a full read", async () => {
  for (const objects of CLUSTERS) await expectSameAnswers(objects);
}, 300_000);

test("so it does in mixed clusters that have lost objects, and whose apps span namespaces", async () => {
  const moved = (objects, to) =>
    JSON.parse(
      JSON.stringify(objects).replace(/"namespace":"(shop|default)"/g, `"namespace":"${to}"`),
    );
  const part = fc.tuple(
    fc.constantFrom(...CLUSTERS.slice(1)),
    fc.constantFrom("shop", "bank", "zoo"),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(part, { minLength: 2, maxLength: 4 }),
      fc.array(fc.nat(), { maxLength: 3 }),
      fc.constantFrom(undefined, "502", "404", "certificate"),
      async (parts, losses, saw) => {
        const objects = uniqueBy(
          parts.flatMap(([cluster, namespace]) => moved(cluster, namespace)),
          keyOf,
        );
        for (const loss of losses) objects.splice(loss % objects.length, 1);
        await expectSameAnswers(objects, saw);
      },
    ),
    { numRuns: 15, endOnFailure: true },
  );
}, 300_000);

test("a trace reads nothing of an unrelated app", async () => {
  const site = (id, host) => [
    app(id),
    ingress(id, { host, paths: [{ service: id.split("/")[1] }] }),
  ];
  const source = sourceOnDemand(
    read([
      nginxController(),
      ...site("shop/cart", "cart.example.test"),
      ...site("bank/ledger", "ledger.example.test"),
    ]),
    NEEDED_NEARBY,
  );
  const [{ trace }] = await tracesIn(source, [parseRequest("http://cart.example.test/")], {});
  expect(trace.service).toBe("shop/cart");
  const held = NEEDED_NEARBY.flatMap((kind) => listHeld(source.snapshot, kind).items);
  expect(held.map(namespaceOf)).toContain("shop");
  expect(held.map(namespaceOf)).not.toContain("bank");
});
