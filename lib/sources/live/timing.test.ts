import { expect, test } from "vitest";
import { backoffMs, TIMING } from "./timing";

test("the backoff grows, is jittered, and never passes five seconds", () => {
  expect(backoffMs(1)).toBeLessThan(backoffMs(3));
  const late = [6, 7, 50, 5000].map(backoffMs);
  expect(new Set(late).size).toBeGreaterThan(1);
  for (const wait of late) expect(wait).toSatisfy((ms: number) => ms > 3000 && ms <= 5000);
});

test("a server that stops answering is noticed within ten seconds", () => {
  expect(TIMING.heartbeatMs + 2 * TIMING.heartbeatTimeoutMs).toBeLessThan(10_000);
});
