"use client";

import { useState, type FocusEvent } from "react";

export interface SteadyRow<T> {
  key: string;
  item: T;
  /** No longer in the data, and kept only so that the focused row stays where it is. */
  gone: boolean;
  events: { onFocus: () => void; onBlur: (event: FocusEvent) => void };
}

/** Holds the focused row and those above it in place, so that an update never moves it. */
export function useSteadyRows<T>(items: readonly T[], keyOf: (item: T) => string): SteadyRow<T>[] {
  const [held, setHeld] = useState<readonly T[]>([]);
  const current = new Map(items.map((item) => [keyOf(item), item]));
  const heldKeys = new Set(held.map(keyOf));
  const shown = [
    ...held.map((item) => current.get(keyOf(item)) ?? item),
    ...items.filter((item) => !heldKeys.has(keyOf(item))),
  ];
  return shown.map((item, index) => ({
    key: keyOf(item),
    item,
    gone: !current.has(keyOf(item)),
    events: {
      onFocus: () => setHeld(shown.slice(0, index + 1)),
      onBlur: ({ currentTarget, relatedTarget }) => {
        if (!currentTarget.parentElement?.contains(relatedTarget)) setHeld([]);
      },
    },
  }));
}
