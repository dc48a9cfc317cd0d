import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { disagrees, snapshotFrom } from "../differential/compare";
import { expectRecorded } from "../support/recordings";
import { LOGIN_URL, PROGRAM } from "./ingress-nginx/backdrop";
import { FILES } from "./ingress-nginx/container";
import { ingressOn, WRITTEN_SCENARIOS } from "./ingress-nginx/written-scenarios";
import { modelWithGuards } from "./ingress-nginx/prediction";
import { startControllerRig, type ControllerRig } from "./ingress-nginx/rig";
import type { Scenario } from "./ingress-nginx/scenario";
import { hasUpstream } from "./support/programs";

const TIMEOUT = 600_000;

describe.skipIf(!hasUpstream(PROGRAM, FILES))(
  "the real ingress-nginx",
  { timeout: TIMEOUT },
  () => {
    let rig: ControllerRig;
    beforeAll(async () => {
      rig = await startControllerRig();
    }, TIMEOUT);
    afterAll(() => rig?.close());

    async function expectAgreement(name: string, scenario: Scenario) {
      const { state, objects, answers } = await rig.replay(scenario);
      expect(state).toBe("serving");
      const model = modelWithGuards(objects);
      const { flags, config, ingresses } = scenario;
      // What chance decides would differ from one recording to the next.
      const fixed = answers.filter(({ probe }) => !model(probe).services);
      await expectRecorded(PROGRAM, `${name}.routes`, {
        flags,
        config,
        ingresses: ingresses.map((ingress) => JSON.stringify(ingress)),
        answers: fixed.map((answer) => JSON.stringify(answer)),
      });
      expect(answers.filter(({ probe, real }) => disagrees(model(probe), real))).toEqual([]);
    }

    async function run(ingresses, probes = []) {
      const result = await rig.replay({ flags: {}, config: {}, ingresses, probes });
      const { findings } = diagnose(snapshotFrom(result.objects));
      return { ...result, summaries: findings.map(({ summary }) => summary) };
    }

    it.for(Object.entries(WRITTEN_SCENARIOS))("answers as we say: %s", ([name, scenario]) =>
      expectAgreement(name, scenario),
    );

    it.for([1, 2])("answers generated requests as we say, with seed %i", (seed) =>
      expectAgreement(`seed-${seed}`, rig.loadable(seed, 240)),
    );

    it("crashes on a canary with a rule that has no paths", async () => {
      const canary = ingressOn("canary.test", { canary: "true" });
      canary.spec.rules = [{ host: "a.test" }];
      const { state, log, summaries } = await run([ingressOn("a.test"), canary]);
      expect(state).toBe("crashed");
      expect(log).toContain("nil pointer dereference");
      expect(summaries).toContain("Ingress one0/canary.test crashes ingress-nginx.");
    });

    it("cannot load two paths that become one location", async () => {
      const twin = ingressOn("a.test", {}, "red", "/app/");
      twin.metadata.name = "twin";
      const { state, summaries } = await run([ingressOn("a.test", {}, "red", "/app"), twin]);
      expect(state).toBe("refused");
      expect(summaries.join()).toContain("stops ingress-nginx from reloading");
    });

    it("cannot load two regex locations whose logins become one", async () => {
      const annotations = { "use-regex": "true", "auth-url": LOGIN_URL };
      const ingress = ingressOn("a.test", annotations);
      const { http } = ingress.spec.rules[0];
      http.paths = [0, 1].map(() => ({ ...http.paths[0], pathType: "Exact" }));
      const { state, summaries } = await run([ingress]);
      expect(state).toBe("refused");
      expect(summaries.join()).toContain("stops ingress-nginx from reloading");
    });

    it("cannot load a list with no cipher once the backend speaks TLS", async () => {
      const annotations = {
        "proxy-ssl-secret": "one0/ca",
        "proxy-ssl-ciphers": "yes",
        "backend-protocol": "HTTPS",
      };
      const { state, summaries } = await run([ingressOn("a.test", annotations)]);
      expect(state).toBe("refused");
      expect(summaries.join()).toContain("proxy-ssl-ciphers");
    });

    it("lets in a caller with no login after one with a login, under a fixed auth-cache-key", async () => {
      const cached = {
        "auth-url": LOGIN_URL,
        "auth-cache-key": "all",
        "auth-cache-duration": "200 5m",
      };
      const { answers, summaries } = await run(
        [ingressOn("a.test", cached)],
        [{ url: "http://a.test/" }],
      );
      expect(answers[0].real).toMatchObject({ outcome: "proxy", needs: [] });
      expect(summaries.join()).toContain("is the same for every caller");
    });
  },
);
