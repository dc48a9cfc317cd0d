import { readdirSync, readFileSync } from "node:fs";
import { toBase64url } from "@exodus/bytes/base64.js";
import fc from "fast-check";
import { deflateSync } from "fflate";
import { afterEach, describe, expect, it, vi } from "vitest";
import { listFindings } from "@/lib/diagnosis/select";
import { previewLocally } from "@/lib/repair/preview/build-preview";
import type { Preview } from "@/lib/repair/types";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { isUserError } from "@/lib/shared/errors";
import { hashOf } from "@/lib/shared/hash";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { openManifests } from "@/lib/sources/files/source";
import { sampleObjects } from "@/lib/sources/sample";
import type { Source } from "@/lib/sources/types";
import { memoryStore } from "@/lib/store/memory";
import { CLUSTER, WRONG_PORT } from "@/tests/support/examples";
import { mutated } from "@/tests/support/mutations";
import { PLANTED, PLANTED_CLUSTER } from "@/tests/support/planted";
import { captureReport, type CaptureOptions } from "./capture";
import { MAX_REPORT_BYTES, parseReport, type Report } from "./format";
import { toHtml } from "./html";
import { MAX_LINK_LENGTH, pack, storedIdIn, unpack } from "./link";
import { toMarkdown } from "./markdown";
import { openReport, previewInReport } from "./open";
import { packForLink, readStored, revoke, shareLink } from "./stored";

const sourceOf = (text: string, complete = true) =>
  openManifests([{ name: "cluster", text }], { complete });
const capture = (source: Source, options: CaptureOptions) =>
  captureReport(source.snapshot, source, options);
const reopen = (report: Report) => openReport(unpack(pack(report)));
const ids = ({ findings }: { findings: { id: string }[] }) => findings.map(({ id }) => id);
const allForms = (report: Report) => [
  JSON.stringify(report),
  toMarkdown(reopen(report)),
  toHtml(reopen(report), { script: "", style: "" }),
];

function answer(snapshot: Snapshot, url: string) {
  const { outcome, service, upstream, status, location } = trace(snapshot, parseRequest(url));
  return { outcome, service, upstream, status, location };
}

const EXAMPLES = `${CLUSTER}---\n${WRONG_PORT}`;
const SAMPLE = JSON.stringify(sampleObjects());
const FAULTS = "tests/cases/faults";
const CLUSTERS = [
  ["the sample", SAMPLE],
  ...readdirSync(FAULTS)
    .filter((name) => !/healthy-|\./.test(name))
    .map((name) => [name, readFileSync(`${FAULTS}/${name}/broken.yaml`, "utf8")]),
];

describe.each(CLUSTERS)("%s", (_name, text) => {
  it("reopens each finding from a short link, with its traces and previews", async () => {
    const source = await sourceOf(text!);
    const effect = ({ routeChanges, introduces }: Preview) => [
      routeChanges.map(({ url, after }) => [url, after.outcome, after.upstream]),
      ids({ findings: introduces }),
    ];
    for (const finding of listFindings(source.snapshot).findings) {
      const report = capture(source, { finding: finding.id });
      const { findings, snapshot } = reopen(report);
      expect(findings).toMatchObject([
        {
          id: finding.id,
          severity: finding.severity,
          fixes: finding.fixes.map(({ id }) => ({ id })),
        },
      ]);
      for (const url of finding.urls)
        expect(answer(snapshot, url)).toEqual(answer(source.snapshot, url));
      // A fix to a controller reaches Ingresses all over the cluster, which the report leaves out.
      if (["Ingress", "RayCluster", "ArgoCD"].includes(finding.object.kind))
        for (const { id } of finding.fixes)
          expect(effect(previewInReport(snapshot, id))).toEqual(
            effect(previewLocally(source.snapshot, { fix: id }, { cause: "files", message: "" })),
          );
      if (finding.related.length < 5)
        expect(pack(report).length + "http://127.0.0.1:3000/report#".length).toBeLessThan(
          MAX_LINK_LENGTH,
        );
    }
  });

  it.each([true, false])(
    "reopens with the same findings, also anonymised (complete: %s)",
    async (complete) => {
      const source = await sourceOf(text!, complete);
      const { findings } = listFindings(source.snapshot);
      expect(ids(reopen(capture(source, {})))).toEqual(ids({ findings }));
      expect(
        reopen(capture(source, { anonymise: true })).findings.map(({ check }) => check),
      ).toEqual(findings.map(({ check }) => check));
    },
  );
});

