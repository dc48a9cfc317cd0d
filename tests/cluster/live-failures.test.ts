import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { listAll } from "@/lib/snapshot/snapshot";
import type { LiveSource } from "@/lib/sources/live";
import { READ_ALL, startCluster, type Cluster } from "@/tests/support/cluster";
import { installCrds } from "@/tests/support/crds";
import {
  cutShort,
  expireWatch,
  listOf,
  startFaultProxy,
  watchOf,
  type Exchange,
  type FaultProxy,
} from "@/tests/support/fault-proxy";
import { ingressTo, loadedSource, openSource, serviceNamed, stateOf } from "@/tests/support/live";
import { loadManifests } from "@/tests/support/manifests";
import { freePort, tempDir } from "@/tests/support/process";
import { hasCluster } from "@/tests/support/tools";

const connectionOf = (source: LiveSource) => () => source.status().connection;
const everything = () => true;

/** Collects each distinct value that a subscriber would have seen. */
function observe<T>(source: LiveSource, read: () => T): Set<T> {
  const seen = new Set([read()]);
  source.subscribe(() => seen.add(read()));
  return seen;
}

describe.skipIf(!hasCluster())("when the API server fails", () => {
  let cluster: Cluster;
  let proxy: FaultProxy;
  let viaProxy: string;
  beforeAll(async () => {
    cluster = await startCluster();
    proxy = await startFaultProxy(cluster);
    viaProxy = cluster.kubeconfigFor("viewer", { server: proxy.url });
    await cluster.grant("viewer", READ_ALL);
    await installCrds(cluster, { kinds: ["RayCluster"] });
    const ray = {
      apiVersion: "ray.io/v1",
      kind: "RayCluster",
      metadata: { name: "ray", namespace: "shop" },
    };
    await loadManifests(cluster, [serviceNamed("cart"), ingressTo("cart"), ray]);
  });
  afterEach(() => proxy.heal());
  afterAll(async () => {
    proxy?.close();
    await cluster?.close();
  });

  const watchingSource = async () => {
    await expect.poll(() => proxy.open.size).toBe(0);
    const source = await loadedSource(viaProxy);
    await expect.poll(() => [...proxy.open].some(watchOf("services"))).toBe(true);
    return source;
  };

  test("it dies and returns: the data stays, marked stale, and nothing ever looks missing", async () => {
    const source = await loadedSource(cluster.kubeconfigFor("viewer"), { timing: {} });
    const states = observe(
      source,
      () => `${stateOf(source, "Service", "cart")} ${stateOf(source, "RayCluster", "ray")}`,
    );

    await cluster.stopApiServer();
    await expect.poll(connectionOf(source)).toBe("stale");
    const { currentAt, problem } = source.status();
    expect(currentAt).toBeLessThanOrEqual(Date.now());
    expect(problem).toMatchObject({
      code: "unreachable",
      message: expect.stringContaining(cluster.url),
    });

    await cluster.startApiServer();
    await loadManifests(cluster, [serviceNamed("after-restart")]);
    await expect.poll(() => stateOf(source, "Service", "after-restart")).toBe("present");
    await expect.poll(connectionOf(source)).toBe("live");
    expect([...states]).toEqual(["present present"]);
  });

  test("it returns and denies everything while it loads its roles: nothing looks forbidden", async () => {
    const source = await watchingSource();
    const states = observe(source, () => stateOf(source, "Service", "cart"));
    const outage = proxy.inject(everything, ({ refuse }) => refuse(503));
    proxy.cut(everything);
    await expect.poll(connectionOf(source)).toBe("stale");
    const denials = proxy.inject(everything, ({ refuse }) => refuse(403));
    outage.end();
    await expect.poll(() => denials.hits).toBeGreaterThan(4);

    denials.end();
    await expect.poll(connectionOf(source)).toBe("live");
    expect([...states]).toEqual(["present"]);
  });

  test("the network swallows everything: it goes stale, then finds what was deleted meanwhile", async () => {
    const doomed = await loadManifests(cluster, [serviceNamed("doomed")]);
    const source = await watchingSource();
    proxy.inject(everything, () => {});
    proxy.silence(everything);
    await doomed.remove();
    await expect.poll(() => source.status().problem?.message).toContain("did not answer in time");
    expect(stateOf(source, "Service", "doomed")).toBe("present");

    proxy.heal();
    await expect.poll(connectionOf(source)).toBe("live");
    expect(stateOf(source, "Service", "doomed")).toBe("absent");
  });

  test("it is down at the start: the load fails with the cause, and succeeds later", async () => {
    const outage = proxy.inject(everything, ({ refuse }) => refuse(503));
    const source = openSource(viaProxy);
    await expect(source.ready()).rejects.toThrow("injected 503");
    expect(source.status().connection).toBe("loading");
    outage.end();
    await expect.poll(connectionOf(source)).toBe("live");
    await source.ready();
  });

  test("an unreachable context leaves another unaffected", async () => {
    const dead = openSource(
      cluster.kubeconfigFor("admin", { server: `https://127.0.0.1:${await freePort()}` }),
    );
    const alive = openSource(cluster.kubeconfig);
    await expect(dead.ready()).rejects.toThrow("the connection was refused");
    await alive.ready();
    expect(alive.status().connection).toBe("live");
  });

  test("a watch expires: it lists again, and shows no Ingress ahead of its Service", async () => {
    const source = await watchingSource();
    const states = observe(
      source,
      () => `${stateOf(source, "Ingress", "pair")} ${stateOf(source, "Service", "pair")}`,
    );
    const held: Exchange[] = [];
    proxy.inject(watchOf("services"), expireWatch, 1);
    proxy.inject(listOf("services"), (exchange) => held.push(exchange), 1);
    proxy.cut(watchOf("services"));
    await expect.poll(() => held.length).toBe(1);

    await loadManifests(cluster, [serviceNamed("pair"), ingressTo("pair")]);
    await expect.poll(connectionOf(source)).toBe("stale");
    held[0]!.forward();
    await expect.poll(connectionOf(source)).toBe("live");
    expect([...states]).toEqual(["absent absent", "present present"]);
  });

  test("a watch goes silent: it is replaced, and what it missed arrives", async () => {
    const source = await watchingSource();
    const silent = proxy.inject(
      watchOf("services"),
      ({ forward }) => forward((reply) => reply.resume()),
      1,
    );
    await expect.poll(() => silent.hits).toBe(1);
    await loadManifests(cluster, [serviceNamed("unheard")]);
    await expect.poll(() => stateOf(source, "Service", "unheard")).toBe("present");
  });

  /** With terms that outlast the test, so that only a doubt can end a silence. */
  const sourceDeafTo = async (resource: string) => {
    await expect.poll(() => proxy.open.size).toBe(0);
    const deaf = proxy.inject(watchOf(resource), ({ forward }) =>
      forward((reply) => reply.resume()),
    );
    const source = await loadedSource(viaProxy, {
      timing: { shortWatchSeconds: 600, graceMs: 30_000 },
    });
    await expect.poll(() => deaf.hits).toBe(1);
    return source;
  };
  const pairIn = (source: LiveSource, name: string) => () =>
    `${stateOf(source, "Ingress", name)} ${stateOf(source, "Service", name)}`;

  test("the watch of Services is silent: a new Ingress is not shown without its Service", async () => {
    const source = await sourceDeafTo("services");
    const states = observe(source, pairIn(source, "arriving"));
    await loadManifests(cluster, [serviceNamed("arriving")]);
    await loadManifests(cluster, [ingressTo("arriving")]);
    await expect.poll(pairIn(source, "arriving")).toBe("present present");
    expect([...states]).toEqual(["absent absent", "present present"]);
  });

  test("the watch of Ingresses is silent: a deleted Ingress does not outlive its Service", async () => {
    await loadManifests(cluster, [serviceNamed("leaving"), ingressTo("leaving")]);
    const source = await sourceDeafTo("ingresses");
    const states = observe(source, pairIn(source, "leaving"));
    await cluster.remove("Ingress", "shop", "leaving");
    await cluster.remove("Service", "shop", "leaving");
    await expect.poll(pairIn(source, "leaving")).toBe("absent absent");
    expect([...states]).toEqual(["present present", "absent absent"]);
  });

  test("a watch is cut inside an event: the event is read again, whole", async () => {
    const source = await watchingSource();
    let wasCut = false;
    const cuts = proxy.inject(watchOf("services"), ({ forward, response }) =>
      forward((reply) => {
        reply.on("end", () => response.end());
        reply.on("data", (chunk: Buffer) => {
          const inside = wasCut ? -1 : chunk.indexOf("halved");
          if (inside < 0) return void response.write(chunk);
          wasCut = true;
          reply.removeAllListeners("data").removeAllListeners("end");
          response.write(chunk.subarray(0, inside), () => response.destroy());
        });
      }),
    );
    await expect.poll(() => cuts.hits).toBeGreaterThan(0);
    await loadManifests(cluster, [serviceNamed("halved")]);
    await expect.poll(() => wasCut).toBe(true);
    await expect.poll(() => stateOf(source, "Service", "halved")).toBe("present");
    expect(source.snapshot.coverage).toEqual({});
  });

  test("a list is cut short: it is read again", async () => {
    const cuts = proxy.inject(listOf("services"), cutShort, 2);
    const source = await loadedSource(viaProxy, { watch: false });
    expect(cuts.hits).toBe(2);
    expect(stateOf(source, "Service", "cart")).toBe("present");
  });

  test("a continue token expires: the list starts over and is complete", async () => {
    const expiries = proxy.inject(
      ({ url }) => url.searchParams.has("continue"),
      ({ refuse }) => refuse(410),
    );
    proxy.inject(
      (exchange) => listOf("services")(exchange) && exchange.url.searchParams.has("limit"),
      ({ url, forward }) => {
        url.searchParams.set("limit", "1");
        forward();
      },
    );
    const { snapshot } = await loadedSource(viaProxy, { watch: false });
    expect(expiries.hits).toBe(1);
    const stored = await cluster.must("GET", cluster.pathOf("Service"));
    expect(listAll(snapshot, "Service")).toEqual({
      items: stored.items.map(() => expect.anything()),
    });
  });

  test("429: it waits as long as Retry-After asks", async () => {
    const times: number[] = [];
    proxy.inject(listOf("ingresses"), ({ refuse, forward }) =>
      times.push(Date.now()) === 1 ? refuse(429, { "retry-after": "2" }) : forward(),
    );
    const source = await loadedSource(viaProxy, { watch: false });
    expect(stateOf(source, "Ingress", "cart")).toBe("present");
    expect(times[1]! - times[0]!).toBeGreaterThan(1900);
  });

  test("one kind fails: it becomes unseen, the others stay current, and it comes back", async () => {
    const source = await watchingSource();
    const states = observe(source, () => stateOf(source, "Service", "cart"));
    const failure = proxy.inject(
      ({ resource }) => resource === "services",
      ({ refuse }) => refuse(500),
    );
    proxy.cut(watchOf("services"));
    await expect.poll(() => source.snapshot.coverage.Service?.reason).toContain("injected 500");

    await loadManifests(cluster, [ingressTo("meanwhile")]);
    await expect.poll(() => stateOf(source, "Ingress", "meanwhile")).toBe("present");
    failure.end();
    await expect.poll(() => source.snapshot.coverage).toEqual({});
    expect([...states]).toEqual(["present", "unseen"]);
  });

  test("Ingresses fail: a run fails, and a dashboard goes stale, rather than looking healthy", async () => {
    const source = await watchingSource();
    proxy.inject(
      ({ resource }) => resource === "ingresses",
      ({ refuse }) => refuse(500),
    );
    proxy.cut(watchOf("ingresses"));
    await expect(openSource(viaProxy, { watch: false }).ready()).rejects.toThrow(
      "Cannot list Ingresses",
    );
    await expect.poll(() => source.status().problem?.message).toContain("Cannot list Ingresses");
    expect(source.status().connection).toBe("stale");
    expect(stateOf(source, "Ingress", "cart")).toBe("present");
  });

  test("discovery fails: custom kinds are unseen, not absent", async () => {
    proxy.inject(
      ({ url }) => url.pathname === "/apis",
      ({ refuse }) => refuse(500),
    );
    const source = await loadedSource(viaProxy);
    expect(stateOf(source, "RayCluster", "ray")).toBe("unseen");
    expect(stateOf(source, "Service", "cart")).toBe("present");
    proxy.heal();
    await expect.poll(() => stateOf(source, "RayCluster", "ray")).toBe("present");
  });

  test("a token expires: the exec plugin is asked for a new one, once", async () => {
    const folder = tempDir();
    const [plugin, token, calls] = ["plugin.cjs", "token", "calls"].map((name) =>
      path.join(folder, name),
    ) as [string, string, string];
    writeFileSync(token, cluster.tokenOf("viewer"));
    writeFileSync(
      plugin,
      `const fs = require("node:fs");
       const [token, calls] = process.argv.slice(2);
       const { apiVersion } = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
       fs.appendFileSync(calls, ".");
       const status = { token: fs.readFileSync(token, "utf8"), expirationTimestamp: "2999-01-01T00:00:00Z" };
       console.log(JSON.stringify({ apiVersion, kind: "ExecCredential", status }));`,
    );
    const exec = {
      apiVersion: "client.authentication.k8s.io/v1",
      command: process.execPath,
      args: [plugin, token, calls],
    };
    const source = await loadedSource(
      cluster.kubeconfigFor("plugin", { server: proxy.url, credentials: { exec } }),
    );

    writeFileSync(token, cluster.tokenOf("admin"));
    proxy.inject(
      ({ request }) => request.headers.authorization === `Bearer ${cluster.tokenOf("viewer")}`,
      ({ refuse }) => refuse(401),
    );
    proxy.cut(({ isWatch }) => isWatch);
    await loadManifests(cluster, [serviceNamed("renewed")]);
    await expect.poll(() => stateOf(source, "Service", "renewed")).toBe("present");
    expect(readFileSync(calls, "utf8")).toBe("..");
  });

  test("a login has expired: it says so, and takes up a new one from the kubeconfig", async () => {
    const kubeconfig = cluster.kubeconfigFor("viewer", { credentials: { token: "expired" } });
    const source = openSource(kubeconfig);
    await expect(source.ready()).rejects.toMatchObject({
      code: "login-expired",
      message: expect.stringContaining("Log in again"),
    });
    writeFileSync(kubeconfig, readFileSync(cluster.kubeconfigFor("viewer")));
    await expect.poll(connectionOf(source)).toBe("live");
  });

  test("a credential plugin is missing: the message names it", async () => {
    const credentials = { exec: { command: "./no-such-plugin" } };
    const source = openSource(cluster.kubeconfigFor("plugin", { credentials }), { watch: false });
    await expect(source.ready()).rejects.toThrow(
      `credential plugin ${path.join(cluster.dir, "no-such-plugin")}`,
    );
  });
});
