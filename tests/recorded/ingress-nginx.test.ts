import { readdirSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { ANNOTATIONS } from "@/lib/routing/models/nginx/annotation-table";
import { disagrees } from "../differential/compare";
import { readRecorded } from "../support/recordings";
import { SETUPS, UNPREDICTED } from "../upstream/ingress-nginx/annotation-cases";
import { disagreementsOver } from "../upstream/ingress-nginx/annotation-facts";
import { controllerObjects, makeBackdrop, PROGRAM } from "../upstream/ingress-nginx/backdrop";
import { modelWithGuards } from "../upstream/ingress-nginx/prediction";
import { unpackAnnotations } from "../upstream/ingress-nginx/recordings";

const ROUTES = readdirSync(path.join(import.meta.dirname, PROGRAM))
  .filter((file) => file.endsWith(".routes.yaml"))
  .map((file) => path.basename(file, ".yaml"));

describe(`what ${PROGRAM} did`, () => {
  let backdrop;
  beforeAll(async () => {
    backdrop = (await makeBackdrop()).objects;
  }, 60_000);

  function replay(name) {
    const { ingresses, answers, ...setup } = readRecorded(PROGRAM, name);
    const parsed = ingresses.map((line) => JSON.parse(line));
    const model = modelWithGuards([...backdrop, ...controllerObjects(setup), ...parsed]);
    return answers
      .map((line) => JSON.parse(line))
      .map((each) => ({ ...each, model: model(each.probe) }));
  }

  it.each(ROUTES)("is what we trace: %s", (name) => {
    const pairs = replay(name);
    expect(pairs.filter(({ model, real }) => disagrees(model, real))).toEqual([]);
    expect(pairs.some(({ model }) => model.outcome !== "unknown")).toBe(true);
  });

  it("is seldom unknown to us", () => {
    const pairs = ROUTES.flatMap(replay);
    const unknown = pairs.filter(({ model }) => model.outcome === "unknown");
    expect(unknown.length / pairs.length).toBeLessThan(0.02);
  });

  it.each(Object.entries(SETUPS))("is what we say of every annotation: %s", (name, setup) => {
    const recorded = readRecorded(PROGRAM, `annotations-${name}`);
    expect(Object.keys(recorded)).toEqual([...ANNOTATIONS.keys()].sort());
    expect(disagreementsOver(backdrop, setup, unpackAnnotations(recorded)).sort()).toEqual(
      UNPREDICTED[name],
    );
  });
});