it("reopens a namespace with the findings of check -n", async () => {
  const source = await sourceOf(SAMPLE);
  for (const namespace of new Set(
    listFindings(source.snapshot).findings.flatMap(({ object }) => object.namespace ?? []),
  ))
    expect(ids(reopen(capture(source, { namespace })))).toEqual(
      ids(listFindings(source.snapshot, { namespace })),
    );
});

it("leaves out other hosts, and then knows that it does not know them", async () => {
  const catchAll = WRONG_PORT.replace("checkout", "rest").replace(
    "host: pay.example.com",
    'host: ""',
  );
  const report = capture(await sourceOf(`${EXAMPLES}---\n${catchAll}`), {
    url: "http://shop.example.com/cart/a",
  });
  const { snapshot, trace: traced } = reopen(report);
  expect(JSON.stringify(report)).not.toMatch(/checkout|pay\.example/);
  expect(traced).toMatchObject({ outcome: "proxy", upstream: "/a" });
  expect(answer(snapshot, "http://shop.example.com/other").outcome).toBe("not-found");
  expect(answer(snapshot, "http://pay.example.com/").outcome).toBe("unknown");
});

it("takes in a canary or an alias only where it decides a route", async () => {
  const annotated = (name: string, annotation: string) =>
    WRONG_PORT.replace("checkout", name)
      .replace("pay.", `${name}.`)
      .replace("spec:", `  annotations: {nginx.ingress.kubernetes.io/${annotation}}\nspec:`);
  const source = await sourceOf(
    [
      CLUSTER,
      annotated("trial", 'canary: "true"'),
      annotated("twin", "server-alias: alias.example.com"),
    ].join("---\n"),
  );
  expect(JSON.stringify(capture(source, { url: "http://shop.example.com/cart" }))).not.toMatch(
    /trial|twin/,
  );
  expect(reopen(capture(source, { url: "http://alias.example.com/" })).trace).toMatchObject({
    outcome: "unavailable",
    service: "shop/cart",
  });
});

it("does not answer for a host where a rule that its sender may not read wins", async () => {
  const winner = WRONG_PORT.replace("namespace: shop", "namespace: other").replace(
    "Prefix",
    "Exact",
  );
  const [source, whole] = [await sourceOf(EXAMPLES), await sourceOf(`${EXAMPLES}---\n${winner}`)];
  Object.assign(source.snapshot, { unfiltered: whole.snapshot });
  expect(reopen(capture(source, { url: "http://pay.example.com/" })).trace?.outcome).toBe(
    "unknown",
  );
});

describe("what leaves the cluster", () => {
  it("holds no planted secret in any form", async () => {
    const source = await sourceOf(PLANTED_CLUSTER);
    const url = `https://pay.example.com/a?token=${PLANTED}`;
    const findings = ids(listFindings(source.snapshot));
    for (const scope of [
      {},
      { namespace: "shop" },
      { url },
      ...findings.map((finding) => ({ finding })),
    ])
      for (const form of allForms(capture(source, scope))) expect(form).not.toContain(PLANTED);
    expect(reopen(capture(source, {})).findings).toHaveLength(findings.length);
  });

  it("holds only the Helm values that matter", async () => {
    const chart = (object: Record<string, unknown>) =>
      String(object.kind).startsWith("HelmChart")
        ? {
            ...object,
            spec: {
              ...(object.spec as object),
              set: { token: PLANTED },
              valuesContent: `# ${PLANTED}\ncontroller:\n  extraArgs: {key: ${PLANTED}}\n`,
            },
          }
        : object;
    const report = capture(await sourceOf(JSON.stringify(sampleObjects().map(chart))), {});
    expect(report.objects.map(({ kind }) => kind)).toContain("HelmChart");
    for (const form of allForms(report)) expect(form).not.toContain(PLANTED);
  });

  it("replaces hosts and addresses so that wildcards still match", async () => {
    const source = await sourceOf(
      EXAMPLES.replace("- host: shop.example.com", '- host: "*.acme.co.uk"').replaceAll(
        "pay.example.com",
        "pay.acme.co.uk",
      ),
    );
    const report = capture(source, { url: "http://www.acme.co.uk/cart/a", anonymise: true });
    for (const form of allForms(report)) expect(form).not.toMatch(/acme|192\.0\.2\.10|10\.42\./);
    expect(reopen(report).trace).toMatchObject({
      url: "http://www.host1.domain1.example/cart/a",
      outcome: "proxy",
      upstream: "/a",
    });
  });

  it("keeps cluster text as text in HTML and Markdown", async () => {
    const name = "</script><img src=x>[a](b)";
    const [, markdown, html] = allForms(
      capture(
        await sourceOf(`${CLUSTER}---\n${WRONG_PORT.replace("name: cart", `name: "${name}"`)}`),
        {},
      ),
    );
    expect(html).toContain("&#60;img src=x&#62;");
    expect(html).not.toContain("<img");
    expect(markdown!.replace(/`.*?`/g, "")).not.toMatch(/<img|\[a\]\(b\)/);
  });
});

