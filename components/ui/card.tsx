import clsx from "clsx";
import type { ReactNode } from "react";

interface Props {
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, action, className, children }: Props): ReactNode {
  return (
    <div
      className={clsx(
        "min-w-0 overflow-hidden rounded-lg border bg-surface shadow-card",
        className,
      )}
    >
      {title && (
        <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-3 gap-y-1 border-b px-3 py-1.5">
          <h2 className="min-w-0 font-semibold">{title}</h2>
          {action}
        </div>
      )}
      {children}
    </div>
  );
}

/** A titled part of a panel or card, whose own title is an h2. */
export function Section({ title, action, className, children }: Props): ReactNode {
  return (
    <div className={clsx("min-w-0 space-y-2", className)}>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h3 className="text-xs font-semibold tracking-wide text-muted uppercase">{title}</h3>
        {action}
      </div>
      {children}
    </div>
  );
}
