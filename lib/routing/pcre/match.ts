import { perObject } from "@/lib/shared/collections";
import { lowerAscii } from "../bytes";
import { isWordByte, otherCase } from "./byte-sets";
import { fixedWidth, type Assertion, type Node, type Pattern } from "./syntax";

/** Like PCRE's own match limit. Counting steps, not time, gives the same answer on every machine. */
const MAX_STEPS = 200_000;
const STEPS_PER_RIVAL = 20;
const MAX_DEPTH = 1_500;

export const BACKTRACKS = "it backtracks too much on this path";

export type PatternMatch =
  /** An unmatched group is empty, as it is in nginx. */
  | { state: "matched"; captures: string[] }
  | { state: "missed" }
  | { state: "unknown"; reason: string };

/** Shared by all the patterns of one request, so that many slow ones cannot add up. */
export interface Budget {
  steps: number;
}

/** For work that is done for each rule in a `crowd`: its share, and enough to try the others. */
export function newBudget(crowd = 1): Budget {
  return { steps: Math.min(MAX_STEPS, MAX_STEPS / crowd + STEPS_PER_RIVAL * crowd) };
}

const widthOf = perObject(fixedWidth);

class OverBudget extends Error {}

type Next = (position: number) => boolean;

/** Finds the leftmost match in a byte string by backtracking, as PCRE does. */
export function matchPattern(
  pattern: Pattern,
  subject: string,
  budget = newBudget(),
): PatternMatch {
  if (pattern.state !== "compiled") return { state: "unknown", reason: pattern.reason };
  const matcher = new Matcher(subject, pattern.groups, budget);
  const first = pattern.root.type === "sequence" ? pattern.root.items[0] : undefined;
  const lastStart = first?.type === "assert" && first.assertion === "start" ? 0 : subject.length;
  try {
    for (let start = 0; start <= lastStart; start++) {
      if (matcher.match(pattern.root, start, () => true))
        return { state: "matched", captures: matcher.captures.map((text) => text ?? "") };
    }
    return { state: "missed" };
  } catch (error) {
    if (error instanceof OverBudget) return { state: "unknown", reason: BACKTRACKS };
    throw error;
  }
}

class Matcher {
  captures: (string | undefined)[];
  private depth = 0;

  constructor(
    private readonly subject: string,
    groups: number,
    private readonly budget: Budget,
  ) {
    this.captures = new Array<undefined>(groups).fill(undefined);
  }

  match(node: Node, position: number, next: Next): boolean {
    if (--this.budget.steps < 0 || ++this.depth > MAX_DEPTH) throw new OverBudget();
    const matched = this.step(node, position, next);
    this.depth--;
    return matched;
  }

  private step(node: Node, position: number, next: Next): boolean {
    switch (node.type) {
      case "byte":
      case "set":
        return this.accepts(node, position) && next(position + 1);
      case "sequence":
        return this.sequence(node.items, 0, position, next);
      case "choice":
        return node.branches.some((branch) => this.match(branch, position, next));
      case "capture":
        return this.match(node.body, position, (end) => {
          const earlier = this.captures[node.index - 1];
          this.captures[node.index - 1] = this.subject.slice(position, end);
          if (next(end)) return true;
          this.captures[node.index - 1] = earlier;
          return false;
        });
      case "atomic":
        return this.orRestore(() => {
          let end = position;
          return this.match(node.body, position, (reached) => (end = reached) >= 0) && next(end);
        });
      case "look":
        return this.orRestore(() => this.looks(node, position) !== node.negated && next(position));
      case "repeat":
        return this.repeat(node, 0, position, next);
      case "assert":
        return this.holds(node.assertion, position) && next(position);
      case "reference": {
        const text = this.captures[node.index - 1];
        if (text === undefined) return false;
        this.charge(text.length);
        const here = this.subject.slice(position, position + text.length);
        return (
          (node.foldsCase ? lowerAscii(here) === lowerAscii(text) : here === text) &&
          next(position + text.length)
        );
      }
    }
  }

  private accepts(node: Extract<Node, { type: "byte" | "set" }>, position: number): boolean {
    const code = this.subject.charCodeAt(position);
    return node.type === "set"
      ? node.members[code] === 1
      : code === node.code || (node.foldsCase && code === otherCase(node.code));
  }

  /** Runs of single bytes are a loop, so that a long path does not deepen the stack. */
  private sequence(items: Node[], from: number, start: number, next: Next): boolean {
    let position = start;
    for (let index = from; index < items.length; index++) {
      const item = items[index] as Node;
      if (item.type !== "byte" && item.type !== "set") {
        return this.match(item, position, (end) => this.sequence(items, index + 1, end, next));
      }
      if ((index & 15) === 15) this.budget.steps--;
      if (!this.accepts(item, position++)) return false;
    }
    return next(position);
  }

  private repeat(
    node: Extract<Node, { type: "repeat" }>,
    done: number,
    position: number,
    next: Next,
  ): boolean {
    const { body, min, max, lazy } = node;
    if (body.type === "byte" || body.type === "set") {
      let most = 0;
      while (most < max && this.accepts(body, position + most)) most++;
      this.charge(most);
      for (let tried = 0; tried <= most - min; tried++) {
        if (--this.budget.steps < 0) throw new OverBudget();
        if (next(position + (lazy ? min + tried : most - tried))) return true;
      }
      return false;
    }
    // PCRE ends an unlimited loop after a round that matched nothing.
    const again = (): boolean =>
      done < max &&
      this.match(body, position, (end) =>
        end === position && max === Infinity && done + 1 >= min
          ? next(end)
          : this.repeat(node, done + 1, end, next),
      );
    if (done < min) return again();
    return lazy ? next(position) || again() : again() || next(position);
  }

  private looks({ behind, body }: Extract<Node, { type: "look" }>, position: number): boolean {
    if (!behind) return this.match(body, position, () => true);
    return (body.type === "choice" ? body.branches : [body]).some((branch) => {
      this.budget.steps--;
      const start = position - (widthOf(branch) ?? 0);
      return start >= 0 && this.match(branch, start, () => true);
    });
  }

  /** For a loop over bytes or captures, whose rounds cost far less than a step. */
  private charge(rounds: number): void {
    this.budget.steps -= rounds >> 4;
  }

  private orRestore(attempt: () => boolean): boolean {
    const earlier = [...this.captures];
    this.charge(earlier.length);
    // It takes as much of the stack as a further level.
    this.depth++;
    const matched = attempt();
    this.depth--;
    if (!matched) this.captures = earlier;
    return matched;
  }

  private holds(assertion: Assertion, position: number): boolean {
    const { subject } = this;
    if (assertion === "start") return position === 0;
    if (assertion === "end") return position === subject.length;
    if (assertion === "end-or-newline")
      return (
        position === subject.length || (position === subject.length - 1 && subject.endsWith("\n"))
      );
    const atBoundary =
      isWordByte(subject.charCodeAt(position - 1)) !== isWordByte(subject.charCodeAt(position));
    return atBoundary === (assertion === "word-boundary");
  }
}
