import fc from "fast-check";
import { expect, test } from "vitest";
import { updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import type { Update } from "@/lib/snapshot/snapshot";
import { app, ingress, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "@/tests/support/checks";
import { diffSnapshots } from ".";
import { allHosts } from "./hosts";
import { nearbyHosts } from "./nearby-hosts";

const SERVICES = ["red", "green", "blue", "grey", "pink", "teal"];
const BACKENDS = SERVICES.flatMap((name) => app(`shop/${name}`));
const rarely = <T>(usual: T[], ...rare: T[]) =>
  fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...usual) },
    { weight: 1, arbitrary: fc.constantFrom(...rare) },
  );

const options = fc.record({
  className: fc.constantFrom("nginx", "nginx", "traefik"),
  host: rarely<string | null>(
    ["a.test", "b.test", "c.test", "d.test", "www.a.test"],
    "*.test",
    null,
  ),
  path: fc.constantFrom("/", "/x", "/x/(.*)"),
  service: fc.constantFrom(...SERVICES),
  annotations: rarely<Record<string, string>>(
    [
      {},
      { "rewrite-target": "/$1" },
      { "service-upstream": "true" },
      { "default-backend": "teal" },
      { "auth-url": "http://sso.test/" },
    ],
    { canary: "true", "canary-weight": "100" },
    { "server-alias": "b.test" },
    { "from-to-www-redirect": "true" },
  ).map(nginx),
});

const change = fc.oneof(
  fc.tuple(fc.nat(5), options, fc.boolean()).map(([index, given, remove]): Update => {
    const { ref, object } = updateTo(ingestTrusted(ingress(`shop/i${index}`, given)));
    return remove ? { ref } : { ref, object };
  }),
  fc
    .constantFrom(...BACKENDS.filter(({ kind }) => kind === "Service" || kind === "EndpointSlice"))
    .map((manifest): Update => ({ ref: updateTo(ingestTrusted(manifest)).ref })),
);

test("looking only at nearby hosts finds the same differences as comparing every host", () => {
  let shortcutsThatMattered = 0;
  const property = fc.property(
    fc.array(options, { minLength: 3, maxLength: 5 }),
    fc.array(change, { minLength: 1, maxLength: 2 }),
    (ingresses, updates) => {
      const before = snapshotOf([
        ...nginxController(),
        ...traefikController(),
        ...BACKENDS,
        ...ingresses.map((given, index) => ingress(`shop/i${index}`, given)),
      ]);
      const after = before.overlay(updates);
      const hosts = allHosts([{ snapshot: before }, { snapshot: after }]);
      const [quick, full] = [{}, { hosts }].map((options) =>
        diffSnapshots(before, after, options)
          .differences.flatMap(({ kind, hosts, before, after }) =>
            hosts.map((host) =>
              JSON.stringify([kind, host, before.rule, after.rule, after.outcome]),
            ),
          )
          .sort(),
      );
      expect(quick).toEqual(full);
      if (full!.length > 0 && nearbyHosts(before, after, after.overlaid!)) shortcutsThatMattered++;
    },
  );
  fc.assert(property, { numRuns: 150 });
  expect(shortcutsThatMattered).toBeGreaterThan(30);
});
