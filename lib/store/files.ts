import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import { isUserError, messageOf, UserError } from "@/lib/shared/errors";
import { storeOn } from "./records";
import type { Collection, Store } from "./types";

/** The retries outlast `stale`, so the lock of a killed process is taken over. */
const LOCK = {
  realpath: false,
  stale: 5_000,
  retries: { retries: 80, minTimeout: 10, maxTimeout: 150, randomize: true },
};

/** One file per record, which only its owner can read: undo data may hold Helm values. */
export function fileStore(folder: string): Store {
  const pathOf = (collection: Collection, id: string): string =>
    `${folder}/${collection}/${id}.json`;

  async function explained<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (isUserError(error) || !(error as NodeJS.ErrnoException).code) throw error;
      throw new UserError(
        "storage",
        `Cannot use the state folder ${folder}: ${messageOf(error)}. Set INGRESS_DOCTOR_STATE_DIR to a folder that you can write.`,
      );
    }
  }

  const read = (path: string): Promise<string | undefined> =>
    explained(() => readFile(path, "utf8").catch(ifMissing(undefined)));

  /** Returns whether it wrote. */
  const rewrite = (path: string, next: (text?: string) => string | undefined): Promise<boolean> =>
    explained(async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      return whileLocked(path, async (requireLock) => {
        const text = next(await read(path));
        if (text === undefined) return false;
        requireLock();
        await writeFileAtomic(path, text, { mode: 0o600 });
        // Whoever took the lock meanwhile may have read the old record, and will write over this one.
        requireLock();
        return true;
      });
    });

  return storeOn({
    add: (collection, id, text) =>
      rewrite(pathOf(collection, id), (old) => (old === undefined ? text : undefined)),
    get: (collection, id) => read(pathOf(collection, id)),
    async swap(collection, id, change) {
      await rewrite(pathOf(collection, id), (old) => (old === undefined ? old : change(old)));
    },
    async entries(collection) {
      const names = await explained(() => readdir(`${folder}/${collection}`).catch(ifMissing([])));
      const entries: [string, string][] = [];
      for (const name of names.filter((file) => file.endsWith(".json"))) {
        const id = basename(name, ".json");
        const text = await read(pathOf(collection, id));
        if (text !== undefined) entries.push([id, text]);
      }
      return entries;
    },
    delete: (collection, id) => explained(() => rm(pathOf(collection, id), { force: true })),
  });
}

/** A process that is suspended for longer than `stale` can lose the lock; `requireLock` then throws. */
async function whileLocked<T>(
  path: string,
  work: (requireLock: () => void) => Promise<T>,
): Promise<T> {
  let lost = false;
  // The default handler throws from a timer, which would end the process in mid-repair.
  const release = await lock(path, { ...LOCK, onCompromised: () => (lost = true) });
  try {
    return await work(() => {
      if (lost)
        throw new UserError("storage", `Another process took over the lock on ${path}. Try again.`);
    });
  } finally {
    if (!lost) await release();
  }
}

function ifMissing<T>(fallback: T): (error: NodeJS.ErrnoException) => T {
  return (error) => {
    if (error.code === "ENOENT") return fallback;
    throw error;
  };
}
