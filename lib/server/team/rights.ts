import { hashOf } from "@/lib/shared/hash";
import { ALL_KINDS, type Kind } from "@/lib/snapshot/kinds";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";

/** Where a user may list a kind. */
export type Scope = "everywhere" | readonly string[];

/** The same as plain data, for another process. */
export interface Granted {
  scopes: Partial<Record<Kind, Scope>>;
  uninstalled: readonly Kind[];
}

/** What one user may list. Users with equal rights get the same id, and share derived values. */
export class Rights {
  readonly id: string;
  private readonly namespaces = new Map<Kind, ReadonlySet<string>>();

  constructor(
    private readonly scopes: Partial<Record<Kind, Scope>>,
    /** Kinds that the cluster does not serve, which anyone may learn from discovery. */
    readonly uninstalled: readonly Kind[] = [],
  ) {
    this.id = hashOf([ALL_KINDS.map((kind) => this.scopeOf(kind)), uninstalled], 16);
    for (const kind of ALL_KINDS) {
      const scope = this.scopeOf(kind);
      if (scope !== "everywhere") this.namespaces.set(kind, new Set(scope));
    }
  }

  /** Whether nothing need be hidden. A kind that was installed after the review must be. */
  coverAll(snapshot: Snapshot): boolean {
    return [...this.namespaces.keys()].every(
      (kind) => this.uninstalled.includes(kind) && listAll(snapshot, kind).items.length === 0,
    );
  }

  get granted(): Granted {
    return { scopes: this.scopes, uninstalled: this.uninstalled };
  }

  /** Starts the key of each value that is derived for these rights. */
  get keyPrefix(): string {
    return `rights:${this.id}|`;
  }

  scopeOf(kind: Kind): Scope {
    return this.scopes[kind] ?? [];
  }

  allow(kind: Kind, namespace: string | undefined): boolean {
    return this.namespaces.get(kind)?.has(namespace ?? "") ?? true;
  }
}
