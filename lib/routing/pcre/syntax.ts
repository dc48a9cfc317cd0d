export type Assertion = "start" | "end" | "end-or-newline" | "word-boundary" | "no-word-boundary";

export type Node =
  | { type: "byte"; code: number; foldsCase: boolean }
  | { type: "set"; members: Uint8Array }
  | { type: "sequence"; items: Node[] }
  | { type: "choice"; branches: Node[] }
  | { type: "capture"; index: number; body: Node }
  | { type: "atomic"; body: Node }
  | { type: "look"; behind: boolean; negated: boolean; body: Node }
  | { type: "repeat"; min: number; max: number; lazy: boolean; body: Node }
  | { type: "assert"; assertion: Assertion }
  | { type: "reference"; index: number; foldsCase: boolean };

export type Pattern =
  | { state: "compiled"; root: Node; groups: number }
  /** PCRE would refuse it. */
  | { state: "invalid"; reason: string }
  /** PCRE may accept it, but we cannot run it faithfully. */
  | { state: "unsupported"; reason: string };

export class PatternProblem extends Error {
  constructor(
    readonly state: "invalid" | "unsupported",
    reason: string,
  ) {
    super(reason);
  }
}

export function invalid(reason: string): PatternProblem {
  return new PatternProblem("invalid", reason);
}

export function unsupported(what: string): PatternProblem {
  return new PatternProblem("unsupported", `it uses ${what}`);
}

/** The number of bytes that every match takes, if that is fixed. */
export function fixedWidth(node: Node): number | undefined {
  switch (node.type) {
    case "byte":
    case "set":
      return 1;
    case "assert":
    case "look":
      return 0;
    case "capture":
    case "atomic":
      return fixedWidth(node.body);
    case "sequence": {
      const total = node.items.reduce((sum, item) => sum + (fixedWidth(item) ?? NaN), 0);
      return Number.isNaN(total) ? undefined : total;
    }
    case "choice": {
      const widths = new Set(node.branches.map(fixedWidth));
      return widths.size === 1 ? [...widths][0] : undefined;
    }
    case "repeat": {
      const width = fixedWidth(node.body);
      return width !== undefined && node.min === node.max ? width * node.min : undefined;
    }
    case "reference":
      return undefined;
  }
}
