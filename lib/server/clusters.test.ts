import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { MemorySource } from "@/lib/sources/memory";
import { Clusters } from "./clusters";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function twoClusters() {
  const events = [];
  const entries = ["a", "b"].map((name) => ({ name, type: "live", current: false }));
  const open = (name) => {
    events.push(`open ${name}`);
    return Object.assign(new MemorySource([], () => [], 0), {
      close: () => events.push(`close ${name}`),
    });
  };
  return { events, clusters: new Clusters(entries, open, 1000) };
}

it("opens only the cluster that is asked for, once for all callers", () => {
  const { events, clusters } = twoClusters();
  expect(clusters.lease("b").source).toBe(clusters.lease("b").source);
  expect(events).toEqual(["open b"]);
  expect(() => clusters.lease("c")).toThrow('no cluster "c"');
});

it("closes a cache that has been idle, but not one that a tab still holds", () => {
  const { events, clusters } = twoClusters();
  clusters.lease("a").release();
  clusters.lease("b").release();
  clusters.lease("b");
  vi.advanceTimersByTime(1000);
  clusters.lease("a");
  expect(events).toEqual(["open a", "open b", "close a", "open a"]);
});
