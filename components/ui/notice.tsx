import clsx from "clsx";
import type { ReactNode } from "react";
import { ToneIcon } from "./badge";
import { TONES, type Tone } from "./tones";

interface Props {
  tone: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, action, children }: Props): ReactNode {
  const { fill, line, text } = TONES[tone];
  return (
    <div
      role={tone === "error" ? "alert" : undefined}
      className={clsx(
        "flex flex-wrap items-start gap-x-2.5 gap-y-2 rounded-lg border px-3 py-2.5",
        fill,
        line,
      )}
    >
      <ToneIcon tone={tone} className="mt-0.5 size-4" />
      <div className="min-w-0 flex-1 basis-48 space-y-1 wrap-anywhere">
        {title && <p className={clsx("font-semibold", tone !== "neutral" && text)}>{title}</p>}
        {children && <div className="space-y-1">{children}</div>}
      </div>
      {action}
    </div>
  );
}

/** Draws nothing when there are none. */
export function Warnings({ warnings }: { warnings: readonly string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warning">
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </Notice>
  );
}
