import { perString } from "@/lib/shared/collections";
import { anyByte } from "./byte-sets";
import { Scanner } from "./scanner";
import {
  fixedWidth,
  invalid,
  PatternProblem,
  unsupported,
  type Assertion,
  type Node,
  type Pattern,
} from "./syntax";

const MAX_NESTING = 100;
const MAX_REPEAT = 65_535;
const MAX_LENGTH = 4_000;

const ASSERTIONS: Record<string, Assertion> = {
  "^": "start",
  $: "end-or-newline",
  "\\A": "start",
  "\\z": "end",
  "\\Z": "end-or-newline",
  "\\b": "word-boundary",
  "\\B": "no-word-boundary",
};

const QUANTIFIER = /(?:([*+?])|\{(\d+)(,(\d*))?\})([?+]?)/y;

const IGNORED = /(?:[\t-\r \x85]|#[^\n]*)+/y;

interface Flags {
  foldsCase: boolean;
  dotAll: boolean;
  /** White space and # comments mean nothing. */
  extended: boolean;
}

/** Compiles PCRE as nginx uses it here: on bytes, ignoring case unless the pattern says otherwise. */
export const compilePattern = perString((source): Pattern => {
  try {
    if (source.length > MAX_LENGTH) throw unsupported(`more than ${MAX_LENGTH} bytes`);
    return new Parser(source).pattern();
  } catch (error) {
    if (error instanceof PatternProblem) return { state: error.state, reason: error.message };
    throw error;
  }
});

class Parser extends Scanner {
  private groups = 0;
  private highestReference = 0;
  private readonly names = new Set<string>();

  pattern(): Pattern {
    const root = this.choice({ foldsCase: true, dotAll: false, extended: false }, 0);
    if (!this.done) throw invalid("a ) has no opening (");
    if (this.highestReference > this.groups)
      throw invalid(`\\${this.highestReference} names a group that does not exist`);
    return { state: "compiled", root, groups: this.groups };
  }

  /** An inline flag lasts to the end of its group, across later branches too. */
  private choice(outer: Flags, depth: number): Node {
    if (depth > MAX_NESTING) throw unsupported(`more than ${MAX_NESTING} nested groups`);
    const flags = { ...outer };
    const branches = [this.sequence(flags, depth)];
    while (this.take(/\|/y)) branches.push(this.sequence(flags, depth));
    return branches.length === 1 && branches[0] ? branches[0] : { type: "choice", branches };
  }

  private sequence(flags: Flags, depth: number): Node {
    const items: Node[] = [];
    while (!this.done && this.peek() !== "|" && this.peek() !== ")") {
      if (flags.extended && this.take(IGNORED)) continue;
      const setting = this.take(/\(\?([a-zA-Z]*(?:-[a-zA-Z]*)?)\)/y);
      if (setting) {
        Object.assign(flags, withFlags(flags, setting[1] ?? ""));
        continue;
      }
      const quoted = this.take(/\\Q(.*?)(?:\\E|$)|\\E|\(\?#[^)]*\)/sy);
      if (quoted)
        items.push(
          ...[...(quoted[1] ?? "")].map((character) => byte(character.charCodeAt(0), flags)),
        );
      else items.push(this.atom(flags, depth));
      if (flags.extended) this.take(IGNORED);
      const last = items.pop();
      if (last) items.push(this.quantified(last));
    }
    return { type: "sequence", items };
  }

  private atom(flags: Flags, depth: number): Node {
    if (this.take(QUANTIFIER)) throw invalid("a quantifier has nothing to repeat");
    // Recent PCRE 2 reads these as quantifiers, and older releases as text.
    if (this.take(/\{(,\d+|[\d,]* [\d, ]*)\}/y))
      throw unsupported("a quantifier that PCRE releases read differently");

    const assertion = ASSERTIONS[this.take(/[$^]|\\[AzZbB]/y)?.[0] ?? ""];
    if (assertion) return { type: "assert", assertion };
    if (this.take(/\\N(?!\{)/y)) return { type: "set", members: anyByte(false) };
    const reference = this.take(/\\(?:([1-9])(?!\d)|g(-?[1-9]\d*)|g\{(-?[1-9]\d*)\})/y);
    if (reference) {
      const written = Number(reference[1] ?? reference[2] ?? reference[3]);
      const index = written < 0 ? this.groups + 1 + written : written;
      if (index < 1) throw invalid(`${reference[0]} names a group that does not exist`);
      this.highestReference = Math.max(this.highestReference, index);
      return { type: "reference", index, foldsCase: flags.foldsCase };
    }

    const character = this.next();
    if (character === "(") return this.group(flags, depth + 1);
    if (character === "[") return { type: "set", members: this.characterClass(flags.foldsCase) };
    if (character === ".") return { type: "set", members: anyByte(flags.dotAll) };
    const value = character === "\\" ? this.escape() : character.charCodeAt(0);
    return typeof value === "number" ? byte(value, flags) : { type: "set", members: value };
  }

  private group(flags: Flags, depth: number): Node {
    const body = (inner = flags): Node => {
      const node = this.choice(inner, depth);
      if (!this.take(/\)/y)) throw invalid("a ( has no closing )");
      return node;
    };

    const look = this.take(/\?(<?)([=!])/y);
    if (look) {
      const node: Node = {
        type: "look",
        behind: look[1] === "<",
        negated: look[2] === "!",
        body: body(),
      };
      const branches = node.body.type === "choice" ? node.body.branches : [node.body];
      if (node.behind && branches.some((branch) => fixedWidth(branch) === undefined))
        throw unsupported("a lookbehind of no fixed length");
      return node;
    }
    if (this.take(/\?>/y)) return { type: "atomic", body: body() };
    const scoped = this.take(/\?([a-zA-Z]*(?:-[a-zA-Z]*)?):/y);
    if (scoped) return { type: "sequence", items: [body(withFlags(flags, scoped[1] ?? ""))] };

    const named = this.take(/\?(?:P?<([A-Za-z_]\w*)>|'([A-Za-z_]\w*)')/y);
    const name = named?.[1] ?? named?.[2];
    if (name && this.names.has(name)) throw invalid(`two groups are named ${name}`);
    if (name) this.names.add(name);
    else if (this.take(/\?|\*[A-Za-z:]/y))
      throw unsupported("a special group, such as a recursion, a condition or a verb");
    const index = ++this.groups;
    return { type: "capture", index, body: body() };
  }

  private quantified(body: Node): Node {
    const quantifier = this.take(QUANTIFIER);
    if (!quantifier) return body;
    if (body.type === "assert" || body.type === "look") throw unsupported("a repeated assertion");
    const [written, symbol, least, range, most, mode] = quantifier;
    const min = symbol ? Number(symbol === "+") : Number(least);
    const max = symbol ? (symbol === "?" ? 1 : Infinity) : range ? Number(most || Infinity) : min;
    if (min > max) throw invalid(`the numbers in ${written} are out of order`);
    if (min > MAX_REPEAT || (max > MAX_REPEAT && max !== Infinity))
      throw invalid(`a number in ${written} is too big`);

    const again = this.take(QUANTIFIER);
    if (again)
      throw symbol && again[1]
        ? invalid("a quantifier has nothing to repeat")
        : unsupported("a repeated quantifier");
    const repeat: Node = { type: "repeat", min, max, lazy: mode === "?", body };
    return mode === "+" ? { type: "atomic", body: repeat } : repeat;
  }
}

function byte(code: number, { foldsCase }: Flags): Node {
  return { type: "byte", code, foldsCase };
}

function withFlags(flags: Flags, written: string): Flags {
  if (/[^isx-]|x.*x/.test(written)) throw unsupported(`(?${written})`);
  const [on = "", off = ""] = written.split("-");
  const setting = (letter: string, current: boolean): boolean =>
    !off.includes(letter) && (on.includes(letter) || current);
  return {
    foldsCase: setting("i", flags.foldsCase),
    dotAll: setting("s", flags.dotAll),
    extended: setting("x", flags.extended),
  };
}
