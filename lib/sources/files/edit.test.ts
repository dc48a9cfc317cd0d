import fc from "fast-check";
import yaml from "js-yaml";
import { describe, expect, it } from "vitest";
import { applySplices, splicesFor } from "@/lib/shared/yaml/splices";
import { changeFor, type Change, type Edit } from "@/lib/snapshot/changes";
import { convertLegacyIngress } from "@/lib/snapshot/legacy-ingress";
import { mutated } from "@/tests/support/mutations";
import { documentsIn } from "./documents";
import { editManifests } from "./edit";
import { readManifests } from "./manifests";
import { treeOf } from "./syntax-tree";

const TEXT = `# The shop
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
    name: cart   # aligned
    annotations:
        # why
        a/one: 'first' # kept
        a/two: second

spec:
    rules:
    -   host: shop.example.com
        http:
            paths:
            - path: /cart
              pathType: Prefix
              backend: {service: {name: cart, port: {number: 80}}}
# The end
`;
const PATH = ["spec", "rules", 0, "http", "paths", 0];
const annotation = (key: string) => ["metadata", "annotations", key];

function change(text: string, changesOf: (set: ReturnType<typeof readManifests>) => Change[]) {
  const file = { name: "a.yaml", text };
  const set = readManifests([file]);
  return editManifests(set, changesOf(set), { fallback: file })[0]?.text;
}
const edit = (text: string, ...edits: Edit[]) =>
  change(text, ({ objects }) => changeFor(objects[0]!, edits));

describe.each([
  ["LF", "\n"],
  ["CRLF", "\r\n"],
])("with %s", (_name, ending) => {
  it.each<[string, Edit[], string, string]>([
    [
      "keeps quotes and comments",
      [{ path: annotation("a/one"), value: "it's" }],
      "'first'",
      "'it''s'",
    ],
    ["quotes a YAML 1.1 boolean", [{ path: annotation("a/two"), value: "on" }], "second", '"on"'],
    [
      "edits in a flow map",
      [{ path: [...PATH, "backend", "service", "port", "number"], value: 81 }],
      "80",
      "81",
    ],
    [
      "removes a key",
      [{ path: annotation("a/two"), value: undefined }],
      "        a/two: second\n",
      "",
    ],
    [
      "adds a key",
      [{ path: ["spec", "ingressClassName"], value: "nginx" }],
      "# The end",
      "    ingressClassName: nginx\n# The end",
    ],
    [
      "adds a parent",
      [{ path: ["metadata", "labels", "a"], value: "b" }],
      "second\n",
      "second\n    labels:\n      a: b\n",
    ],
    [
      "renames a key in place",
      [
        { path: annotation("a/one"), value: undefined },
        { path: annotation("b/one"), value: "first" },
      ],
      "a/one",
      "b/one",
    ],
    [
      "removes the key after a dash",
      [{ path: ["spec", "rules", 0, "host"], value: undefined }],
      "host: shop.example.com\n        ",
      "",
    ],
    [
      "writes a block of text",
      [{ path: annotation("a/two"), value: "a: 1\nb: 2\n" }],
      "second",
      "|\n          a: 1\n          b: 2",
    ],
  ])("%s", (_what, edits, from, to) => {
    const withEnding = (text: string) => text.replaceAll("\n", ending);
    expect(edit(withEnding(TEXT), ...edits)).toBe(withEnding(TEXT.replace(from, to)));
  });
});

it("leaves alone a value that only looks like a number", () => {
  const text = TEXT.replace("second", "12e4567");
  expect(edit(text, { path: annotation("a/one"), value: "x" })).toBe(text.replace("first", "x"));
});

it.each(["\n", "\r\n"])("changes only the changed lines of a block of text (%j)", (ending) => {
  const withBlock = (...lines) =>
    TEXT.replace("second", ["|- # values", ...lines].join(`\n${" ".repeat(13)}`)).replaceAll(
      "\n",
      ending,
    );
  expect(
    edit(withBlock("a: 1", "", "b:", "  c: 2"), {
      path: annotation("a/two"),
      value: "a: 1\n\nb:\n  c: 3\nd: 4",
    }),
  ).toBe(withBlock("a: 1", "", "b:", "  c: 3", "d: 4"));
});

it("keeps JSON as JSON", () => {
  const object = yaml.load(TEXT) as { spec: Record<string, unknown> };
  const edited = edit(JSON.stringify(object, null, 4), {
    path: ["spec", "tls"],
    value: [{ secretName: "a" }],
  });
  object.spec.tls = [{ secretName: "a" }];
  expect(edited).toBe(JSON.stringify(object, null, 4));
});

