import { entryOf } from "@/lib/shared/collections";
import { otherCase, posixSet, shorthandSet } from "./byte-sets";
import { invalid, unsupported } from "./syntax";

const CONTROL_ESCAPES: Record<string, number> = { a: 7, e: 27, f: 12, n: 10, r: 13, t: 9 };

/** Reads the parts of a pattern that stand for bytes: escapes and character classes. */
export class Scanner {
  position = 0;

  constructor(readonly source: string) {}

  get done(): boolean {
    return this.position >= this.source.length;
  }

  peek(): string {
    return this.source.charAt(this.position);
  }

  /** Consumes what a sticky pattern matches here. */
  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.source) ?? undefined;
    this.position += match?.[0].length ?? 0;
    return match;
  }

  next(): string {
    return this.source.charAt(this.position++);
  }

  /** After a backslash: one byte, or a set. */
  escape(): number | Uint8Array {
    if (this.done) throw invalid("it ends with a backslash");
    const hex = this.take(/x(?:\{([0-9a-fA-F]{1,2})\}|([0-9a-fA-F]{1,2}))/y);
    if (hex) return parseInt(hex[1] ?? hex[2] ?? "", 16);
    const octal = this.take(/0[0-7]{0,2}/y);
    if (octal) return parseInt(octal[0], 8);

    const letter = this.next();
    const known = shorthandSet(letter) ?? entryOf(CONTROL_ESCAPES, letter);
    if (known !== undefined) return known;
    if (/[lLuU]/.test(letter)) throw invalid(`\\${letter} is not an escape`);
    if (/[A-Za-z0-9]/.test(letter)) throw unsupported(`\\${letter}`);
    return letter.charCodeAt(0);
  }

  /** After `[`. */
  characterClass(foldsCase: boolean): Uint8Array {
    if (this.take(/:\w*:\]/y)) throw invalid("a POSIX class stands outside a character class");
    const negated = this.take(/\^/y) !== undefined;
    const members = new Uint8Array(256);
    const addRange = (from: number, to: number): void => {
      for (let code = from; code <= to; code++)
        members[code] = members[foldsCase ? otherCase(code) : code] = 1;
    };

    // A bracket that comes first is a member.
    do {
      const from = this.classMember(foldsCase);
      const to = this.take(/-(?=[^\]])/y) ? this.classMember(foldsCase) : undefined;
      if (to === undefined && typeof from !== "number")
        from.forEach((member, code) => (members[code] ||= member));
      // PCRE 1 reads the dash of [\w-.] as a member, and PCRE 2 refuses it.
      else if (typeof from !== "number" || to instanceof Uint8Array)
        throw unsupported("a range that starts or ends at a class");
      else if (to !== undefined && to < from)
        throw invalid("a range in a character class is out of order");
      else addRange(from, to ?? from);
    } while (!this.take(/\]/y));
    return negated ? members.map((member) => 1 - member) : members;
  }

  private classMember(foldsCase: boolean): number | Uint8Array {
    if (this.done) throw invalid("a character class has no closing ]");
    const posix = this.take(/\[:(\^?)(\w+):\]/y);
    if (posix) {
      const members = posixSet(posix[2] ?? "", posix[1] === "^", foldsCase);
      if (!members) throw invalid(`${posix[0]} is not a POSIX class`);
      return members;
    }
    if (this.take(/\[([.=]).*?\1\]/y)) throw unsupported("a collating element");
    if (this.take(/\\b/y)) return 8;
    const character = this.next();
    return character === "\\" ? this.escape() : character.charCodeAt(0);
  }
}
