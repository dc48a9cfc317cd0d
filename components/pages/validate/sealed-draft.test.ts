import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { draftKeyOf } from "@/lib/server/auth/draft-key";
import { memoryStore } from "@/lib/store/memory";
import { loadDraft, saveDraft } from "./sealed-draft";

function stubStorage(room = Infinity) {
  const items = new Map<string, string>();
  vi.stubGlobal("sessionStorage", {
    getItem: (name: string) => items.get(name) ?? null,
    removeItem: (name: string) => void items.delete(name),
    setItem(name: string, value: string) {
      if (value.length > room) throw new Error("full");
      items.set(name, value);
    },
  });
  return items;
}

afterEach(() => void vi.unstubAllGlobals());

const store = memoryStore();
const [alice, bob] = await Promise.all([draftKeyOf(store, "alice"), draftKeyOf(store, "bob")]);

it("gives any text back to a later session of its user", async () => {
  stubStorage();
  const later = await draftKeyOf(store, "alice");
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (text) => {
      saveDraft(alice, text);
      expect(loadDraft(later)).toBe(text);
    }),
  );
});

it("keeps each user's draft apart, and opens none with another key", async () => {
  stubStorage();
  saveDraft(alice, "password: hunter2");
  expect(loadDraft(bob)).toBe("");
  expect(loadDraft({ ...alice, key: bob.key })).toBe("");
  expect(loadDraft(await draftKeyOf(memoryStore(), "alice"))).toBe("");
  saveDraft(bob, "kind: Service");
  expect(loadDraft(alice)).toBe("password: hunter2");
});

it("leaves no older text behind when the new one does not fit", () => {
  const items = stubStorage(64);
  expect(saveDraft(alice, "old")).toBe(true);
  expect(saveDraft(alice, alice.key + bob.key)).toBe(false);
  expect(items.size).toBe(0);
});
