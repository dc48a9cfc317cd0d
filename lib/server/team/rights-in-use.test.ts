import { afterAll, expect, it, vi } from "vitest";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { FilteredSnapshot } from "./filtered-snapshot";
import { Rights } from "./rights";
import { rightsInUse } from "./rights-in-use";

// lru-cache picks its clock when it is loaded.
vi.hoisted(() => vi.useFakeTimers());
afterAll(() => vi.useRealTimers());

it("drops what was derived for rights that nobody uses any more, and nothing else", () => {
  const shared = new BaseSnapshot([], { now: 0 });
  const noteUse = rightsInUse(shared);
  const old = new Rights({ Ingress: ["shop"] });
  const current = new Rights({ Ingress: ["preview", "shop"] });
  const views = [new FilteredSnapshot(shared, old), new FilteredSnapshot(shared, current), shared];
  const values = () => views.map((view) => view.derive("value", () => ({})));

  vi.advanceTimersByTime(1);
  noteUse(old);
  noteUse(current);
  const before = values();
  for (let minute = 0; minute < 20; minute++) {
    vi.advanceTimersByTime(60_000);
    noteUse(current);
  }
  const kept = () => values().map((value, index) => value === before[index]);
  expect(kept()).toEqual([false, true, true]);
  vi.advanceTimersByTime(20 * 60_000);
  expect(kept()).toEqual([false, false, true]);
});
