import { isWordByte, otherCase } from "../pcre/byte-sets";
import { unsupported, type Assertion, type Node } from "../pcre/syntax";

/**
 * What the rest of a text must be for a pattern to match. Taking one byte off a term gives another,
 * so terms are the states of an automaton, and a lookahead is just a second term that must hold.
 */
export type Term = boolean | Pending;

type Pending = { id: number } & (
  | { type: "byte"; codes: number[]; then: Term }
  | { type: "set"; members: Uint8Array; then: Term }
  | { type: "assert"; assertion: Assertion; then: Term }
  | { type: "look"; negated: boolean; body: Term; then: Term }
  | { type: "loop"; again: Term; then: Term }
  | { type: "any" | "all"; terms: Pending[] }
  | { type: "not"; term: Pending }
);

/** What stands before a position, as far as an assertion can tell. */
export type Behind = "nothing" | "word" | "other";

export const END_OF_TEXT = -1;

/** Control characters are left out: with them `.` and `$` would split every pattern's paths. */
export const ALPHABET = Array.from({ length: 224 }, (_, index) => index + 32).filter(
  (code) => code !== 127,
);

export const ANY_BYTE: Node = { type: "set", members: new Uint8Array(256).fill(1) };

export class OverBudget extends Error {}

/** Every 1,024 steps. */
const CHECKPOINT_BITS = 10;

/** Counting steps, not time, gives the same answer on every machine. */
export class Work {
  private ids = 0;
  spent = 0;

  constructor(
    private readonly steps: number,
    private readonly checkpoint?: () => void,
  ) {}

  spend(steps: number): void {
    const round = this.spent >> CHECKPOINT_BITS;
    this.spent += steps;
    if (this.spent >> CHECKPOINT_BITS > round) this.checkpoint?.();
    if (this.spent > this.steps) throw new OverBudget();
  }

  nextId(): number {
    this.spend(1);
    return ++this.ids;
  }
}

const MOST_REPEATS = 1_000;
const MOST_DEPTH = 1_000;

/** The terms of one pattern. Equal combinations are one object, which keeps the states finite. */
export class Terms {
  readonly codes = new Set<number>();
  readonly sets = new Set<Uint8Array>();
  testsWords = false;
  private readonly combinations = new Map<string, Pending>();
  private readonly entered = new Set<Pending>();
  private depth = 0;

  constructor(private readonly work: Work) {}

  /** `then` is what must follow the node. */
  compile(node: Node, then: Term): Term {
    const id = this.work.nextId();
    switch (node.type) {
      case "byte": {
        const other = node.foldsCase ? otherCase(node.code) : node.code;
        const codes = other === node.code ? [other] : [node.code, other];
        for (const code of codes) this.codes.add(code);
        return { id, type: "byte", codes, then };
      }
      case "set":
        this.sets.add(node.members);
        return { id, type: "set", members: node.members, then };
      case "sequence":
        return node.items.reduceRight((rest, item) => this.compile(item, rest), then);
      case "choice":
        return this.any(node.branches.map((branch) => this.compile(branch, then)));
      case "capture":
        return this.compile(node.body, then);
      case "assert":
        this.testsWords ||= node.assertion.endsWith("boundary");
        return { id, type: "assert", assertion: node.assertion, then };
      case "look":
        if (node.behind) throw unsupported("a lookbehind");
        return {
          id,
          type: "look",
          negated: node.negated,
          body: this.compile(node.body, true),
          then,
        };
      case "repeat":
        return this.repeat(node, then);
      case "atomic":
        return this.compile(withoutBacktracking(node.body), then);
      case "reference":
        throw unsupported("a backreference");
    }
  }

  private repeat({ min, max, body }: Extract<Node, { type: "repeat" }>, then: Term): Term {
    if ((max === Infinity ? min : max) > MOST_REPEATS)
      throw unsupported(`more than ${MOST_REPEATS} repeats`);
    let rest = then;
    if (then !== true && max === Infinity) {
      const loop: Pending = { id: this.work.nextId(), type: "loop", again: false, then };
      loop.again = this.compile(body, loop);
      rest = loop;
    } else if (then !== true) {
      for (let done = min; done < max; done++) rest = this.any([this.compile(body, rest), then]);
    }
    for (let done = 0; done < min; done++) rest = this.compile(body, rest);
    return rest;
  }

