import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { patchFor, type Edit } from "@/lib/snapshot/changes";
import type { ObjectRef } from "@/lib/snapshot/refs";
import { loadKubeconfig, openLiveSource, type LiveSource } from "@/lib/sources/live";
import { startCluster, type Cluster } from "@/tests/support/cluster";
import { startFaultProxy, type FaultProxy } from "@/tests/support/fault-proxy";
import { ingressTo, openSource } from "@/tests/support/live";
import { loadManifests } from "@/tests/support/manifests";
import { freePort } from "@/tests/support/process";
import { hasCluster } from "@/tests/support/tools";

const SET_CLASS: Edit = { path: ["spec", "ingressClassName"], value: "nginx" };
const FOR_REAL = { dryRun: false };
const DRY = { dryRun: true };

describe.skipIf(!hasCluster())("writing to a cluster", () => {
  let cluster: Cluster;
  let proxy: FaultProxy;
  let source: LiveSource;
  let serial = 0;
  beforeAll(async () => {
    cluster = await startCluster();
    proxy = await startFaultProxy(cluster);
    const kubeconfig = loadKubeconfig(cluster.kubeconfigFor("admin", { server: proxy.url }))!;
    source = openLiveSource(kubeconfig.select(), { watch: false });
    await source.ready();
  });
  afterEach(() => proxy.heal());
  afterAll(async () => {
    source?.close();
    proxy?.close();
    await cluster?.close();
  });

  /** A new Ingress, and a change to it. */
  async function prepare(edit = SET_CLASS) {
    const name = `app-${++serial}`;
    const manifest = ingressTo(name);
    Object.assign(manifest.metadata, { annotations: { password: "hunter2" }, labels: { name } });
    await loadManifests(cluster, [manifest]);
    const stored = () => cluster.get("Ingress", "shop", name);
    const object: ObjectRef = { kind: "Ingress", namespace: "shop", name };
    return { name, stored, change: { object, patch: patchFor(await stored(), [edit]) } };
  }

  test("a dry run stores nothing, and a write is recorded under our name", async () => {
    const { change, stored } = await prepare();
    const result = { state: "written", object: { spec: { ingressClassName: "nginx" } } };
    expect(await source.writer.write(change, DRY)).toMatchObject(result);
    expect((await stored()).spec.ingressClassName).toBeUndefined();
    expect(await source.writer.write(change, FOR_REAL)).toMatchObject(result);
    expect((await stored()).metadata.managedFields).toContainEqual(
      expect.objectContaining({ manager: "ingress-doctor" }),
    );
  });

  test("adding a field that someone has set meanwhile is a conflict, and theirs stays", async () => {
    const { name, change, stored } = await prepare();
    await cluster.patch("Ingress", "shop", name, { spec: { ingressClassName: "theirs" } });
    expect(await source.writer.write(change, FOR_REAL)).toMatchObject({ state: "conflict" });
    expect((await stored()).spec.ingressClassName).toBe("theirs");
  });

  test("a field may hold any character without its test failing", async () => {
    const { name, change, stored } = await prepare();
    const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)).join("");
    await cluster.patch("Ingress", "shop", name, {
      metadata: { annotations: { text: `${ascii}é😀\u2028\u2029` } },
    });
    const patch = patchFor(await stored(), [
      { path: ["metadata", "annotations", "text"], value: "plain" },
    ]);
    expect(await source.writer.write({ ...change, patch }, FOR_REAL)).toMatchObject({
      state: "written",
    });
  });

  test("an object that is gone, or was created again, is a conflict", async () => {
    const { name, change } = await prepare();
    await cluster.remove("Ingress", "shop", name);
    expect(await source.writer.read(change.object)).toBeUndefined();
    expect(await source.writer.write(change, FOR_REAL)).toMatchObject({ state: "conflict" });
    await loadManifests(cluster, [ingressTo(name)]);
    expect(await source.writer.write(change, FOR_REAL)).toMatchObject({ state: "conflict" });
  });

  test.each([
    [{ path: ["spec", "ingressClass"], value: "nginx" }, 'unknown field "spec.ingressClass"'],
    [{ path: ["spec", "rules"], value: "none" }, "cannot unmarshal"],
    [{ ...SET_CLASS, value: "Not Valid" }, 'Invalid value: "Not Valid"'],
  ])("a refusal of %j gives the cause without quoting the object", async (edit, cause) => {
    const result = await source.writer.write((await prepare(edit)).change, FOR_REAL);
    expect(result).toEqual({ state: "refused", message: expect.stringContaining(cause) });
    expect(JSON.stringify(result)).not.toContain("hunter2");
  });

  test("a create passes on warnings, and conflicts the second time", async () => {
    await prepare();
    const create = ingressTo("created");
    Object.assign(create.metadata, { annotations: { "kubernetes.io/ingress.class": "nginx" } });
    const change = {
      object: { kind: "Ingress", namespace: "shop", name: "created" } as const,
      create,
    };
    expect(await source.writer.write(change, FOR_REAL)).toMatchObject({
      state: "written",
      warnings: [expect.stringContaining('annotation "kubernetes.io/ingress.class" is deprecated')],
    });
    expect(await source.writer.write(change, FOR_REAL)).toMatchObject({ state: "conflict" });
  });

  test("a delete honours the dry run and the uid", async () => {
    const { change, stored } = await prepare();
    const deletion = { object: change.object, delete: true } as const;
    const { uid } = (await stored()).metadata;
    expect(await source.writer.write(deletion, { ...DRY, uid })).toMatchObject({
      state: "written",
    });
    expect(await source.writer.write(deletion, { ...FOR_REAL, uid: "another" })).toMatchObject({
      state: "conflict",
    });
    expect(await stored()).toBeDefined();
    expect(await source.writer.write(deletion, { ...FOR_REAL, uid })).toMatchObject({
      state: "written",
    });
    expect(await stored()).toBeUndefined();
  });

  test("a write goes out as the user, and is forbidden when they lack the right", async () => {
    const { change } = await prepare();
    for (const identity of [{ token: cluster.tokenOf("alice") }, { user: "alice", groups: [] }]) {
      expect(await source.writerAs(identity).whoAmI()).toBe("alice");
      expect(await source.writerAs(identity).write(change, FOR_REAL)).toMatchObject({
        state: "forbidden",
      });
    }
  });

  test("a webhook that is down is named", async () => {
    const { name, change } = await prepare();
    await cluster.must("POST", cluster.pathOf("ValidatingWebhookConfiguration"), {
      metadata: { name: "down" },
      webhooks: [
        {
          name: "down.example.com",
          clientConfig: { url: `https://127.0.0.1:${await freePort()}/` },
          objectSelector: { matchLabels: { name } },
          rules: [
            {
              apiGroups: ["*"],
              apiVersions: ["*"],
              resources: ["ingresses"],
              operations: ["UPDATE"],
            },
          ],
          sideEffects: "None",
          admissionReviewVersions: ["v1"],
        },
      ],
    });
    await expect
      .poll(() => source.writer.write(change, DRY))
      .toMatchObject({ state: "webhook", webhook: "down.example.com", down: true });
  });

  test("a lost reply is unknown, and the write is not sent twice", async () => {
    const { change, stored } = await prepare();
    const lost = proxy.inject(
      ({ method }) => method === "PATCH",
      ({ forward, response }) => forward(() => response.destroy()),
    );
    expect(await source.writer.write(change, FOR_REAL)).toMatchObject({ state: "unknown" });
    expect(lost.hits).toBe(1);
    expect((await stored()).spec.ingressClassName).toBe("nginx");
  });

  test("a gateway timeout is unknown, but a write that never left is refused", async () => {
    const { change } = await prepare();
    proxy.inject(
      ({ method }) => method === "PATCH",
      ({ refuse }) => refuse(504),
    );
    expect(await source.writer.write(change, FOR_REAL)).toMatchObject({ state: "unknown" });

    const { writer } = openSource(
      cluster.kubeconfigFor("admin", { server: `https://127.0.0.1:${await freePort()}` }),
    );
    expect(await writer.write(change, FOR_REAL)).toMatchObject({ state: "refused" });
    await expect(writer.write(change, DRY)).rejects.toMatchObject({ code: "unreachable" });
  });
});
