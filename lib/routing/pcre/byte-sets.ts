import { entryOf, perString } from "@/lib/shared/collections";

const setOf = perString((source): Uint8Array => {
  const pattern = new RegExp(`[${source}]`);
  return Uint8Array.from({ length: 256 }, (_, code) =>
    Number(pattern.test(String.fromCharCode(code))),
  );
});

const SHORTHANDS: Record<string, string> = {
  d: "0-9",
  w: "A-Za-z0-9_",
  s: "\\t-\\r ",
  h: "\\t \\xa0",
  v: "\\n-\\r\\x85",
};

const POSIX_CLASSES: Record<string, string> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  ascii: "\\0-\\x7f",
  blank: "\\t ",
  cntrl: "\\0-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`{-~",
  space: "\\t-\\r ",
  upper: "A-Z",
  word: "A-Za-z0-9_",
  xdigit: "0-9A-Fa-f",
};

export function anyByte(withNewline: boolean): Uint8Array {
  return setOf(withNewline ? "^" : "^\\n");
}

export function isWordByte(code: number): boolean {
  return setOf("A-Za-z0-9_")[code] === 1;
}

/** `d` for `\d`, `D` for its complement. */
export function shorthandSet(letter: string): Uint8Array | undefined {
  const source = entryOf(SHORTHANDS, letter.toLowerCase());
  return source === undefined ? undefined : setOf(letter in SHORTHANDS ? source : `^${source}`);
}

export function posixSet(
  name: string,
  negated: boolean,
  foldsCase: boolean,
): Uint8Array | undefined {
  const source = entryOf(POSIX_CLASSES, foldsCase && /^(upper|lower)$/.test(name) ? "alpha" : name);
  return source === undefined ? undefined : setOf(negated ? `^${source}` : source);
}

/** The same letter in the other case, or the byte itself. Only ASCII folds. */
export function otherCase(code: number): number {
  const lower = code | 0x20;
  return lower >= 0x61 && lower <= 0x7a ? code ^ 0x20 : code;
}