  /** What is left of a term after one byte. At the end of the text that is true or false. */
  after(term: Term, code: number, behind: Behind): Term {
    if (typeof term === "boolean") return term;
    this.work.spend(1);
    if (++this.depth > MOST_DEPTH) throw new OverBudget();
    const rest = this.step(term, code, behind);
    this.depth--;
    return rest;
  }

  private step(term: Pending, code: number, behind: Behind): Term {
    switch (term.type) {
      case "byte":
        return term.codes.includes(code) && term.then;
      case "set":
        return term.members[code] === 1 && term.then;
      case "assert":
        return holds(term.assertion, code, behind) && this.after(term.then, code, behind);
      case "look": {
        const ahead = this.after(term.body, code, behind);
        return this.both(
          term.negated ? this.not(ahead) : ahead,
          this.after(term.then, code, behind),
        );
      }
      case "loop": {
        // A round that takes no byte adds nothing.
        if (this.entered.has(term)) return false;
        this.entered.add(term);
        const rest = this.any(
          [term.again, term.then].map((each) => this.after(each, code, behind)),
        );
        this.entered.delete(term);
        return rest;
      }
      case "any":
        return this.any(term.terms.map((each) => this.after(each, code, behind)));
      case "all":
        return term.terms.reduce<Term>(
          (rest, each) => this.both(rest, this.after(each, code, behind)),
          true,
        );
      case "not":
        return this.not(this.after(term.term, code, behind));
    }
  }

  private any(terms: Term[]): Term {
    if (terms.includes(true)) return true;
    return this.combined("any", terms) ?? false;
  }

  private both(a: Term, b: Term): Term {
    if (typeof a === "boolean") return a && b;
    if (typeof b === "boolean") return b && a;
    return this.any(
      partsOf("any", a).flatMap((x) =>
        partsOf("any", b).map((y) => this.combined("all", [x, y]) ?? true),
      ),
    );
  }

  private not(term: Term): Term {
    if (typeof term === "boolean") return !term;
    return this.shared(`not ${term.id}`, (id) => ({ id, type: "not", term }));
  }

  private combined(type: "any" | "all", given: Term[]): Pending | undefined {
    const parts = new Set<Pending>();
    for (const term of given)
      if (typeof term !== "boolean") for (const part of partsOf(type, term)) parts.add(part);
    const terms = [...parts].sort((a, b) => a.id - b.id);
    this.work.spend(terms.length);
    if (terms.length < 2) return terms[0];
    return this.shared(`${type} ${terms.map(({ id }) => id)}`, (id) => ({ id, type, terms }));
  }

  private shared(key: string, make: (id: number) => Pending): Pending {
    let term = this.combinations.get(key);
    if (!term) this.combinations.set(key, (term = make(this.work.nextId())));
    return term;
  }
}

function partsOf(type: "any" | "all", term: Pending): Pending[] {
  return term.type === type ? term.terms : [term];
}

function holds(assertion: Assertion, code: number, behind: Behind): boolean {
  if (assertion === "start") return behind === "nothing";
  if (assertion === "end" || assertion === "end-or-newline") return code === END_OF_TEXT;
  return ((behind === "word") !== isWordByte(code)) === (assertion === "word-boundary");
}

/** `x*+` takes every x, so no x follows it. */
function withoutBacktracking(node: Node): Node {
  const isRun =
    node.type === "repeat" &&
    node.max === Infinity &&
    !node.lazy &&
    (node.body.type === "byte" || node.body.type === "set");
  if (!isRun) throw unsupported("an atomic group");
  const end: Node = { type: "look", behind: false, negated: true, body: node.body };
  return { type: "sequence", items: [node, end] };
}
