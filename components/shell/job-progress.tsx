"use client";

import type { ReactNode } from "react";
import { useJobProgress } from "@/components/data/jobs";

/** A popover, so that it also shows above the dialog that started the job. */
export function JobProgress(): ReactNode {
  const progress = useJobProgress();
  if (!progress) return null;
  const { step, percent } = progress;
  return (
    <div
      ref={show}
      popover="manual"
      className="pointer-events-none inset-auto bottom-4 left-1/2 w-72 -translate-x-1/2 space-y-2 rounded-xl border bg-surface p-3 text-ink shadow-raised"
    >
      <p className="flex justify-between gap-3">
        <span role="status">{step}…</span>
        {percent !== undefined && <span className="text-muted tabular-nums">{percent}%</span>}
      </p>
      <div
        role="progressbar"
        aria-label={step}
        aria-valuenow={percent}
        className="h-1.5 overflow-hidden rounded-full bg-line"
      >
        <div
          className={
            percent === undefined ? "h-full animate-pulse bg-accent/40" : "h-full bg-accent"
          }
          style={{ width: `${percent ?? 100}%` }}
        />
      </div>
    </div>
  );
}

function show(element: HTMLElement | null): void {
  element?.showPopover();
}
