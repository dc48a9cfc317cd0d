import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { hasCluster, hasTools } from "../support/tools";
import { compare, modelOf, unknownShare } from "./compare";
import { oneRuleIngress } from "./objects";
import { startTraefikRig, type TraefikRig } from "./traefik-rig";
import type { TraefikScenario } from "./traefik-scenario";

const own = (name: string) => `traefik.ingress.kubernetes.io/${name}`;

/** Each of these once set the model against the real program. */
const FORMER_DISAGREEMENTS: Record<string, TraefikScenario> = {
  "an empty router.tls turns TLS on, and false turns its options off": {
    flags: {},
    ingresses: [
      oneRuleIngress("traefik", "a.test", "/", { [own("router.tls")]: "" }),
      oneRuleIngress("traefik", "b.test", "/", {
        [own("router.tls")]: "false",
        [own("router.tls.certresolver")]: "acme",
      }),
    ],
    probes: ["http://a.test/", "https://a.test/", "http://b.test/", "https://b.test/"].map(
      (url) => ({ url }),
    ),
  },
};

describe.skipIf(!hasCluster() || !hasTools("traefik"))(
  "the Traefik model against real Traefik",
  () => {
    let rig: TraefikRig;
    beforeAll(async () => {
      rig = await startTraefikRig();
    });
    afterAll(() => rig.close());

    it("agrees on generated Ingresses and URLs", async () => {
      const tally = await compare(rig, 1, 1_200);
      expect(tally.disagreements).toEqual([]);
      expect(unknownShare(tally)).toBeLessThan(0.02);
      for (const outcome of ["proxy", "redirect", "not-found", "error"] as const)
        expect(tally.outcomes[outcome]).toBeGreaterThan(10);
    });

    it.each(Object.entries(FORMER_DISAGREEMENTS))("agrees that %s", async (_, scenario) => {
      const { objects, answers } = await rig.replay(scenario);
      expect(scenario.probes.map(modelOf(objects))).toEqual(answers.map(({ real }) => real));
    });
  },
);
