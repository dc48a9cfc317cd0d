import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { updateTo } from "@/lib/snapshot/changes";
import { Demand, type Selection } from "@/lib/snapshot/demand";
import type { Kind } from "@/lib/snapshot/kinds";
import type { KubeObject } from "@/lib/snapshot/objects";
import { valueAt } from "@/lib/snapshot/refs";
import { labelPairs } from "@/lib/snapshot/selectors";
import { answerOnDemand } from "@/lib/sources/on-demand";
import type { Source } from "@/lib/sources/types";
import { NOW } from "./checks";

function isSelected(object: KubeObject, { namespace, name, label, field }: Selection) {
  const [path = "", value] = field?.split("=") ?? [];
  return (
    (!namespace || object.metadata.namespace === namespace) &&
    (!name || object.metadata.name === name) &&
    (!label || labelPairs(object.metadata.labels).includes(label)) &&
    (!field || valueAt(object, path.split(".")) === value)
  );
}

/** These objects as a source that holds, of some kinds, exactly what questions have asked for. */
export function sourceOnDemand(objects: readonly KubeObject[], kinds: readonly Kind[]): Source {
  const unread = new Set(objects.filter(({ kind }) => kinds.includes(kind)));
  const demand = kinds.length > 0 ? new Demand(kinds) : undefined;
  const snapshot = new BaseSnapshot(
    objects.filter((object) => !unread.has(object)),
    { now: NOW, tracking: false, demand },
  );
  const supply = async (wanted: [Kind, Selection[]][]) => {
    for (const [kind, selections] of wanted) {
      const found = [...unread].filter(
        (object) => object.kind === kind && selections.some((each) => isSelected(object, each)),
      );
      for (const object of found) unread.delete(object);
      snapshot.update(found.map(updateTo));
      for (const selection of selections) demand?.noteRead(kind, selection);
    }
  };
  return {
    type: "live",
    name: "test",
    snapshot,
    status: () => ({ connection: "live" }),
    ready: async () => {},
    subscribe: () => () => {},
    close() {},
    answer:
      demand &&
      ((question, focus) => answerOnDemand({ snapshot, demand, supply }, question, focus)),
  };
}
