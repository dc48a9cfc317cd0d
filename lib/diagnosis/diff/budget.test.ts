import { expect, it } from "vitest";
import { PATHS } from "@/lib/routing/regions/grammars";
import { stepsFor } from "@/lib/routing/regions/partition";
import { MeteredSnapshot } from "@/lib/server/jobs/metered-snapshot";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { ComparisonBudget } from "./budget";

const snapshot = new BaseSnapshot([], { now: 0 });
const costly = (letter: string) => [{ is: "pcre" as const, text: `^/.*${letter}.{30}$` }];

it("leaves a host little once costly ones have gone before, but enough for an ordinary one", () => {
  const budget = new ComparisonBudget(snapshot);
  const steps = [..."abcd"].map((letter) => budget.partition(costly(letter), PATHS).steps);
  expect(steps[0]).toBeGreaterThan(stepsFor(1));
  expect(steps[3]).toBeLessThan(stepsFor(1) / 10);
  expect(
    budget.partition([{ is: "pcre", text: "^/api(/|$)(.*)" }], PATHS).unproven,
  ).toBeUndefined();
});

it("does the same with requests", () => {
  const budget = new ComparisonBudget(snapshot);
  const requestsOfHost = () => {
    let tried = 0;
    while (budget.takeRequest(1, tried)) tried++;
    return tried;
  };
  expect([requestsOfHost(), requestsOfHost()]).toEqual([20_520, 520]);
});

it("lets a job be stopped while it splits paths, which reads no object", () => {
  const checkpoint = () => {
    throw new Error("stopped");
  };
  const budget = new ComparisonBudget(new MeteredSnapshot(snapshot, { checkpoint }));
  expect(() => budget.partition(costly("e"), PATHS)).toThrow("stopped");
});