it("converts a v1beta1 Ingress around its comments", () => {
  const old = TEXT.replace("/v1\n", "/v1beta1\n").replace(
    /backend: .*/,
    "backend: # here\n                serviceName: cart\n                servicePort: 80",
  );
  const { apiVersion, spec } = convertLegacyIngress(yaml.load(old) as Record<string, unknown>);
  expect(
    edit(old, { path: ["apiVersion"], value: apiVersion }, { path: ["spec"], value: spec }),
  ).toBe(
    TEXT.replace(
      /backend: .*/,
      ["backend: # here", "service:", "  name: cart", "  port:", "    number: 80"].join(
        `\n${" ".repeat(16)}`,
      ),
    ),
  );
});

describe("anchors", () => {
  const shared = TEXT.replace("annotations:", "annotations: &shared").replace(
    "\n\nspec",
    "\n    labels: *shared\nspec",
  );

  it("refuses an edit that an alias would spread", () => {
    expect(() => edit(shared, { path: annotation("a/two"), value: "x" })).toThrow(
      /^a.yaml:2: .*anchor/,
    );
  });

  it("refuses to copy a number that it cannot hold exactly", () => {
    const text = `${TEXT}a: &a {big: 1234567890123456789}\nb: *a\n`;
    const patch = [{ op: "add", path: "/b/c", value: 1 }];
    const object = { kind: "Ingress", namespace: "default", name: "cart" };
    expect(() => change(text, () => [{ object, patch }])).toThrow(/Nothing was changed/);
  });

  it("edits the place that uses the alias", () => {
    expect(edit(shared, { path: ["metadata", "labels", "a/two"], value: "x" })).toBe(
      shared.replace("labels: *shared", "labels:\n      a/one: first\n      a/two: x"),
    );
  });
});

describe("whole objects", () => {
  const named = (name: string) => ({ apiVersion: "v1", kind: "Service", metadata: { name } });
  const refTo = (name: string) => ({ kind: "Service", namespace: "default", name }) as const;
  const list = { apiVersion: "v1", kind: "List", items: [named("a"), named("b")] };

  it("appends a created one", () => {
    expect(change(TEXT, () => [{ object: refTo("a"), create: named("a") }])).toBe(
      `${TEXT}---\n${yaml.dump(named("a"))}`,
    );
  });

  it.each([
    yaml.dump(list),
    JSON.stringify(list, null, 2),
    list.items.map((item) => yaml.dump(item)).join("---\n"),
  ])("deletes one and keeps the other (%#)", (text) => {
    for (const [gone, kept] of ["ab", "ba"]) {
      const edited = change(text, () => [{ object: refTo(gone!), delete: true }]);
      expect(documentsIn({ name: "a", text: edited! }, []).manifests.map(({ raw }) => raw)).toEqual(
        [named(kept!)],
      );
    }
  });

  it("refuses one that is not in the manifests", () => {
    expect(() => change(TEXT, () => [{ object: refTo("a"), delete: true }])).toThrow(
      /not in the manifests/,
    );
  });
});

it("turns any object into any other, in every style", () => {
  const base = { ...(yaml.load(TEXT) as object), list: ["a", { b: 1, c: [1, 2] }, "d"] };
  const values = [
    undefined,
    null,
    "",
    "no",
    "a, b: #c",
    "one\ntwo\n",
    7,
    [],
    ["a", { b: "c" }],
    {},
    { a: { b: [1] }, c: "d" },
  ];
  const styles = fc.constantFrom<(value: unknown) => string>(
    (value) => yaml.dump(value),
    (value) => yaml.dump(value, { indent: 4, noArrayIndent: false }).replaceAll("\n", "\r\n"),
    (value) => yaml.dump({ kind: "List", items: [value] }, { noArrayIndent: true }),
    (value) => yaml.dump(value, { flowLevel: 2 }),
    (value) => JSON.stringify(value),
    (value) => JSON.stringify({ kind: "List", items: [value] }, null, 2),
  );
  const objects = mutated([base], values).map((body) => ({ kind: "A", metadata: {}, body }));
  const only = (text: string) => documentsIn({ name: "a", text }, []).manifests[0]!;
  fc.assert(
    fc.property(objects, objects, styles, (before, after, style) => {
      const text = style(before);
      const edited = applySplices(text, splicesFor(text, treeOf(only(text)), before, after));
      expect(only(edited).raw).toEqual(after);
      if (text.startsWith("{")) expect(() => JSON.parse(edited)).not.toThrow();
    }),
    { numRuns: 1500 },
  );
});
