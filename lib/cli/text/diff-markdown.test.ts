import { expect, it } from "vitest";
import { diffMarkdown } from "./diff-markdown";

const answer = { outcome: "not-found", steps: [] };
const markdownOf = (amount, text) =>
  diffMarkdown({
    version: 1,
    verdict: "different",
    differences: Array(amount).fill({
      kind: "route",
      method: "GET",
      url: `http://a.test/${text}`,
      headers: { a: text },
      hosts: ["a.test"],
      before: answer,
      after: answer,
      cause: text,
    }),
    unproven: Array(amount).fill({ host: "a.test", reason: text }),
    warnings: Array(amount).fill(text),
  });

it("keeps a cluster's text inside code spans", () => {
  const markdown = markdownOf(1, "` @team <img src=x>\n# www.a.test ``");
  expect(markdown).toContain("@team");
  expect(markdown.replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, "")).not.toMatch(/@|<|www|`/);
});

it("fits in a pull request comment, and says what it left out", () => {
  const markdown = markdownOf(2000, "é`".repeat(2000));
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  expect(markdown).toContain("2000 changes");
  expect(markdown.match(/\d+ more did not fit/g)).toHaveLength(3);
});