describe("untrusted input", () => {
  const json = readFileSync(new URL("fixtures/version-1.json", import.meta.url), "utf8");
  const fragment = readFileSync(new URL("fixtures/version-1.link", import.meta.url), "utf8").trim();

  it("opens version 1, as JSON and as a link", () => {
    for (const { findings, snapshot, report } of [
      parseReport(json),
      unpack(fragment),
      unpack(`${fragment}).`),
    ].map(openReport)) {
      expect(findings).toMatchObject([{ id: report.findings[0], check: "backend-port-missing" }]);
      expect(previewInReport(snapshot, findings[0]!.fixes[0]!.id).routeChanges[0]).toMatchObject({
        after: { outcome: "proxy", service: "shop/cart" },
      });
    }
  });

  it("says that a link was cut short, wherever it was cut", () => {
    for (let length = 0; length < fragment.length; length++)
      expect(() => unpack(fragment.slice(0, length))).toThrow(/cut short/);
    expect(() => storedIdIn("id.abc")).toThrow(/cut short/);
  });

  it("refuses a changed link, a newer format and a bomb", () => {
    const bomb = toBase64url(deflateSync(new Uint8Array(MAX_REPORT_BYTES + 1), { level: 1 }));
    expect(() => unpack(`${fragment.slice(0, -9)}AAAAAAAAA`)).toThrow(/was changed/);
    expect(() => unpack(fragment.replace("v1", "v2"))).toThrow(/newer format/);
    expect(() => parseReport(json.replace('"version": 1', '"version": 2'))).toThrow(/newer format/);
    expect(() => unpack(`v1.${bomb.length}.${hashOf(bomb, 6)}.${bomb}`)).toThrow(/more than 32 MB/);
  });

  it("opens a mutated report or says what is wrong with it", () => {
    fc.assert(
      fc.property(mutated([JSON.parse(json)]), (report) => {
        try {
          expect(toMarkdown(openReport(parseReport(JSON.stringify(report))))).toContain(
            "Taken from",
          );
        } catch (error) {
          if (!isUserError(error)) throw error;
        }
      }),
      { numRuns: 1000 },
    );
  });
});

describe("a large report", () => {
  afterEach(() => void vi.useRealTimers());
  const share = async (store: ReturnType<typeof memoryStore> | undefined) =>
    shareLink(packForLink(capture(await sourceOf(SAMPLE), {})), {
      baseUrl: "http://127.0.0.1:3000/",
      store,
      user: "alice",
    });

  it("is stored until its sender revokes it", async () => {
    const store = memoryStore();
    const { link } = await share(store);
    expect(link).toMatch(/^http:\/\/127\.0\.0\.1:3000\/report#id\.\w{22}$/);
    const id = storedIdIn(new URL(link).hash.slice(1))!;
    await expect(revoke(store, id, "bob")).rejects.toThrow(/Only the user/);
    expect(unpack((await readStored(store, id)).packed).findings).not.toEqual([]);
    await revoke(store, id, "alice");
    await expect(readStored(store, id)).rejects.toThrow(/revoked/);
  });

  it("expires", async () => {
    const store = memoryStore();
    const { id, expiresAt } = (await share(store)).stored!;
    vi.setSystemTime(expiresAt);
    await expect(readStored(store, id)).rejects.toThrow(/expired/);
  });

  it("is not stored by a read-only server", async () => {
    await expect(share(undefined)).rejects.toThrow(/HTML file/);
  });
});
