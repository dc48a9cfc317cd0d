"use client";

import { Search } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Key } from "@/components/ui/search-box";
import { Choices } from "./choices";

/** Ctrl-K, from any page and any field. */
export function Palette(): ReactNode {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
      event.preventDefault();
      setOpen(true);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <>
      <Button
        tone="ghost"
        icon={Search}
        aria-label="Go to"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
      >
        <span className="flex items-center gap-1.5 max-md:hidden">
          Go to <Key>Ctrl K</Key>
        </span>
      </Button>
      <Dialog title="Go to" open={open} onClose={() => setOpen(false)}>
        <Choices onChosen={() => setOpen(false)} />
      </Dialog>
    </>
  );
}
