import { parse, quote } from "shell-quote";
import { UserError } from "@/lib/shared/errors";

/** No error quotes the command, since it may hold a credential. */
export function unreadable(problem: string): UserError {
  return new UserError("bad-request", `Cannot read this curl command: ${problem}.`);
}

const QUOTED = /\$'(?:\\.|[^\\'])*'|'[^']*'|"(?:\\.|[^\\"])*"/.source;

/** Outside quotes: a continued line, another escape, a quote that is never closed, or a `#`. */
const PIECE = new RegExp(String.raw`${QUOTED}|(\\\s)|\\.|(['"])|(?<=\S)(#)`, "gs");

/** Outside quotes: what curl prints first, which is often copied along with the command. */
const OUTPUT = new RegExp(
  String.raw`${QUOTED}|\\.|\s(?:HTTP/\d|curl: \(\d|\* |% Total|Note: ).*()`,
  "gs",
);

/** Outside quotes: the quotes and dashes that a chat or a word processor puts in. */
const TYPOGRAPHY = new RegExp(
  String.raw`${QUOTED}|\\.|[“”]([^“”]*)[“”]|‘([^‘’]*)’|(?<=\s)[–—]([a-zA-Z]+)`,
  "gs",
);

/** Browsers on Windows write for cmd.exe, which escapes with a caret. */
function fromCmd(line: string): string {
  const isForCmd = /^[^']*?(\s\^[\s"]|\^[%\\]\^|\^&)/.test(line);
  return isForCmd ? line.replace(/\^(.)/gs, "$1").replaceAll("$", "\\$") : line;
}

function asTyped(line: string): string {
  return line
    .replace(TYPOGRAPHY, (piece, double?: string, single?: string, option?: string) => {
      // `--` becomes a dash too. Few short options are joined beyond three letters.
      if (option) return `${option.length > 3 ? "--" : "-"}${option}`;
      const text = double ?? single;
      return text === undefined ? piece : quote([text]);
    })
    .replace(OUTPUT, (piece, output?: string) => (output === undefined ? piece : ""));
}

/** The words of the line's first command. A variable stays as it is written. */
export function shellWords(line: string): string[] {
  // A one-line field turns the newline after a backslash into a space.
  const joined = asTyped(fromCmd(line)).replace(PIECE, (piece, continued, unclosed, hash) => {
    if (unclosed) throw unreadable("a quote is not closed, so a part of it may be missing");
    // shell-quote starts a comment even inside a word.
    return continued ? " " : hash ? "'#'" : piece;
  });
  let entries;
  try {
    entries = parse(joined, (name) => `$${name}`);
  } catch {
    throw unreadable("a ${ is not closed");
  }
  const words: string[] = [];
  for (const entry of entries) {
    if (typeof entry === "string") words.push(entry);
    else if ("pattern" in entry) words.push(entry.pattern);
    else if ("op" in entry && entry.op.includes("("))
      throw unreadable("it runs another command; put that command's result in its place");
    else break;
  }
  return words;
}
