"use client";

import { X } from "lucide-react";
import { useEffect, useId, useRef, type ReactNode } from "react";
import { Button } from "./button";

interface Props {
  title: string;
  open: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** The browser's own modal, which traps focus, closes on Escape and gives focus back. */
export function Dialog({ title, open, onClose, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    if (open) dialog.current?.showModal();
    else dialog.current?.close();
  }, [open]);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={onClose}
      className="m-auto max-h-[90dvh] w-[min(40rem,calc(100vw-2rem))] rounded-xl border bg-surface text-ink shadow-raised backdrop:bg-[rgb(8_9_18/0.5)]"
    >
      {open && (
        <>
          <div className="flex items-center justify-between border-b py-2 pr-2 pl-4">
            <h2 id={titleId} className="text-base font-semibold">
              {title}
            </h2>
            <Button tone="ghost" icon={X} aria-label="Close" onClick={onClose} />
          </div>
          <div className="space-y-4 p-4">{children}</div>
        </>
      )}
    </dialog>
  );
}
