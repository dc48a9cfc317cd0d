import { describe, expect, it } from "vitest";
import type { Store } from "@/lib/store/types";

/** What every kind of store must do. */
export function describeStore(name: string, open: () => Store) {
  describe(`records ${name}`, () => {
    it("keeps the first of two with one id", async () => {
      const store = open();
      const created = await Promise.all([1, 2].map((n) => store.create("first", "Aa_1", n)));
      expect(created.filter(Boolean)).toHaveLength(1);
      expect(await store.list("first")).toEqual([created.indexOf(true) + 1]);
      await store.remove("first", "Aa_1");
      expect(await store.read("first", "Aa_1")).toBeUndefined();
    });

    it("loses none of several updates at once", async () => {
      const store = open();
      await store.create("counts", "a", 0);
      await Promise.all(
        [1, 2, 3, 4, 5, 6].map(() => store.update("counts", "a", (n) => Number(n) + 1)),
      );
      expect(await store.read("counts", "a")).toBe(6);
      expect(await store.update("counts", "missing", () => 1)).toBeUndefined();
    });

    it("forgets what has expired", async () => {
      const store = open();
      await store.create("timed", "old", "old", Date.now() - 1);
      await store.create("timed", "new", "new", Date.now() + 3_600_000);
      expect(await store.list("timed")).toEqual(["new"]);
      expect(await store.create("timed", "old", "again", Date.now() - 1)).toBe(true);
      expect(await store.read("timed", "old")).toBeUndefined();
    });

    it("finds nothing for an id that is a path", async () => {
      const store = open();
      await store.create("private", "a", 1);
      expect(await store.read("other", "../private/a")).toBeUndefined();
    });
  });
}
