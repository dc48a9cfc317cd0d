import type { ReactNode } from "react";

/** Our own sentences, whose `backticks` mark code. Not for text from a cluster. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="code text-ink">
        {part}
      </code>
    ),
  );
}
