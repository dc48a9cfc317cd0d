import fc from "fast-check";
import yaml from "js-yaml";
import { describe, expect, it } from "vitest";
import { isUserError } from "@/lib/shared/errors";
import { readManifestText } from "@/tests/support/manifest-text";
import { mutated } from "@/tests/support/mutations";
import { readManifests } from "./manifests";

const CLEAN = `apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: shop
spec:
  ports:
    - port: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: cart
  namespace: shop
  annotations:
    released: 2024-01-02
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: cart
                port:
                  number: 80
`;
const raws = yaml.loadAll(CLEAN, null, { schema: yaml.CORE_SCHEMA }) as Record<string, unknown>[];
const list = { apiVersion: "v1", kind: "List", items: raws };
const typedLists = raws.map(({ apiVersion, kind, ...item }) => ({
  apiVersion,
  kind: `${kind}List`,
  items: [item],
}));
const pretty = (value: unknown) => JSON.stringify(value, null, 2);

const FORMS = {
  "several documents": CLEAN,
  CRLF: CLEAN.replaceAll("\n", "\r\n"),
  "empty documents and comments": `# top\n---\n---\n{}\n--- # one\n${CLEAN}---\n# end\n...\n`,
  "a YAML List": yaml.dump(list),
  "a YAML List as kubectl indents it": yaml.dump(list, { noArrayIndent: true }),
  "typed lists": typedLists.map((item) => yaml.dump(item)).join("---\n"),
  "a JSON List": pretty(list),
  "a List in a List": pretty({ ...list, items: [list] }),
  "a JSON array": pretty(raws),
  "a JSON stream": raws.map(pretty).join("\n"),
  "typed JSON lists": typedLists.map(pretty).join(""),
  "JSON between separators": raws.map(pretty).join("\n---\n"),
  "JSON with tabs": JSON.stringify(list, null, "\t"),
  "no namespace": CLEAN.replaceAll("  namespace: shop\n", ""),
  "unrelated kinds": `apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a}\n---\n${CLEAN}`,
  "a kind of the same name": `apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: {name: x}\nspec: 1\n---\n${CLEAN}`,
  "anchors and merge keys": `apiVersion: v1\nkind: List\nitems:\n${CLEAN.replace(
    "metadata:",
    "metadata: &meta",
  )
    .replace("metadata:\n  name: cart\n  namespace: shop", "metadata:\n  <<: *meta")
    .split("---\n")
    .map((item) => `- ${item.trimEnd().replaceAll("\n", "\n  ")}\n`)
    .join("")}`,
};

const read = (text: string) => readManifests([{ name: "a.yaml", text }], "shop");

