import { readFileSync } from "node:fs";
import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseReport } from "@/lib/report/format";
import { unpack } from "@/lib/report/link";
import { openReport } from "@/lib/report/open";
import { alternativesOf } from "@/lib/route-kinds/ingress-route/alternatives";
import { parseRule } from "@/lib/route-kinds/ingress-route/syntax";
import { readPaste } from "@/lib/routing/paste";
import { matchPattern } from "@/lib/routing/pcre/match";
import { compilePattern } from "@/lib/routing/pcre/parse";
import { sampleOf } from "@/lib/routing/pcre/sample";
import { requestOf } from "@/lib/routing/request";
import { isUserError } from "@/lib/shared/errors";
import { hashOf } from "@/lib/shared/hash";
import { parseSymptom } from "@/lib/symptoms/parse";
import { curlLines, logLines, pcrePatterns, requestPaths, traefikRules } from "./support/fuzz";

function orRefusal<T>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    if (isUserError(error)) return error.message;
    throw error;
  }
}

describe("PCRE", () => {
  it("samples and runs any pattern on any path", () => {
    fc.assert(
      fc.property(pcrePatterns, requestPaths, (source, path) => {
        const pattern = compilePattern(source);
        expect(sampleOf(pattern)?.length ?? 0).toBeLessThanOrEqual(500);
        expect(matchPattern(pattern, path).state).toMatch(/^(matched|missed|unknown)$/);
      }),
      { numRuns: 200, endOnFailure: true },
    );
  });

  it("gives up before repeated atomic groups overflow the stack", () => {
    expect(matchPattern(compilePattern("(?>|a){65535}"), "a").state).toBe("unknown");
  });

  it.each([
    ["a long literal", `${"a".repeat(3_000)}b`],
    ["a long back-reference", "^(a{3000}).*\\1b"],
    ["many captures to restore", `(?=a)b${"()".repeat(1_500)}`],
    ["a long lookbehind", `(?<=b${"()".repeat(1_500)})c`],
  ])("counts the work of %s against its budget", (_work, source) => {
    expect(matchPattern(compilePattern(source), "a".repeat(8_000)).state).toBe("unknown");
  });
});

describe("a Traefik rule", () => {
  const termsIn = (rule: string): number => {
    const parsed = parseRule(rule);
    return parsed.state === "parsed" ? alternativesOf(parsed.expression).flat().length : 0;
  };

  it("is read or refused, and splits into no more than its length warrants", () => {
    fc.assert(
      fc.property(traefikRules, (rule) => {
        expect(termsIn(rule)).toBeLessThan(8_192 + 50 * rule.length);
      }),
      { numRuns: 100, endOnFailure: true },
    );
  });

  it("does not repeat thousands of tests for each of thousands of hosts", () => {
    const hosts = Array(2_000).fill("Host(`a`)").join("||");
    expect(termsIn(`(${hosts})${"&&!Method(`c`)".repeat(2_000)}`)).toBe(4_000);
  });
});

describe("a pasted command", () => {
  it("gives a request or is refused, however its parts repeat", () => {
    fc.assert(
      fc.property(curlLines, (line) => {
        expect(orRefusal(() => requestOf(readPaste(line)).path)).toMatch(
          /^(\/|Cannot|A trace|Header)/,
        );
      }),
      { numRuns: 200, endOnFailure: true },
    );
  });

  it("may join 65,000 options in one word", () => {
    expect(readPaste(`curl a.test -${"s".repeat(65_000)}G -d a=b`).url).toBe("http://a.test?a=b");
  });
});

it("reads any log line into a short symptom, or finds nothing in it", () => {
  fc.assert(
    fc.property(logLines, (text) => {
      const read = orRefusal(() => parseSymptom(text, ["http://a.test/"]));
      expect(JSON.stringify(read).length).toBeLessThan(5_000);
    }),
    { numRuns: 200, endOnFailure: true },
  );
});

describe("a report", () => {
  const fixture = (extension: string) =>
    readFileSync(new URL(`../lib/report/fixtures/version-1.${extension}`, import.meta.url), "utf8");

  it("opens from a link with changed bytes and a true checksum, or is said to be damaged", () => {
    const bytes = fromBase64url(fixture("link").trim().split(".")[3]);
    const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { maxLength: 3 });
    fc.assert(
      fc.property(edits, fc.option(fc.nat(bytes.length)), (changes, length) => {
        const changed = bytes.slice(0, length ?? undefined);
        for (const [at, value] of changes) changed[at] = value;
        const data = toBase64url(changed);
        const link = `v1.${data.length}.${hashOf(data, 6)}.${data}`;
        expect(orRefusal(() => openReport(unpack(link)).origin)).toMatch(/Taken from|report/);
      }),
      { numRuns: 500 },
    );
  });

  it("is damaged if its version is a map that cannot be made a number", () => {
    const json = fixture("json").replace('"version": 1', '"version": {"toString": 1}');
    expect(() => parseReport(json)).toThrow(/version is not valid/);
  });
});
