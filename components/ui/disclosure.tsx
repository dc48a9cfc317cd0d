import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  summary: ReactNode;
  open?: boolean;
  children: ReactNode;
}

export function Disclosure({ summary, open, children }: Props): ReactNode {
  return (
    <details open={open} className="[&[open]>summary>svg:first-child]:rotate-90">
      <summary className="flex min-h-6 list-none items-center gap-1.5 rounded font-medium text-muted hover:text-ink">
        <ChevronRight aria-hidden className="size-4 shrink-0" />
        {summary}
      </summary>
      <div className="mt-2 space-y-2">{children}</div>
    </details>
  );
}
