import type { Kind } from "./kinds";

/** Some objects of one kind, in terms that the API server can list. An empty one is all of them. */
export interface Selection {
  namespace?: string;
  name?: string;
  /** A label selector. */
  label?: string;
  /** A field selector. */
  field?: string;
}

export const NOT_READ_YET = "not read yet";

const keyOf = ({ namespace, name, label, field }: Selection): string =>
  [namespace, name, label, field].join(" ");

/** Of the kinds that are read on demand: what has been read, and what lookups have missed. */
export class Demand {
  private readonly read = new Map<Kind, Set<string>>();
  private wanted = new Map<Kind, Map<string, Selection>>();

  constructor(kinds: readonly Kind[]) {
    for (const kind of kinds) this.read.set(kind, new Set());
  }

  /** Whether some objects of the kind are unread. */
  isPartial(kind: Kind): boolean {
    return this.read.has(kind);
  }

  hasRead(kind: Kind, selection: Selection): boolean {
    const read = this.read.get(kind);
    return (
      !read ||
      read.has(keyOf({ namespace: selection.namespace })) ||
      read.has(keyOf(selection)) ||
      read.has(keyOf({ ...selection, namespace: undefined }))
    );
  }

  /** Asks for the selections that are unread, and says whether there were any. */
  ask(kind: Kind, selections: readonly Selection[]): boolean {
    const unread = selections.filter((selection) => !this.hasRead(kind, selection));
    if (unread.length === 0) return false;
    const wanted = this.wanted.get(kind) ?? new Map<string, Selection>();
    for (const selection of unread) wanted.set(keyOf(selection), selection);
    this.wanted.set(kind, wanted);
    return true;
  }

  /** What was asked for since the last call. */
  takeWanted(): [Kind, Selection[]][] {
    const { wanted } = this;
    this.wanted = new Map();
    return [...wanted].map(([kind, selections]) => [kind, [...selections.values()]]);
  }

  noteRead(kind: Kind, selection: Selection): void {
    if (isWholeKind(selection)) this.read.delete(kind);
    else this.read.get(kind)?.add(keyOf(selection));
  }
}

export function isWholeKind(selection: Selection): boolean {
  return keyOf(selection) === keyOf({});
}
