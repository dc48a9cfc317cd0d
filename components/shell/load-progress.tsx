import clsx from "clsx";
import { Check, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import type { Progress } from "@/lib/sources/types";

/** Each kind with the number of its objects that are in, and whether that is all of them. */
export function KindsRead({
  progress,
  className,
}: {
  progress?: Progress;
  className?: string;
}): ReactNode {
  return (
    <ul
      aria-label="Progress by kind"
      aria-live="off"
      className={clsx("flex flex-wrap gap-x-3 gap-y-1 text-xs tabular-nums", className)}
    >
      {progress?.kinds.map(({ kind, objects, done }) => {
        const Icon = done ? Check : CircleDashed;
        return (
          <li
            key={kind}
            className={clsx("flex items-center gap-1", done ? "text-muted" : "text-ink")}
          >
            <Icon aria-hidden className="size-3 shrink-0" />
            {kind} {objects > 0 && objects.toLocaleString("en")}
            <span className="sr-only">{done ? " read" : " loading"}</span>
          </li>
        );
      })}
    </ul>
  );
}

/** Above every page, while the routes are in and other kinds are not. */
export function PartialBanner({ progress }: { progress?: Progress }): ReactNode {
  return (
    <div className="space-y-1 border-b bg-sunken px-4 py-1.5 text-xs text-muted lg:px-6">
      <p>
        <b className="font-semibold text-ink">Partial results.</b> The routes are in, and more
        findings may follow. Traces and repairs wait for the rest.
      </p>
      <KindsRead progress={progress} />
    </div>
  );
}
