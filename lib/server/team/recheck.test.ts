import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { rechecked } from "./recheck";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const down = () => Promise.reject(new Error("down"));

it("asks once for callers at once, then renews without making them wait", async () => {
  const ask = vi.fn(async () => ask.mock.calls.length);
  const get = rechecked({ status: () => ({ connection: "live" }) });
  expect(await Promise.all([get("a", ask), get("a", ask)])).toEqual([1, 1]);
  await vi.advanceTimersByTimeAsync(15_000);
  expect(await get("a", ask)).toBe(1);
  await vi.advanceTimersByTimeAsync(1);
  expect(await get("a", ask)).toBe(2);
});

it("never uses an answer that is a minute old while the cache moves on", async () => {
  const get = rechecked({ status: () => ({ connection: "live" }) });
  await get("a", async () => "allowed");
  await vi.advanceTimersByTimeAsync(59_000);
  await expect(get("a", down)).rejects.toThrow("down");
});

it("keeps an answer through an outage, in which the cache stands still", async () => {
  const currentAt = Date.now() + 1_000;
  const get = rechecked({ status: () => ({ connection: "stale", currentAt }) });
  await get("a", async () => "allowed");
  await vi.advanceTimersByTimeAsync(3_600_000);
  expect(await get("a", down)).toBe("allowed");
});
