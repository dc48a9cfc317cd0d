"use client";

import { useSyncExternalStore } from "react";

const listeners = new Set<() => void>();
const chosen = new Map<string, string>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Storage throws when a browser blocks it, and the choice then lasts as long as the page. */
function withStorage<T>(act: (storage: Storage) => T): T | undefined {
  try {
    return act(localStorage);
  } catch {
    return undefined;
  }
}

/** A remembered choice, shared by every component that names it. The first option is the default. */
export function usePreference<T extends string>(
  name: string,
  options: readonly [T, ...T[]],
): [T, (value: T) => void] {
  const key = `ingress-doctor.${name}`;
  const stored = useSyncExternalStore(
    subscribe,
    () => chosen.get(key) ?? withStorage((storage) => storage.getItem(key)),
    () => undefined,
  );
  const choose = (value: T): void => {
    chosen.set(key, value);
    withStorage((storage) => storage.setItem(key, value));
    for (const listener of listeners) listener();
  };
  return [options.find((option) => option === stored) ?? options[0], choose];
}
