"use client";

import clsx from "clsx";
import { ArrowLeft, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { shortcutOf } from "./keys";

/** A list with details beside it. On a narrow screen the details take its place. */
export function Split({ panel, children }: { panel: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex h-full">
      <div className={clsx("relative min-w-0 flex-1 overflow-y-auto", panel && "max-lg:hidden")}>
        {children}
      </div>
      {panel}
    </div>
  );
}

interface PanelProps {
  title: string;
  onClose: () => void;
  back?: { label: string; go: () => void };
  actions?: ReactNode;
  /** Stays in view below the scrolling content. */
  footer?: ReactNode;
  children: ReactNode;
}

/** Give it a `key` for what it shows: it takes the focus when it mounts. */
export function Panel({ title, onClose, back, actions, footer, children }: PanelProps): ReactNode {
  const content = useRef<HTMLDivElement>(null);

  function close(): void {
    const row =
      document.querySelector<HTMLElement>("[data-row][aria-current=true]") ??
      document.querySelector<HTMLElement>("[data-row]");
    onClose();
    // On a narrow screen the list can take focus only once it is drawn again.
    requestAnimationFrame(() => row?.focus());
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (shortcutOf(event) === "Escape") close();
  });
  useEffect(() => {
    content.current?.focus();
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <section
      data-panel
      aria-label={title}
      className="flex w-full shrink-0 flex-col bg-surface lg:w-[54%] lg:max-w-3xl lg:border-l"
    >
      {/* The page's own heading is hidden with the list. */}
      <h1 className="sr-only lg:hidden">{title}</h1>
      <div className="flex min-h-11 shrink-0 items-center gap-1 border-b px-2">
        {back && (
          <Button
            tone="ghost"
            icon={ArrowLeft}
            aria-label={back.label}
            title={back.label}
            onClick={back.go}
          />
        )}
        <p className={clsx("mr-auto truncate font-semibold", !back && "pl-3")}>{title}</p>
        {actions}
        <Button tone="ghost" icon={X} aria-label="Close" title="Close (Esc)" onClick={close} />
      </div>
      <div
        ref={content}
        tabIndex={0}
        className="relative min-h-0 flex-1 space-y-5 overflow-y-auto px-5 py-4 outline-none"
      >
        {children}
      </div>
      {footer && (
        <div className="max-h-[45%] shrink-0 space-y-2 overflow-y-auto border-t bg-sunken px-5 py-3">
          {footer}
        </div>
      )}
    </section>
  );
}
