import type { Edit } from "@/lib/snapshot/changes";
import type { Kind } from "@/lib/snapshot/kinds";
import type { ObjectOf } from "@/lib/snapshot/objects";
import type { FieldPath, ObjectRef } from "@/lib/snapshot/refs";

export interface Backend {
  namespace: string;
  name: string;
  /** A number, a name, or missing for "the first port". */
  port?: number | string;
}

/** One of the targets that share a rule's requests. */
export interface WeightedBackend {
  /** Missing when the target is not a Service. */
  service?: Backend;
  /** A named target of another kind, such as a TraefikService. */
  other?: { group: string; kind: string; namespace: string; name: string };
  weight: number;
  /** The map that holds its `name` and `port`. */
  field: FieldPath;
  /** They run after the rule's own. */
  filters?: readonly Filter[];
}

/** A test of a request, beside its host and path. */
export type Match =
  | { type: "method"; value: string }
  | { type: "header" | "query"; name: string; value: string; isRegex: boolean };

export interface PathModifier {
  /** `prefix`: the part that the rule matched. */
  replaces: "path" | "prefix";
  value: string;
}

export type Filter = { field: FieldPath } & (
  | { type: "rewrite"; hostname?: string; path?: PathModifier }
  | {
      type: "redirect";
      status: number;
      scheme?: string;
      hostname?: string;
      port?: number;
      path?: PathModifier;
    }
  /** Another object says what it does. `ref` is missing for a kind that we do not read. */
  | { type: "extension"; group: string; kind: string; name: string; ref?: ObjectRef }
  | { type: "other"; name: string }
);

/** One host and path that an object asks for, before any controller has interpreted it. */
export interface Rule {
  source: ObjectRef;
  /** Where the rule is written in its source. */
  field: FieldPath;
  /** Tells apart the rules that one field stands for. Missing for the first. */
  alternative?: number;
  /** Empty for any host. */
  host: string;
  path: string;
  pathType: "Exact" | "Prefix" | "ImplementationSpecific" | "RegularExpression";
  /** All of them must hold. */
  matches?: readonly Match[];
  /** For people: further tests that the fields above cannot hold, such as a negation. */
  condition?: string;
  filters?: readonly Filter[];
  backends: readonly WeightedBackend[];
  /** The first Service of `backends` that gets traffic. Missing for a resource or an ALB action. */
  backend?: Backend;
  /** A default backend, which has no host or path of its own. */
  isDefault?: true;
}

/** An object that a route names, in any namespace. */
export interface Reference {
  ref: ObjectRef;
  /** For a Service. */
  port?: Backend["port"];
}

export type RulePath = Pick<Rule, "path" | "pathType">;

/** How one rule's path is changed. */
export interface PathEditor {
  /** The path types that it may be given. */
  types: readonly Rule["pathType"][];
  edits(to: RulePath): Edit[];
  /** Why the API server would refuse it, to follow "it". */
  problem?(to: RulePath): string | undefined;
  /** For a kind whose rules rewrite the path themselves. Empty text is no rewrite. */
  rewrite?: { target: string; edits(target: string, to: RulePath): Edit[] };
}

/** All that indexes, shared checks, previews, reports and views may know of one kind of route. */
export interface RouteKind<K extends Kind = Kind> {
  kind: K;
  /** A route may name objects outside its own namespace. */
  crossesNamespaces?: true;
  /** In the order written, default backends last. */
  rules(route: ObjectOf<K>): readonly Rule[];
  /** Includes hosts without rules. Empty text is any host. */
  hosts(route: ObjectOf<K>): readonly string[];
  /** What it names beside its rules' Services, such as Secrets, Middlewares and its class. */
  references(route: ObjectOf<K>): readonly Reference[];
  /** Those that a controller has written into its status. */
  addresses(route: ObjectOf<K>): readonly string[];
  /** Whether its users would type https. */
  expectsHttps(route: ObjectOf<K>): boolean;
  /** What chooses its controller, beside its annotations. */
  placement(route: ObjectOf<K>): unknown;
  /** Undefined when the path cannot be changed apart from the rest of the rule. */
  pathEditor(route: ObjectOf<K>, rule: Rule): PathEditor | undefined;
  editBackend(backend: WeightedBackend, to: { name: string } | { port: number }): Edit;
}
