"use client";

import { useState, type ReactNode } from "react";

interface Props<T> {
  items: readonly T[];
  first: number;
  children: (shown: readonly T[]) => ReactNode;
}

const STEP = 100;

/** Draws the start of a list that may be very long, and more of it on request. */
export function ShowMore<T>({ items, first, children }: Props<T>): ReactNode {
  const [limit, setLimit] = useState(first);
  const hidden = items.length - limit;
  return (
    <>
      {children(items.slice(0, limit))}
      {hidden > 0 && (
        <button
          type="button"
          className="link min-h-6 text-xs"
          onClick={() => setLimit(limit + STEP)}
        >
          {hidden > STEP ? `Show ${STEP} more of ${hidden}` : `Show ${hidden} more`}
        </button>
      )}
    </>
  );
}
