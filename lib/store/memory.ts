import { storeOn } from "./records";
import type { Collection, Store } from "./types";

export function memoryStore(): Store {
  const collections = new Map<Collection, Map<string, string>>();
  const recordsOf = (collection: Collection): Map<string, string> => {
    const records = collections.get(collection) ?? new Map<string, string>();
    collections.set(collection, records);
    return records;
  };

  return storeOn({
    async add(collection, id, text) {
      if (recordsOf(collection).has(id)) return false;
      recordsOf(collection).set(id, text);
      return true;
    },
    get: async (collection, id) => recordsOf(collection).get(id),
    async swap(collection, id, change) {
      const text = recordsOf(collection).get(id);
      if (text !== undefined) recordsOf(collection).set(id, change(text));
    },
    entries: async (collection) => [...recordsOf(collection)],
    delete: async (collection, id) => void recordsOf(collection).delete(id),
  });
}
