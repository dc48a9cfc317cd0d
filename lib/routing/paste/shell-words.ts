import { parse } from "shell-quote";
import { UserError } from "@/lib/shared/errors";

/** No error quotes the command, since it may hold a credential. */
export function unreadable(problem: string): UserError {
  return new UserError("bad-request", `Cannot read this curl command: ${problem}.`);
}

/** A quoted part or an escape, a continued line, or a quote that is never closed. */
const PIECE = /\$'(?:\\.|[^\\'])*'|'[^']*'|"(?:\\.|[^\\"])*"|(\\\s)|\\.|(['"])|(?<=\S)(#)/gs;

/** Browsers on Windows write for cmd.exe, which escapes with a caret. */
function fromCmd(line: string): string {
  const isForCmd = /^[^']*?\s\^[\s"]/.test(line);
  return isForCmd ? line.replace(/\^(.)/gs, "$1").replaceAll("$", "\\$") : line;
}

/** The words of the line's first command. A variable stays as it is written. */
export function shellWords(line: string): string[] {
  // A one-line field turns the newline after a backslash into a space.
  const joined = fromCmd(line).replace(PIECE, (piece, continued, unclosed, hash) => {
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
