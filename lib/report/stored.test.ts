import { randomBytes } from "node:crypto";
import { afterEach, describe, expect, it, vi } from "vitest";
import { memoryStore } from "@/lib/store/memory";
import fixture from "./fixtures/version-1.json";
import type { Report } from "./format";
import { listStored, packForLink, revoke, shareLink } from "./stored";
import { subjectOf } from "./subject-title";

const baseUrl = "http://127.0.0.1:3000";
const small = { ...fixture, cluster: "prod", scope: {}, gaps: {} } as unknown as Report;
const large = { ...small, absent: [randomBytes(4000).toString("hex")] };

describe("the list of stored reports", () => {
  afterEach(() => void vi.useRealTimers());

  it("holds a user's own, newest first, until they are revoked or expire", async () => {
    const store = memoryStore();
    const alice = { baseUrl, store, user: "alice" };
    const first = await shareLink(packForLink(large), alice);
    vi.setSystemTime(Date.now() + 1000);
    const second = await shareLink(packForLink({ ...large, scope: { namespace: "shop" } }), alice);
    await shareLink(packForLink(large), { ...alice, user: "bob" });
    expect(await listStored(store, alice)).toMatchObject([
      { link: second.link, title: "prod: namespace shop", sharedAt: new Date().toISOString() },
      { link: first.link, title: "prod: the whole cluster" },
    ]);
    expect(await listStored(store, { baseUrl })).toEqual([]);

    await revoke(store, second.stored!.id, "alice");
    expect(await listStored(store, alice)).toMatchObject([first.stored]);
    vi.setSystemTime(first.stored!.expiresAt);
    expect(await listStored(store, alice)).toEqual([]);
  });

  it("shows a dashboard without sign-in nothing that was shared behind one", async () => {
    const store = memoryStore();
    const open = { baseUrl, store, withoutSignIn: true };
    await store.create("reports", "old", { version: 1, packed: "", expiresAt: Date.now() + 6e4 });
    await shareLink(packForLink(large), { baseUrl, store });
    const { stored } = await shareLink(packForLink(large), open);
    expect(await listStored(store, open)).toMatchObject([stored]);
    expect(await listStored(store, { baseUrl })).toHaveLength(3);
  });
});

it.each([
  [{}, "the whole cluster"],
  [{ Secret: { reason: "forbidden" } }, "the whole cluster"],
  [{ Ingress: { reason: "forbidden", except: ["shop"] } }, "namespace shop"],
  [
    { Ingress: { reason: "", except: ["shop"] }, HTTPRoute: { reason: "", except: ["media"] } },
    "namespaces media and shop",
  ],
  [{ Ingress: { reason: "forbidden" } }, "the part of the cluster that its sender could see"],
  [
    { HTTPRoute: { reason: "forbidden", except: ["shop"] } },
    "the part of the cluster that its sender could see",
  ],
])("a report with the gaps %j is about %s", (gaps, subject) =>
  expect(subjectOf({ ...small, gaps })).toBe(subject),
);
