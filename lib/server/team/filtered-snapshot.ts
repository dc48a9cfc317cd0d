import { unseenReason, type Coverage } from "@/lib/snapshot/coverage";
import { ALL_KINDS, KINDS, type Kind } from "@/lib/snapshot/kinds";
import type { KubeObject, ObjectOf } from "@/lib/snapshot/objects";
import { keyOf, refKey } from "@/lib/snapshot/refs";
import {
  listAll,
  type Index,
  type Listing,
  type Lookup,
  type Snapshot,
  type Update,
} from "@/lib/snapshot/snapshot";
import type { Rights } from "./rights";

/**
 * The shared snapshot as one user may see it: what they may not list is unseen. It copies no
 * object, and keeps its derived values in the shared cache under the id of its rights.
 */
export class FilteredSnapshot implements Snapshot {
  private narrowed?: { from: Coverage; to: Coverage };

  constructor(
    readonly unfiltered: Snapshot,
    private readonly rights: Rights,
    /** Objects that the user supplied in an overlay, and so knows already. */
    private readonly supplied: ReadonlySet<string> = new Set(),
  ) {}

  get now(): number {
    return this.unfiltered.now;
  }

  get serverVersion(): string | undefined {
    return this.unfiltered.serverVersion;
  }

  get overlaid(): Snapshot["overlaid"] {
    return this.unfiltered.overlaid;
  }

  get coverage(): Coverage {
    const from = this.unfiltered.coverage;
    if (this.narrowed?.from !== from) this.narrowed = { from, to: narrow(from, this.rights) };
    return this.narrowed.to;
  }

  get<K extends Kind>(kind: K, namespace: string | undefined, name: string): Lookup<ObjectOf<K>> {
    // Asked even when hidden, so that the read is recorded for an overlay that supplies it.
    const found = this.unfiltered.get(kind, namespace, name);
    if (this.rights.allow(kind, namespace) || this.supplied.has(refKey({ kind, namespace, name })))
      return found;
    const reason = unseenReason(this.coverage, kind, namespace);
    return reason ? { state: "unseen", reason } : { state: "absent" };
  }

  find<K extends Kind>(index: Index<K>, key: string, namespace?: string): Listing<ObjectOf<K>> {
    const { items } = this.unfiltered.find(index, key, namespace);
    return {
      items: this.allowsAll(index, namespace)
        ? items
        : items.filter((object) => this.shows(object)),
      unseen: unseenReason(this.coverage, index.kind, namespace),
    };
  }

  sizeHint<K extends Kind>(index: Index<K>, key: string, namespace?: string): number {
    return this.allowsAll(index, namespace)
      ? this.unfiltered.sizeHint(index, key, namespace)
      : this.find(index, key, namespace).items.length;
  }

  hasPassed(time: number): boolean {
    return this.unfiltered.hasPassed(time);
  }

  derive<T>(key: string, compute: (snapshot: Snapshot) => T): T {
    return this.unfiltered.derive(this.rights.keyPrefix + key, () => compute(this));
  }

  overlay(updates: readonly Update[]): Snapshot {
    const supplied = new Set([...this.supplied, ...updates.map(({ ref }) => refKey(ref))]);
    return new FilteredSnapshot(this.unfiltered.overlay(updates), this.rights, supplied);
  }

  /** Stays the same value until something changes that this user may see. */
  revision(): unknown {
    return this.derive("revision", () => {
      for (const kind of ALL_KINDS) {
        const scope = this.rights.scopeOf(kind);
        for (const namespace of scope === "everywhere" ? [undefined] : scope)
          listAll(this, kind, namespace);
      }
      return {};
    });
  }

  private allowsAll({ kind, namespaced }: Index, namespace: string | undefined): boolean {
    return this.rights.allow(kind, namespaced && namespace);
  }

  private shows(object: KubeObject): boolean {
    return (
      this.rights.allow(object.kind, object.metadata.namespace) ||
      (this.supplied.size > 0 && this.supplied.has(keyOf(object)))
    );
  }
}

function narrow(shared: Coverage, rights: Rights): Coverage {
  const coverage = { ...shared };
  for (const kind of ALL_KINDS) {
    const scope = rights.scopeOf(kind);
    if (scope === "everywhere" || rights.uninstalled.includes(kind)) continue;
    coverage[kind] = {
      ...shared[kind],
      reason: `you may not list ${KINDS[kind].plural}${scope.length > 0 ? " in every namespace" : ""}`,
      except: scope.filter((namespace) => !unseenReason(shared, kind, namespace)),
    };
  }
  return coverage;
}