describe.each(Object.entries(FORMS))("%s", (_form, text) => {
  it("gives the same objects as the clean form", () => {
    expect(read(text).objects).toEqual(raws);
    expect(read(text).warnings).toEqual([]);
  });

  it("locates a field, or its nearest parent", () => {
    const lineOf = (...field: (string | number)[]) =>
      text.split("\n")[
        (read(text).locate({ kind: "Ingress", namespace: "shop", name: "cart" }, field)?.line ??
          0) - 1
      ];
    expect(
      lineOf("spec", "rules", 0, "http", "paths", 0, "backend", "service", "port", "number"),
    ).toMatch(/number"?: 80/);
    expect(lineOf("metadata", "annotations", "absent")).toMatch(/annotations"?:/);
  });
});

describe("refusals", () => {
  const laughs = Array.from(
    { length: 12 },
    (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  );
  it.each([
    ["bad indentation", CLEAN.replace("  namespace", "   namespace"), /^a.yaml:5: Syntax error/],
    [
      "broken JSON in a stream",
      `${pretty(raws[0])}\n{\n"kind": "a" "b"}`,
      /^a.yaml:17: Syntax error/,
    ],
    [
      "a wrong type",
      CLEAN.replace("number: 80", 'number: "80"'),
      /^a.yaml:28: Ingress cart: .*number must be a number, but is a string/,
    ],
    [
      "a YAML 1.1 boolean",
      CLEAN.replace("2024-01-02", "yes"),
      /^a.yaml:16: .*put the value in quotes/,
    ],
    ["a missing separator", CLEAN.replace("---\n", ""), /^a.yaml:9: A second object/],
    [
      "a missing API group",
      CLEAN.replace("networking.k8s.io/v1", "v1"),
      /^a.yaml:10: .*must be networking.k8s.io\/v1/,
    ],
    [
      "text that is no object",
      "Error: chart not found",
      /^a.yaml:1: This is not a Kubernetes object/,
    ],
    ["a template block", `{{- if .Values.on -}}\n${CLEAN}{{- end }}`, /^a.yaml:1: .*Helm template/],
    [
      "a template value",
      CLEAN.replace("shop.example.com", "{{ .Values.host }}"),
      /^a.yaml:19: .*Helm template/,
    ],
    [
      "a quoted template value",
      CLEAN.replace("shop.example.com", '"{{ .host }}"'),
      /^a.yaml:19: .*Helm template/,
    ],
    [
      "a template include",
      CLEAN.replace("released: 2024-01-02", "{{- toYaml . | nindent 4 }}"),
      /^a.yaml:16: .*Helm template/,
    ],
    ["a code fence", `\`\`\`yaml\n${CLEAN}\`\`\``, /^a.yaml:1: .*code fence/],
    [
      "a no-break space",
      CLEAN.replace("apiVersion: v1", "apiVersion:\u00a0v1"),
      /^a.yaml:1: .*no-break space/,
    ],
    ["deep YAML", `a: ${"[".repeat(50_000)}`, /nested more than 100/],
    ["deep JSON", '{"a":'.repeat(50_000), /nested more than 100/],
    ["an anchor that holds itself", "kind: A\na: &a [*a]", /nested more than 100/],
    [
      "an alias bomb",
      ["kind: A", "a0: &a0 [x]", ...laughs].join("\n"),
      /add more than 3 MB to this document/,
    ],
  ])("names the line and the cause of %s", (_name, text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  it("does not quote the text around a syntax error", () => {
    expect(() => read("kind: Secret\nstringData:\n  key: hunter2\n bad: x")).toThrow(
      expect.objectContaining({ message: expect.not.stringContaining("hunter2") }),
    );
  });
});

it("leaves other tools' templates alone", () => {
  const rules =
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: rules}\ndata:\n  a: "{{ $labels.pod }}"\n';
  expect(readManifestText(rules)).toHaveLength(1);
});

it("takes the last of a repeated key or object, and says so", () => {
  const { objects, warnings } = read(
    `${CLEAN}---\n${CLEAN.replace("- port: 80", "- port: 80\n      port: 81")}`,
  );
  expect(objects[0]).toMatchObject({ spec: { ports: [{ port: 81 }] } });
  expect(warnings).toEqual([
    expect.stringMatching(/^a.yaml:38: A key is repeated/),
    expect.stringMatching(/^a.yaml:30: Service shop\/cart is also defined at a.yaml:1/),
  ]);
});

it("skips what is not a manifest only in a folder", () => {
  const { objects, passedOver } = readManifests([
    { name: "values.yaml", text: "replicas: 1", discovered: true },
  ]);
  expect([objects, passedOver]).toMatchObject([[], [{ type: "other", path: "values.yaml" }]]);
});

it("keeps none of a Secret's data", () => {
  const [secret] = readManifestText(
    "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {tls.crt: junk, tls.key: hunter2}",
  );
  expect(secret?.notes?.certificate?.state).toBe("invalid");
  expect(JSON.stringify(secret)).not.toContain("hunter2");
});

it("reads a mutated object, or refuses it with a file and a line", () => {
  const texts = fc.tuple(
    mutated([...raws, list]),
    fc.constantFrom(pretty, (value: unknown) => yaml.dump(value)),
    fc.option(fc.nat(600)),
  );
  fc.assert(
    fc.property(texts, ([object, format, cut]) => {
      try {
        expect(read(format(object).slice(0, cut ?? undefined)).objects.length).toBeLessThanOrEqual(
          2,
        );
      } catch (error) {
        if (!isUserError(error)) throw error;
        expect(error.message).toMatch(/^a\.yaml:\d+: /);
      }
    }),
    { numRuns: 2000 },
  );
});

it("leaves out Helm's test hooks, and keeps its other hooks", () => {
  const hook = (name: string) =>
    `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}, annotations: {helm.sh/hook: ${name}}}\n`;
  const objects = readManifestText(["test", "test-success", "pre-install"].map(hook).join("---\n"));
  expect(objects.map(({ metadata }) => metadata.name)).toEqual(["pre-install"]);
});
