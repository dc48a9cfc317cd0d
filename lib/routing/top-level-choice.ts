/** Whether a pattern, PCRE or RE2, may have a `|` outside every group. True when unsure. */
export function hasTopLevelChoice(pattern: string): boolean {
  // Quoting, comments and nested classes can hide a bracket, so there any bar counts.
  if (/\\[Qc]|#|\(\*|\[\^?\]|\[:/.test(pattern)) return pattern.includes("|");
  let depth = 0;
  for (const [token] of pattern.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|[()|]/gs)) {
    if (token === "|" && depth === 0) return true;
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
  }
  return false;
}
