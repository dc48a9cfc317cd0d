import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { expectRecorded } from "../support/recordings";
import {
  annotationCases,
  isComparable,
  SETUPS,
  UNPREDICTED,
} from "./ingress-nginx/annotation-cases";
import { disagreementsOver } from "./ingress-nginx/annotation-facts";
import { runAnnotationCases } from "./ingress-nginx/annotation-run";
import { PROGRAM } from "./ingress-nginx/backdrop";
import { FILES } from "./ingress-nginx/container";
import { startSite, type Site } from "./ingress-nginx/controller";
import { packAnnotations } from "./ingress-nginx/recordings";
import { createAll } from "./ingress-nginx/store";
import { hasUpstream } from "./support/programs";

const TIMEOUT = 1_800_000;

describe.skipIf(!hasUpstream(PROGRAM, FILES))("every annotation, on the real ingress-nginx", () => {
  const cases = annotationCases();
  let site: Site;
  beforeAll(async () => {
    site = await startSite();
    await createAll(
      site.cluster,
      cases.flatMap(({ backend }) => backend),
    );
  }, TIMEOUT);
  afterAll(() => site?.close());

  it.for(Object.entries(SETUPS))(
    "does what we say: %s",
    { timeout: TIMEOUT },
    async ([name, setup]) => {
      const chosen = cases.filter((each) => isComparable(each, setup));
      const results = await runAnnotationCases(site, setup, chosen);
      await expectRecorded(PROGRAM, `annotations-${name}`, packAnnotations(results), 2);
      expect(disagreementsOver(site.backdrop, setup, results).sort()).toEqual(UNPREDICTED[name]);
    },
  );
});
