import { statSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { tempDir } from "@/tests/support/process";
import { describeStore } from "@/tests/support/store-contract";
import { fileStore } from "./files";
import { memoryStore } from "./memory";

describeStore("in memory", memoryStore);
describeStore("in files", () => fileStore(tempDir()));

describe("the state folder", () => {
  it("keeps records from other users of the machine", async () => {
    const folder = tempDir();
    await fileStore(folder).create("notes", "a", 1);
    expect(statSync(`${folder}/notes/a.json`).mode & 0o077).toBe(0);
  });

  it("lists the rest when one record is damaged, and says so when asked for that one", async () => {
    const folder = tempDir();
    const store = fileStore(folder);
    await store.create("notes", "a", 1);
    writeFileSync(`${folder}/notes/b.json`, "{");
    expect(await store.list("notes")).toEqual([1]);
    await expect(store.read("notes", "b")).rejects.toThrow("b is damaged");
  });

  it("names the setting when it cannot be written", async () => {
    const file = `${tempDir()}/file`;
    writeFileSync(file, "");
    await expect(fileStore(file).create("notes", "a", 1)).rejects.toThrow(
      "INGRESS_DOCTOR_STATE_DIR",
    );
  });
});
