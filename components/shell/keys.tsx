"use client";

import { Keyboard } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Key } from "@/components/ui/search-box";

const KEYS = {
  "Ctrl K": "Go to a URL, host, object or finding",
  "/": "Search this page",
  j: "Next row",
  k: "Previous row",
  Enter: "Open the row",
  Esc: "Close the details and return to the row",
  "?": "Show this list",
};

/** The key of an event that is ours to act on: not typed into a field, nor meant for a dialog. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  const typing =
    event.target instanceof Element &&
    event.target.closest("input, textarea, select, [contenteditable]");
  // Not by the target: the focus leaves a dialog when the control that had it is removed.
  const inDialog = document.querySelector("dialog[open]");
  return typing || inDialog || event.metaKey || event.ctrlKey || event.altKey
    ? undefined
    : event.key;
}

function moveFocus(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const panel = document.activeElement?.closest("[data-panel]");
  const focusedRow = document.activeElement
    ?.closest("li, tr")
    ?.querySelector<HTMLElement>("[data-row]");
  const from = focusedRow ?? rows.find((row) => row.ariaCurrent === "true");
  // From the details, keys move through the list beside them.
  const reachable = panel ? rows.filter((row) => !panel.contains(row)) : rows;
  const index = from ? reachable.indexOf(from) + step : 0;
  reachable[Math.max(0, Math.min(index, reachable.length - 1))]?.focus();
}

export function Keys(): ReactNode {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const leavesSearch =
        event.key === "ArrowDown" &&
        event.target instanceof Element &&
        event.target.matches("[data-search]");
      const key = leavesSearch ? "j" : shortcutOf(event);
      if (key === "/") document.querySelector<HTMLElement>("[data-search]")?.focus();
      else if (key === "j" || key === "k") moveFocus(key === "j" ? 1 : -1);
      else if (key === "?") setOpen(true);
      else return;
      event.preventDefault();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <>
      <Button
        tone="ghost"
        icon={Keyboard}
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
        className="max-md:hidden"
        onClick={() => setOpen(true)}
      />
      <Dialog title="Keyboard shortcuts" open={open} onClose={() => setOpen(false)}>
        <dl className="divide-y">
          {Object.entries(KEYS).map(([key, action]) => (
            <div key={key} className="flex items-center gap-4 py-1.5">
              <dt className="flex w-14">
                <Key>{key}</Key>
              </dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
        <p className="text-muted">No shortcut writes to a cluster.</p>
      </Dialog>
    </>
  );
}
