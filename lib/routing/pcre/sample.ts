import { perString } from "@/lib/shared/collections";
import { hasTopLevelChoice } from "../top-level-choice";
import type { Node, Pattern } from "./syntax";

const PREFERRED_BYTES = [..."a1-_A./"].map((character) => character.charCodeAt(0));
const MAX_SAMPLE_LENGTH = 500;

/** A short text that the pattern probably matches. Lookarounds are not honoured, so trace it to know. */
export function sampleOf(pattern: Pattern): string | undefined {
  return pattern.state === "compiled" ? sample(pattern.root) : undefined;
}

function sample(node: Node): string {
  switch (node.type) {
    case "byte":
      return String.fromCharCode(node.code);
    case "set":
      // A bare dot in a path nearly always stands for a dot.
      if (node.members.indexOf(0) === 10 && node.members.lastIndexOf(0) === 10) return ".";
      return String.fromCharCode(
        PREFERRED_BYTES.find((code) => node.members[code]) ??
          Math.max(node.members.indexOf(1, 33), 33),
      );
    case "sequence":
      return node.items.map(sample).join("").slice(0, MAX_SAMPLE_LENGTH);
    case "choice":
      return node.branches[0] ? sample(node.branches[0]) : "";
    case "capture":
    case "atomic":
      return sample(node.body);
    case "repeat": {
      const once =
        node.body.type === "set" ? sample(node.body).replace(".", "a") : sample(node.body);
      return once.repeat(Math.min(node.min, MAX_SAMPLE_LENGTH)).slice(0, MAX_SAMPLE_LENGTH);
    }
    case "look":
    case "assert":
    case "reference":
      return "";
  }
}

/** Text that every match of an anchored path starts with, in lower case. Empty when unsure. */
export const literalPrefix = perString((path): string => {
  if (hasTopLevelChoice(path)) return "";
  const literal = /^[\w/~-]*/.exec(path)?.[0] ?? "";
  const quantified = /^[*?{\\]|^\(\?#/.test(path.slice(literal.length));
  return (quantified ? literal.slice(0, -1) : literal).toLowerCase();
});

/** Whether a path was evidently written as a pattern. A dot alone is ordinary in a path. */
export function looksLikeRegex(path: string): boolean {
  return /[*?[\]()|^{}\\]|\.\+|\$$/.test(path);
}
