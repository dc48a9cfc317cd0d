import fc from "fast-check";
import pLimit from "p-limit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { isUserError } from "@/lib/shared/errors";
import { ALL_KINDS, KINDS, type Kind } from "@/lib/snapshot/kinds";
import { openManifests } from "@/lib/sources/files/source";
import { startCluster, type Cluster, type Json } from "@/tests/support/cluster";
import { CRD_SETS, installCrds } from "@/tests/support/crds";
import { CUSTOM_SPECS } from "@/tests/support/custom-specs";
import { hasCluster } from "@/tests/support/tools";

const metadata = {
  name: "shop",
  labels: { "a.test/app": "shop" },
  annotations: { "a.test/b": "c" },
};
const manifest = (kind: Kind, body: object = {}): Json => ({
  apiVersion: KINDS[kind].apiVersions[0],
  kind,
  metadata,
  ...body,
});
const paths = [
  { path: "/a", pathType: "Prefix", backend: { service: { name: "a", port: { number: 80 } } } },
  {
    path: "/b",
    pathType: "ImplementationSpecific",
    backend: { service: { name: "b", port: { name: "http" } } },
  },
];
const ports = [
  { name: "http", port: 80, targetPort: "web", protocol: "TCP", appProtocol: "http" },
  { name: "dns", port: 53, targetPort: 5353, protocol: "UDP" },
];

/** Valid manifests that use every field between them. */
const WHOLE = [
  manifest("Ingress", {
    spec: {
      ingressClassName: "edge",
      tls: [{ hosts: ["a.test"], secretName: "a-tls" }],
      rules: [{ host: "a.test", http: { paths } }],
    },
  }),
  manifest("Ingress", {
    spec: { defaultBackend: { resource: { apiGroup: "a.test", kind: "Bucket", name: "a" } } },
  }),
  manifest("IngressClass", {
    spec: {
      controller: "a.test/edge",
      parameters: { apiGroup: "a.test", kind: "P", name: "p", scope: "Namespace", namespace: "a" },
    },
  }),
  manifest("Service", {
    spec: {
      type: "ClusterIP",
      selector: { app: "shop" },
      ports,
      sessionAffinity: "ClientIP",
      sessionAffinityConfig: { clientIP: { timeoutSeconds: 60 } },
      internalTrafficPolicy: "Local",
      trafficDistribution: "PreferClose",
      publishNotReadyAddresses: true,
      externalIPs: ["192.0.2.1"],
    },
  }),
  manifest("Service", {
    spec: {
      type: "LoadBalancer",
      ports: [{ port: 80 }],
      externalTrafficPolicy: "Local",
      allocateLoadBalancerNodePorts: false,
      loadBalancerClass: "a.test/lb",
      loadBalancerIP: "192.0.2.2",
      loadBalancerSourceRanges: ["192.0.2.0/24"],
    },
  }),
  manifest("Service", { spec: { clusterIP: "None" } }),
  manifest("Service", { spec: { type: "ExternalName", externalName: "a.test" } }),
];

const template = (more = {}) => ({
  metadata: { labels: { app: "a" } },
  spec: { containers: [{ name: "a", image: "a" }], ...more },
});
const workload = { spec: { selector: { matchLabels: { app: "a" } }, template: template() } };
const BODIES: Partial<Record<Kind, object>> = {
  Ingress: { spec: WHOLE[0].spec },
  IngressClass: { spec: WHOLE[2].spec },
  Service: { spec: { ports } },
  NetworkPolicy: { spec: { podSelector: {} } },
  Middleware: { spec: {} },
  EndpointSlice: { addressType: "IPv4" },
  Pod: { spec: template().spec },
  Event: { involvedObject: { namespace: "default" } },
  Deployment: workload,
  DaemonSet: workload,
  StatefulSet: workload,
  Job: { spec: { template: template({ restartPolicy: "Never" }) } },
};
const SERVED = ALL_KINDS.filter((kind) => !KINDS[kind].custom || kind === "Middleware");

