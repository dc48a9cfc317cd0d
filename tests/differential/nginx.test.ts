import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { SEED } from "../support/seed";
import { hasTools } from "../support/tools";
import { compare, modelOf, unknownShare } from "./compare";
import { startNginxRig, type NginxRig } from "./nginx-rig";
import { nginxCluster } from "./nginx-scenario";
import { oneRuleIngress } from "./objects";

const PREFIX = "nginx.ingress.kubernetes.io/";

describe.skipIf(!hasTools("nginx", "openssl"))("the ingress-nginx model against real nginx", () => {
  let rig: NginxRig;
  beforeAll(async () => {
    rig = await startNginxRig();
  });
  afterAll(() => rig.close());

  it("agrees on generated Ingresses and URLs", async () => {
    const tally = await compare(rig, SEED, 3_000);
    expect(tally.disagreements).toEqual([]);
    expect(unknownShare(tally)).toBeLessThan(0.01);
    for (const outcome of ["proxy", "redirect", "not-found", "unavailable", "error"] as const)
      expect(tally.outcomes[outcome]).toBeGreaterThan(20);
  });

  it.each([
    ["/(?x) app \\  + (.*) # rest", "/app%20%20x", "/x"],
    ["/app/(\\N+)", "/app/x%0Ay", "/x"],
    ["/(?:z)?(a)\\g{-1}\\g1", "/aAa", "/a"],
  ])("runs the pattern %s", async (path, requested, upstream) => {
    const ingress = oneRuleIngress("nginx", "a.test", path, { [`${PREFIX}rewrite-target`]: "/$1" });
    const probe = { url: `http://a.test${requested}` };
    const { objects, answers } = (await rig.replay({ validates: true, ingresses: [ingress] }, [
      probe.url,
    ]))!;
    expect(answers[0]!.real).toEqual({ outcome: "proxy", service: "one/red", upstream });
    expect(modelOf(objects)(probe)).toEqual(answers[0]!.real);
  });

  it("knows that a www redirect on a wildcard host stops nginx from loading", async () => {
    const ingress = oneRuleIngress("nginx", "*.w.test", "/", {
      [`${PREFIX}from-to-www-redirect`]: "true",
    });
    const scenario = { validates: true, ingresses: [ingress] };
    expect(await rig.replay(scenario, [])).toBeUndefined();
    expect(modelOf(nginxCluster(scenario))({ url: "http://x.w.test/" }).outcome).toBe("unknown");
  });
});
