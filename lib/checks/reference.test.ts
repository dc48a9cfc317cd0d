import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { CHECKS } from "./index";
import { renderReference } from "./reference";

const sources = (isTest) =>
  readdirSync(import.meta.dirname, { recursive: true })
    .filter((file) => file.endsWith(".ts") && file.endsWith(".test.ts") === isTest)
    .map((file) => readFileSync(join(import.meta.dirname, file), "utf8"))
    .join("\n");
const idsIn = (text, pattern) => [...text.matchAll(pattern)].map(([, id]) => id).sort();
const registered = CHECKS.map(({ id }) => id).sort();

it("registers every check once", () => {
  expect(registered).toEqual(idsIn(sources(false), /defineCheck\(\{\s*id: "([a-z0-9-]+)"/g));
  expect(new Set(registered).size).toBe(registered.length);
});

it("has tests under the id of every check", () => {
  const tested = idsIn(sources(true), /^(?:testCheck|describe|it)\("([a-z0-9-]+)[" ]/gm);
  expect(registered.filter((id) => !tested.includes(id))).toEqual([]);
});

it("keeps docs/checks.md in step with the code", async () => {
  await expect(renderReference(CHECKS)).toMatchFileSnapshot("../../docs/checks.md");
});