const TEXTS = [
  ...["", "a", "A", "Demo_App", "a.b", "a..b", "-a", "a-", "a--b", "a b", "80", "é", "..", "a%b"],
  ...["a".repeat(16), "a".repeat(64), "a".repeat(254), "a/b", "a.test/b", "A.test/b", "a/b/c"],
  ...["https://a.test", "a.test:8080", "A.test", "a.test.", "*", "*.a.test", "a.*.test", "*a.test"],
  ...["192.0.2.7", "192.000.2.7", "127.0.0.1", "2001:db8::1", "192.0.2.0/24", " 192.0.2.0/33"],
  ...["/", "api", "/a//b", "/a/..", "/a/./b", "/a%2Fb", "/a(.*)", "Exact", "prefix", "None"],
  ...["NodePort", "LoadBalancer", "ExternalName", "ClusterIP", "Cluster", "Local", "UDP", "tcp"],
];
const OTHERS = [undefined, "", 0, -1, 53, 80, 65_535, 65_536, 1.5, true, [], {}, "a"];

/** A seeded sample, of thousands. Raise it after changing the rules of a custom kind. */
const MUTANTS_PER_CRD = Number(process.env.MUTANTS_PER_CRD) || 120;

type Path = (string | number)[];

function pathsIn(value: Json, at: Path): Path[] {
  if (typeof value !== "object") return [at];
  const inner = Object.entries(value).flatMap(([key, item]) =>
    pathsIn(item, [...at, Array.isArray(value) ? Number(key) : key]),
  );
  return [at, ...inner];
}

const at = (root: Json, path: Path): Json => path.reduce((inner, key) => inner?.[key], root);

function withValue(base: Json, path: Path, value: unknown): Json {
  const copy = JSON.parse(JSON.stringify(base));
  const [parent, key] = [at(copy, path.slice(0, -1)), path.at(-1)!];
  if (typeof parent !== "object") return copy;
  if (value === undefined && Array.isArray(parent)) parent.splice(Number(key), 1);
  else parent[key] = value;
  return JSON.parse(JSON.stringify(copy));
}

/** Every field set to every odd value, removed and misspelt, one at a time. */
function mutantsOf(base: Json, root: string): Json[] {
  return pathsIn(base[root], [root]).flatMap((path) => {
    const [value, key] = [at(base, path), path.at(-1)];
    const values = typeof value === "string" ? [...TEXTS, undefined, 1, []] : OTHERS;
    const renamed = (name: string) =>
      withValue(withValue(base, path, undefined), [...path.slice(0, -1), name], value);
    return [
      ...values.map((other) => withValue(base, path, other)),
      ...(typeof key === "string" ? [`${key}s`, key.toUpperCase(), `${key}!`].map(renamed) : []),
    ];
  });
}

async function ourRefusal(raw: Json): Promise<string | undefined> {
  try {
    const { snapshot } = await openManifests([{ name: "a.json", text: JSON.stringify(raw) }]);
    return diagnose(snapshot).findings.find(
      ({ check, detail }) =>
        ["manifest-invalid", "backend-invalid"].includes(check) ||
        // It takes the place of manifest-invalid for a backendRef with no port.
        (check === "gateway-backend-invalid" && detail.startsWith("The API server refuses")),
    )?.summary;
  } catch (error) {
    if (isUserError(error)) return error.message;
    throw error;
  }
}

