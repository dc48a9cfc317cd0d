import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { SEED } from "../support/seed";
import { hasCluster, hasTools } from "../support/tools";
import { compare, modelOf, unknownShare } from "./compare";
import { object, oneRuleIngress } from "./objects";
import { startTraefikRig, type TraefikRig } from "./traefik-rig";
import type { TraefikScenario } from "./traefik-scenario";

const own = (name: string) => `traefik.ingress.kubernetes.io/${name}`;

/** Each of these once set the model against the real program. */
const FORMER_DISAGREEMENTS: Record<string, TraefikScenario> = {
  "the port of a TraefikService is ignored": {
    flags: {},
    ingresses: [],
    routes: [
      object(
        "traefik.io/v1alpha1",
        "IngressRoute",
        { namespace: "one", name: "a" },
        {
          spec: {
            routes: [
              {
                match: "Host(`a.test`)",
                services: [{ name: "mirror", kind: "TraefikService", port: 80 }],
              },
            ],
          },
        },
      ),
    ],
    probes: [{ url: "http://a.test/" }],
  },
  "a rewritten path that starts like a URL loses that part": {
    flags: { "--providers.kubernetesingressnginx": "true" },
    ingresses: [
      oneRuleIngress("nginx", "a.test", "/(.*)", {
        "nginx.ingress.kubernetes.io/rewrite-target": "$1",
      }),
    ],
    probes: ["a:b/c?d", "a:/b", "a:", "1:b"].map((path) => ({ url: `http://a.test/${path}` })),
  },
  "a redirect reads a path with no leading slash as part of the host": {
    flags: {},
    ingresses: [
      oneRuleIngress("traefik", "a.test", "/", {
        [own("router.middlewares")]: "one-every@kubernetescrd,one-other-port@kubernetescrd",
      }),
      oneRuleIngress("traefik", "b.test", "/", {
        [own("router.middlewares")]: "one-every@kubernetescrd,one-same@kubernetescrd",
      }),
    ],
    probes: [{ url: "http://a.test/x" }, { url: "http://b.test/x" }],
  },
  "a malformed query is written afresh beside a path with no leading slash": {
    flags: {},
    ingresses: [
      oneRuleIngress("traefik", "a.test", "/", {
        [own("router.middlewares")]: "one-relative@kubernetescrd",
      }),
    ],
    probes: ["appx?a=%zz&%61=1", "appx?z=a+b%2f&a=%&b", "appx?%", "app/x?a=%zz"].map((path) => ({
      url: `http://a.test/${path}`,
    })),
  },
  "a stripped prefix with a control character fails the request": {
    flags: {},
    ingresses: [
      oneRuleIngress("traefik", "a.test", "/", {
        [own("router.middlewares")]: "one-strip-pattern@kubernetescrd",
      }),
    ],
    probes: [{ url: "http://a.test/api/%00" }, { url: "http://a.test/api/x/%00" }],
  },
  "a rewrite to a URL that leaves a relative location is cleaned": {
    flags: { "--providers.kubernetesingressnginx": "true" },
    ingresses: [
      oneRuleIngress("nginx", "a.test", "/app|/docs", {
        "nginx.ingress.kubernetes.io/rewrite-target": "https://new.test/",
      }),
    ],
    probes: [{ url: "http://a.test/x/docs?a=1" }],
  },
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

function underBothProviders(host: string) {
  const [own, nginx] = ["traefik", "nginx"].map((className) =>
    oneRuleIngress(className, host, "/"),
  );
  nginx.metadata.namespace = "two";
  return [own, nginx];
}

describe.skipIf(!hasCluster() || !hasTools("traefik"))(
  "the Traefik model against real Traefik",
  () => {
    let rig: TraefikRig;
    beforeAll(async () => {
      rig = await startTraefikRig();
    });
    afterAll(() => rig.close());

    it("agrees on generated Ingresses, IngressRoutes, HTTPRoutes and requests", async () => {
      const tally = await compare(rig, SEED, 1_200);
      expect(tally.disagreements).toEqual([]);
      expect(unknownShare(tally)).toBeLessThan(0.01);
      for (const outcome of ["proxy", "redirect", "not-found", "error"] as const)
        expect(tally.outcomes[outcome]).toBeGreaterThan(10);
    });

    it("calls a tie between the providers unknown, because the real winner varies", async () => {
      const hosts = Array.from({ length: 30 }, (_, index) => `host-${index}.test`);
      const probes = hosts.map((host) => ({ url: `http://${host}/` }));
      const flags = { "--providers.kubernetesingressnginx": "true" };
      const { objects, answers } = await rig.replay({
        flags,
        ingresses: hosts.flatMap(underBothProviders),
        probes,
      });
      expect(new Set(answers.map(({ real }) => real.service))).toEqual(
        new Set(["one/red", "two/red"]),
      );
      expect(new Set(probes.map(modelOf(objects)).map(({ outcome }) => outcome))).toEqual(
        new Set(["unknown"]),
      );
    });

    it("gives no answer for a host that a misnamed TLS option closes", async () => {
      const ingresses = [
        oneRuleIngress("traefik", "a.test", "/", { [own("router.tls.options")]: "strict" }),
      ];
      const probe = { url: "https://a.test/" };
      await expect(rig.replay({ flags: {}, ingresses, probes: [probe] })).rejects.toThrow(
        /before secure TLS/,
      );
      const { objects } = await rig.replay({ flags: {}, ingresses, probes: [] });
      expect(modelOf(objects)(probe).outcome).toBe("unknown");
    });

    it.each(Object.entries(FORMER_DISAGREEMENTS))("agrees that %s", async (_, scenario) => {
      const { objects, answers } = await rig.replay(scenario);
      expect(scenario.probes.map(modelOf(objects))).toEqual(answers.map(({ real }) => real));
    });
  },
);
