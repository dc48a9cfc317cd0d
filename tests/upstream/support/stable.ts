import { ingestTrusted } from "@/lib/snapshot/ingest";
import type { Json } from "@/tests/support/cluster";

const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g;
const REGISTRY = /^[^/]+\.[^/]+\//;
const CHOSEN_BY_SERVER = ["generation", "clusterIP", "clusterIPs", "nodePort", "series"];

/** The five characters that Kubernetes and its operators append to make a name unique. */
const RANDOM_SUFFIX = /(?<=-)[bcdfghjklmnpqrstvwxz2456789]{5}$/;
const EVENT_SUFFIX = /(?<=\.)[\da-f]{16}$/;

/** Makes objects read the same on every run. One instance gives an object the same name throughout. */
export class Stabiliser {
  private readonly aliases = new Map<string, string>();
  private readonly counts = new Map<string, number>();

  /** Trims stored objects as the product does. Owners must come before what they own. */
  objects(stored: Json[]): Json[] {
    // Objects that differ only in their random name may be numbered in any order.
    const likeness = ({ metadata, ports }: Json) =>
      this.aliased(JSON.stringify([metadata.generateName, metadata.labels, ports]));
    for (const kind of new Set(stored.map((object) => object.kind)))
      for (const object of stored
        .filter((each) => each.kind === kind)
        .sort((a, b) => likeness(a).localeCompare(likeness(b))))
        this.learn(object);
    // Without managedFields there is no note of when each last changed.
    const trimmed = stored.map((object) =>
      ingestTrusted({ ...object, metadata: { ...object.metadata, managedFields: undefined } }),
    );
    return this.value(trimmed);
  }

  value<T>(value: T): T {
    const text = JSON.stringify(value, (key, inner) => {
      if (key === "image") return inner.replace(REGISTRY, "registry.test/").replace(/@.*/, "");
      return CHOSEN_BY_SERVER.includes(key) && inner !== "None" ? undefined : inner;
    });
    return JSON.parse(this.aliased(text).replace(TIME, "2026-01-01T00:00:00Z"));
  }

  private learn({ kind, metadata: { name, uid, ownerReferences } }: Json): void {
    if (this.aliases.has(uid)) return;
    for (const owner of ownerReferences ?? []) this.learn({ kind: owner.kind, metadata: owner });
    const suffix = kind === "Event" ? EVENT_SUFFIX : ownerReferences && RANDOM_SUFFIX;
    if (suffix?.test(name) && !this.aliases.has(name))
      this.aliases.set(name, this.numbered(this.aliased(name.replace(suffix, ""))));
    this.aliases.set(uid, this.numbered(`${kind}-${this.aliased(name)}-`.toLowerCase()));
  }

  private numbered(stem: string): string {
    const count = (this.counts.get(stem) ?? 0) + 1;
    this.counts.set(stem, count);
    return `${stem}${count}`;
  }

  /** Latest first, since a pod's name may hold its owner's. */
  private aliased(text: string): string {
    return [...this.aliases].reduceRight(
      (rest, [real, alias]) => rest.replaceAll(real, alias),
      text,
    );
  }
}
