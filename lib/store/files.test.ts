import { lock } from "proper-lockfile";
import { expect, it, vi } from "vitest";
import { tempDir } from "@/tests/support/process";
import { fileStore } from "./files";

// The library notices a lost lock only from a timer, so the test reports the loss in its place.
vi.mock("proper-lockfile", () => ({ lock: vi.fn(async () => async () => {}) }));

it("fails a write whose lock another process has taken over, and keeps the record", async () => {
  const store = fileStore(tempDir());
  await store.create("notes", "a", 1);
  const updating = store.update("notes", "a", () => {
    vi.mocked(lock).mock.lastCall?.[1]?.onCompromised?.(new Error("lock lost"));
    return 2;
  });
  await expect(updating).rejects.toMatchObject({
    code: "storage",
    message: expect.stringContaining("Another process"),
  });
  expect(await store.read("notes", "a")).toBe(1);
  expect(await store.update("notes", "a", () => 3)).toBe(3);
});