describe.skipIf(!hasCluster())("a strict server-side dry run agrees with our verdict on", () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await startCluster();
    await installCrds(cluster, {
      kinds: ["Middleware", ...new Set(CUSTOM_SPECS.map(({ kind }) => kind))],
      real: CRD_SETS.includes("real"),
    });
    await cluster.request("POST", "/api/v1/namespaces/default/serviceaccounts", {
      metadata: { name: "default" },
    });
  });
  afterAll(() => cluster?.close());

  async function serverRefusal(raw: Json): Promise<string | undefined> {
    const namespace = KINDS[raw.kind as Kind].clusterScoped ? undefined : "default";
    const path = cluster.pathOf(raw.kind, namespace, undefined, raw.apiVersion);
    const reply = await cluster.request("POST", `${path}?dryRun=All&fieldValidation=Strict`, raw);
    return reply.status < 300 ? undefined : String(reply.body.message ?? reply.body);
  }

  async function expectAgreement(manifests: Json[]) {
    const disagreements: object[] = [];
    let refused = 0;
    const distinct = new Map(manifests.map((raw) => [JSON.stringify(raw), raw]));
    await pLimit(8).map(distinct.values(), async (raw) => {
      const [theirs, ours] = await Promise.all([serverRefusal(raw), ourRefusal(raw)]);
      // Which addresses and node ports can be allocated is a setting of the cluster.
      if (/failed to allocate|not in the valid range/.test(theirs ?? "")) return;
      if (theirs) refused++;
      if (Boolean(theirs) !== Boolean(ours))
        disagreements.push({ theirs, ours, raw: JSON.stringify(raw) });
    });
    expect(disagreements).toEqual([]);
    expect(refused).toBeGreaterThan(0);
    expect(refused).toBeLessThan(distinct.size);
  }

  test.each(WHOLE)("each field of a $kind, %#", (base) => expectAgreement(mutantsOf(base, "spec")));

  describe.runIf(CRD_SETS.includes("real"))("the upstream CRD of", () => {
    test.each(CUSTOM_SPECS)("$kind, %#", async ({ kind, spec, variants = [] }) => {
      const base = manifest(kind, { spec });
      expect([await serverRefusal(base), await ourRefusal(base)]).toEqual([undefined, undefined]);
      const all = mutantsOf(base, "spec");
      const size = Math.min(all.length, MUTANTS_PER_CRD);
      await expectAgreement([
        ...fc.sample(fc.shuffledSubarray(all, { minLength: size, maxLength: size }), {
          numRuns: 1,
        })[0],
        ...variants.map((variant) => manifest(kind, { spec: { ...spec, ...variant } })),
      ]);
    });
  });

  test("fields of one Service in another", () => {
    const services = WHOLE.filter(({ kind }) => kind === "Service");
    const fields = [
      ...services.flatMap(({ spec }) => Object.entries(spec)),
      ...Object.entries({ type: "NodePort", healthCheckNodePort: 30_100, ipFamilies: ["IPv4"] }),
      ["ipFamilyPolicy", "SingleStack"],
      ["externalTrafficPolicy", "Cluster"],
      ["ports", [{ port: 80, nodePort: 30_080 }]],
      ["ports", [{ port: 80 }, { port: 81 }]],
    ] as [string, unknown][];
    const mixed = fc
      .tuple(fc.constantFrom(...services), fc.shuffledSubarray(fields, { maxLength: 3 }))
      .map(([base, added]) => ({ ...base, spec: { ...base.spec, ...Object.fromEntries(added) } }));
    const key = "service.beta.kubernetes.io/load-balancer-source-ranges";
    const annotated = services.flatMap((base) =>
      ["", "192.0.2.0/24, 2001:db8::/32", "192.0.2.1"].map((ranges) =>
        withValue(
          withValue(base, ["metadata", "annotations", key], ranges),
          ["spec", "loadBalancerSourceRanges"],
          undefined,
        ),
      ),
    );
    return expectAgreement([...fc.sample(mixed, { numRuns: 400 }), ...annotated]);
  });

  test("metadata", () => {
    const owner = { apiVersion: "v1", kind: "Pod", name: "a", uid: "1", controller: true };
    const more = { generateName: "a-", finalizers: ["a.test/b"], ownerReferences: [owner] };
    const base = { ...WHOLE[0], metadata: { ...metadata, ...more } };
    return expectAgreement([
      ...mutantsOf(base, "metadata"),
      ...TEXTS.flatMap((key) =>
        ["labels", "annotations"].map((map) => withValue(base, ["metadata", map, key], "a")),
      ),
      withValue(base, ["metadata", "annotations", "a"], "é".repeat(140_000)),
      withValue(base, ["metadata", "ownerReferences", 1], { ...owner, uid: "2" }),
    ]);
  });

  test.each(SERVED)("the name, metadata and apiVersion of a %s", (kind) => {
    const base = manifest(kind, BODIES[kind]);
    return expectAgreement([
      ...["a", "Demo_App", "a.b", "1a", "a:b", "a-", "a".repeat(254)].map((name) =>
        withValue(base, ["metadata", "name"], name),
      ),
      withValue(base, ["metadata", "annotation"], { a: "b" }),
      withValue(base, ["metadata", "labels", "a"], "b c"),
      { ...base, apiVersion: base.apiVersion.replace(/v\w+$/, "v2") },
    ]);
  });

  test("an unknown field that is null, which kubectl leaves out", async () => {
    const raw = withValue(WHOLE[0], ["spec", "tsl"], null);
    const input = JSON.stringify(raw);
    const { code } = await cluster.kubectl(["apply", "--dry-run=server", "-f", "-"], { input });
    expect([code, await ourRefusal(raw)]).toEqual([0, undefined]);
  });
});
