import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { referencesOf, rulesOf } from "@/lib/route-kinds";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { refKey } from "@/lib/snapshot/refs";
import { alternativesOf } from "./alternatives";
import { DEEPEST_NESTING, describeExpression, LONGEST_RULE, parseRule } from "./syntax";

const routeWith = (spec) =>
  ingestTrusted({
    apiVersion: "traefik.io/v1alpha1",
    kind: "IngressRoute",
    metadata: { namespace: "shop", name: "web" },
    spec,
  });
const rulesFor = (match) => rulesOf(routeWith({ routes: [{ match }] }));
const places = (match) => rulesFor(match).map(({ host, path }) => host + path);

describe("the rule syntax", () => {
  it.each([
    ["Host(`a`) || Host(`b`) && !Path(`/x`)", "Host(`a`) || (Host(`b`) && !Path(`/x`))"],
    ['host("a\\x2eb",) &&\n  PATHPREFIX(`/`) // why\n', "Host(`a.b`) && PathPrefix(`/`)"],
    ["Header(`X-Key`, `hunter2`) && Query(`k=hunter2`)", "Header(`X-Key`, …) && Query(`k=…`)"],
  ])("reads %j", (rule, meaning) => {
    expect(describeExpression(parseRule(rule).expression)).toBe(meaning);
  });

  it.each([
    ["Host('a')", /single quotes/],
    ["Host(`a`)\n&& Path(`/`)", /line break/],
    ["Host(`a`) & Path(`/`)", /&& or \|\| should be at character 11/],
    ["Host(`a)", /never closed/],
    ["(Host(`a`)", /ends where a closing parenthesis/],
    ['HostRegexp("a\\.b")', /backslash/],
    ["", /ends where a matcher/],
  ])("refuses %j", (rule, problem) => {
    expect(parseRule(rule)).toEqual({ state: "invalid", problem: expect.stringMatching(problem) });
  });

  it("does not call a rule invalid for its size", () => {
    for (const rule of [
      `${"!".repeat(DEEPEST_NESTING + 1)}Host(\`a\`)`,
      "(".repeat(LONGEST_RULE + 1),
    ])
      expect(parseRule(rule).state).toBe("too-large");
  });

  it("splits a rule into alternatives that together match what it does", () => {
    const { rule } = fc.letrec((tie) => ({
      rule: fc.oneof(
        { maxDepth: 5 },
        fc.constantFrom("Host(`a`)", "Host(`b`,`c`)", "Path(`/d`)", "Path(`/e`)", "Method(`f`)"),
        tie("rule").map((inner) => `!${inner}`),
        fc
          .tuple(fc.array(tie("rule"), { minLength: 2, maxLength: 4 }), fc.constantFrom("&&", "||"))
          .map(([parts, operator]) => `(${parts.join(operator)})`),
      ),
    }));
    fc.assert(
      fc.property(rule, fc.subarray(["a", "b", "c", "/d", "/e", "f"]), (text, truths) => {
        const holds = ({ all, any, not, arguments: values }) =>
          all?.every(holds) ??
          any?.some(holds) ??
          (not ? !holds(not) : values.some(({ value }) => truths.includes(value)));
        const { expression } = parseRule(text);
        expect(alternativesOf(expression).some((terms) => terms.every(holds))).toBe(
          holds(expression),
        );
      }),
      { numRuns: 300 },
    );
  });
});

describe("the IngressRoute adapter", () => {
  it("gives a rule for each host and path", () => {
    expect(places("Host(`A.test.`, `b.test`) && (Path(`/x`) || PathPrefix(`/y`))")).toEqual([
      "a.test/x",
      "a.test/y",
      "b.test/x",
      "b.test/y",
    ]);
    expect(places("Host('a.test') && Path(`/x`)")).toEqual(["a.test"]);
  });

  it("splits by host alone when the choices multiply", () => {
    const paths = " && (Path(`/a`) || Path(`/b`))".repeat(40);
    expect(places(`(Host(\`a\`) || Host(\`b\`))${paths}`)).toEqual(["a", "b"]);
  });

  it("keeps the tests that are no host or path", () => {
    expect(rulesFor("Method(`post`) && Header(`A`, `b`) && !Path(`/x`)")).toMatchObject([
      {
        matches: [
          { type: "method", value: "POST" },
          { type: "header", name: "A", value: "b", isRegex: false },
        ],
        condition: "!Path(`/x`)",
      },
    ]);
  });

  it("lists what a route names, in any namespace", () => {
    const route = routeWith({
      tls: { secretName: "cert", options: { name: "strict" } },
      routes: [
        {
          match: "Host(`a`)",
          middlewares: [{ name: "login", namespace: "sso" }, { name: "x@file" }],
          services: [
            { name: "web", port: 80 },
            { name: "split", kind: "TraefikService" },
          ],
        },
      ],
    });
    expect(referencesOf(route).map(({ ref }) => refKey(ref))).toEqual([
      "Service/shop/web",
      "Secret/shop/cert",
      "TLSOption/shop/strict",
      "Middleware/sso/login",
      "TraefikService/shop/split",
    ]);
  });
});
