import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { findingsIn, tracesIn } from "@/lib/cli/questions";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { parseRequest } from "@/lib/routing/request";
import { certificateOf } from "@/lib/snapshot/certificates";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import { refOf } from "@/lib/snapshot/refs";
import { listAll, objectAt } from "@/lib/snapshot/snapshot";
import { NEEDED_NEARBY, SELDOM_NEEDED } from "@/lib/sources/on-demand";
import { app, ingress, manifest } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { READ_ALL, startCluster, type Cluster } from "@/tests/support/cluster";
import { listOf, startFaultProxy, type FaultProxy } from "@/tests/support/fault-proxy";
import { loadedSource, openSource, stateOf } from "@/tests/support/live";
import { loadManifests } from "@/tests/support/manifests";
import { hasCluster } from "@/tests/support/tools";

const TEAMS = Array.from({ length: 20 }, (_, index) => `team-${index}`);

describe.skipIf(!hasCluster())("reading only what is needed", () => {
  let cluster: Cluster;
  let proxy: FaultProxy;
  const viaProxy = (user = "admin", namespace = undefined) =>
    cluster.kubeconfigFor(user, { server: proxy.url, namespace });
  const onDemand = (kinds = NEEDED_NEARBY, kubeconfig = viaProxy()) =>
    loadedSource(kubeconfig, { watch: false, onDemand: kinds, mostUnasked: 1 });
  const whole = (kubeconfig = cluster.kubeconfig) => loadedSource(kubeconfig, { watch: false });
  /** Apart from the first look at a kind, which asks for one object. */
  const requestsFor = (resource: string) =>
    proxy.log.filter(
      ({ url }) => url.pathname.includes(`/${resource}`) && url.searchParams.get("limit") !== "1",
    );

  beforeAll(async () => {
    cluster = await startCluster();
    proxy = await startFaultProxy(cluster);
    const data = {
      "tls.crt": readFileSync(path.join(cluster.dir, "certs/apiserver.crt"), "base64"),
      "tls.key": "",
    };
    const site = (team: string, name: string, type: string) => [
      app(`${team}/${name}`, { ready: team !== "team-3" }),
      ingress(`${team}/${name}`, {
        host: `${name}.${team}.example.test`,
        paths: [{ service: name }],
        tlsSecret: name,
      }),
      manifest("v1", "Secret", `${team}/${name}`, { type, data }),
    ];
    await loadManifests(
      cluster,
      [
        nginxController(),
        TEAMS.map((team) => site(team, "cart", "kubernetes.io/tls")),
        TEAMS.map((team) => [
          ingress(`${team}/old`, {
            host: `old.${team}.example.test`,
            paths: [{ service: "cart" }],
            tlsSecret: "old",
          }),
          manifest("v1", "Secret", `${team}/old`, { type: "Opaque", data }),
        ]),
        manifest("v1", "Secret", "team-1/sh.helm.release.v1.cart.v1", {
          type: "helm.sh/release.v1",
        }),
      ].flat(3),
    );
  });
  beforeEach(() => {
    proxy.heal();
    proxy.log.length = 0;
  });
  afterAll(async () => {
    proxy?.close();
    await cluster?.close();
  });

  test("forty certificates take three lists, and Helm's releases stay on the server", async () => {
    const { snapshot } = await whole(viaProxy());
    for (const team of TEAMS)
      for (const name of ["cart", "old"])
        expect(certificateOf(snapshot, team, name).state).toBe("valid");
    expect(requestsFor("secrets")).toHaveLength(3);
    expect(listAll(snapshot, "Secret")).toMatchObject({ items: { length: 40 } });
  });

  test("certificates that cannot be listed are unseen", async () => {
    proxy.inject(
      ({ url }) => url.searchParams.get("fieldSelector")?.includes("kubernetes.io/tls"),
      ({ refuse }) => refuse(500),
    );
    const { snapshot } = await whole(viaProxy());
    expect(certificateOf(snapshot, "team-1", "cart").state).toBe("unseen");
    expect(requestsFor("secrets")).toHaveLength(2);
  });

  test("Deployments and Pods read as protobuf equal their JSON", async () => {
    const container = {
      name: "app",
      image: "registry.test/ingress-nginx/controller:v1.15.1",
      command: ["/nginx-ingress-controller", ""],
      args: ["--configmap=$(OWN)/$(NAME)é"],
      ports: [{ name: "http", containerPort: 80, hostPort: 80 }],
      env: [
        { name: "OWN", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } },
        { name: "NAME", valueFrom: { configMapKeyRef: { name: "names", key: "own" } } },
        { name: "svc_enable", value: "true" },
      ],
      envFrom: [{ configMapRef: { name: "names" } }],
      volumeMounts: [{ name: "scratch", mountPath: "/tmp" }],
    };
    const spec = {
      hostNetwork: true,
      nodeName: "node-1",
      volumes: [{ name: "scratch", emptyDir: {} }],
      initContainers: [{ name: "first", image: "busybox" }],
      containers: [
        { ...container, readinessProbe: { httpGet: { path: "/up", port: "http" } } },
        {
          name: "side",
          image: "side",
          readinessProbe: { grpc: { port: 9000 } },
          livenessProbe: { tcpSocket: { port: 9001 } },
        },
      ],
    };
    const labels = { app: "rich", empty: "" };
    const ownerReferences = [{ kind: "Deployment", name: "rich", controller: false }];
    const waiting = { name: "app", state: { waiting: { reason: "CrashLoopBackOff" } } };
    const rich = await loadManifests(cluster, [
      manifest("apps/v1", "Deployment", "odd/rich", {
        spec: { replicas: 0, template: { metadata: { labels }, spec } },
        status: {
          observedGeneration: 1,
          replicas: 5,
          updatedReplicas: 4,
          readyReplicas: 3,
          availableReplicas: 2,
        },
      }),
      {
        apiVersion: "v1",
        kind: "Pod",
        metadata: {
          name: "rich",
          namespace: "odd",
          labels,
          ownerReferences,
          finalizers: ["a.test/b"],
        },
        spec,
        status: {
          podIP: "10.0.0.1",
          conditions: [{ type: "Ready", status: "False", reason: "Down", message: "It is down." }],
          containerStatuses: [waiting, { name: "side", ready: true, restartCount: 300 }],
        },
      },
    ]);
    onTestFinished(rich.remove);
    await cluster.remove("Pod", "odd", "rich");

    const { snapshot } = await whole(viaProxy());
    for (const kind of ["Deployment", "Pod"]) {
      const { apiVersion, items } = await cluster.must("GET", cluster.pathOf(kind));
      expect(items.length).toBeGreaterThan(1);
      for (const item of items) {
        const expected = ingestTrusted({ ...item, apiVersion, kind });
        expect(objectAt(snapshot, refOf(expected))).toEqual(expected);
      }
    }
    expect(requestsFor("deployments")[0].accept).toContain("protobuf");
  });

  test("a trace and a namespace get the answers of a full read, from their own objects", async () => {
    const full = await whole();
    for (const namespace of ["team-1", "team-3"]) {
      proxy.log.length = 0;
      const requests = [parseRequest(`https://cart.${namespace}.example.test/`)];
      expect(await tracesIn(await onDemand(), requests, {})).toEqual(
        await tracesIn(full, requests, {}),
      );
      const source = await onDemand();
      expect(await findingsIn(source, { namespace })).toEqual(
        await findingsIn(full, { namespace }),
      );
      expect(stateOf(source, "Service", "cart", "team-2")).toBe("unseen");
      expect(proxy.log.filter(({ url }) => url.pathname.includes("team-2"))).toEqual([]);
    }
  });

  test("a namespace's check looks for YuniKorn's queues only there", async () => {
    const data = { "queues.yaml": "partitions: []" };
    const queues = await loadManifests(cluster, [
      manifest("v1", "ConfigMap", "team-1/yunikorn-configs", { data }),
      manifest("v1", "ConfigMap", "team-2/other", { data }),
    ]);
    onTestFinished(queues.remove);
    const ofAll = await findingsIn(await whole(), {});
    const ofQueues = ({ notChecked }) =>
      notChecked.filter(({ check }) => check === "yunikorn-queues");
    expect(ofQueues(ofAll)).toHaveLength(1);
    const inNamespace = async (namespace) =>
      ofQueues(await findingsIn(await onDemand(), { namespace }));
    expect(await inNamespace("team-1")).toEqual(ofQueues(ofAll));
    expect(await inNamespace("team-3")).toEqual([]);
    expect(requestsFor("configmaps").map(({ url }) => url.pathname)).not.toContain(
      "/api/v1/configmaps",
    );
  });

  test("a whole check reads the pods of the Service that is down, and of no other app", async () => {
    expect(await findingsIn(await onDemand(SELDOM_NEEDED), {})).toEqual(
      await findingsIn(await whole(), {}),
    );
    const paths = requestsFor("pods").map(({ url }) => url.pathname);
    expect(paths.filter((each) => !each.includes("ingress-nginx"))).toEqual([
      "/api/v1/namespaces/team-3/pods",
    ]);
  });

  test("what is read late is as old as the routes", async () => {
    const added = await loadManifests(cluster, app("team-5/brief"));
    const source = await onDemand();
    await added.remove();
    const found = await source.answer((snapshot) => snapshot.get("Service", "team-5", "brief"));
    expect(found.state).toBe("present");
  });

  test("a selector that is refused leads to the whole list, and a failing list to unseen", async () => {
    const cart = (snapshot) => snapshot.get("Service", "team-1", "cart").state;
    const [first, second] = [await onDemand(), await onDemand()];
    proxy.inject(listOf("services"), ({ refuse }) => refuse(400), 1);
    expect(await first.answer(cart)).toBe("present");
    proxy.inject(listOf("services"), ({ refuse }) => refuse(403));
    expect(await second.answer(cart)).toBe("unseen");
  });

  test("losing the server in the middle of a question is an error", async () => {
    const source = await onDemand();
    proxy.inject(
      () => true,
      ({ refuse }) => refuse(503),
    );
    await expect(findingsIn(source, { namespace: "team-1" })).rejects.toThrow("injected 503");
  });

  test("rights in one namespace give the same answer too", async () => {
    await cluster.grant("alice", READ_ALL, "team-3");
    const [kubeconfig, filter] = [viaProxy("alice", "team-3"), { namespace: "team-3" }];
    expect(await findingsIn(await onDemand(NEEDED_NEARBY, kubeconfig), filter)).toEqual(
      await findingsIn(await whole(kubeconfig), filter),
    );
  });

  test("a slow first load shows the routes, marked as partial and with no false finding", async () => {
    const held = [];
    for (const resource of ["deployments", "endpointslices", "secrets", "pods", "configmaps"])
      proxy.inject(listOf(resource), (exchange) => held.push(exchange));
    const source = openSource(viaProxy());
    await expect.poll(() => source.status().partial).toBe(true);
    expect(source.status()).toMatchObject({
      connection: "loading",
      progress: {
        kinds: expect.arrayContaining([
          { kind: "Ingress", objects: 40, done: true },
          { kind: "Pod", objects: 0, done: false },
        ]),
      },
    });
    expect(stateOf(source, "Ingress", "cart", "team-1")).toBe("present");
    const early = diagnose(source.snapshot);
    const waiting = early.notChecked.filter(({ reason }) => /still being read/.test(reason));
    expect(waiting.map(({ check }) => check)).toContain("path-regex-invalid");
    expect(early.findings.flatMap(({ fixes }) => fixes).filter(({ safe }) => safe)).toEqual([]);

    proxy.heal();
    for (const exchange of held) exchange.forward();
    await source.ready();
    expect(source.status().partial).toBeUndefined();
    const { faultIds, notChecked } = diagnose(source.snapshot);
    expect(notChecked.filter(({ reason }) => /still being read/.test(reason))).toEqual([]);
    expect(early.findings.filter(({ id }) => !faultIds.has(id))).toEqual([]);
  });
});
