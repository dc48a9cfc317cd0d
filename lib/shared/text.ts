import { distance } from "fastest-levenshtein";

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** "a, b and c", cut to a length that fits in a sentence. */
export function listOf(items: readonly (string | number)[], most = 4): string {
  if (items.length > most)
    return `${items.slice(0, most).join(", ")} and ${items.length - most} more`;
  if (items.length < 2) return items.join("");
  return `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/** Orders by code unit, so that results do not depend on the machine's locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The candidates that `word` is most likely a typo of; empty when none is close. */
export function closest(word: string, candidates: readonly string[]): string[] {
  const tolerance = word.length < 5 ? 1 : word.length < 14 ? 2 : 3;
  const scored = candidates
    .filter((other) => other !== word && Math.abs(other.length - word.length) <= tolerance)
    .map((other) => ({ other, edits: distance(word.toLowerCase(), other.toLowerCase()) }));
  const best = scored.reduce((least, { edits }) => Math.min(least, edits), tolerance);
  return scored.filter(({ edits }) => edits === best).map(({ other }) => other);
}

/**
 * A slip in one long word of a name. Names that differ in a short part or a digit, such as
 * `orders-eu` and `orders-us`, are siblings.
 */
export function isEvidentTypo(written: string, meant: string): boolean {
  const others = meant.split("-");
  const [pair, ...more] = written
    .split("-")
    .map((part, index) => [part, others[index] ?? ""] as const)
    .filter(([a, b]) => a !== b);
  if (!pair || more.length > 0 || written.split("-").length !== others.length) return false;
  const [a, b] = pair;
  const swapped = distance(a, b) === 2 && [...a].sort().join() === [...b].sort().join();
  return (
    Math.max(a.length, b.length) >= 5 &&
    a.replace(/\D/g, "") === b.replace(/\D/g, "") &&
    (distance(a, b) === 1 || swapped)
  );
}

function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function shellCommand(words: readonly string[]): string {
  return words.map(shellQuote).join(" ");
}

/** Makes control characters visible, so that cluster text cannot drive a terminal or forge a line. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
