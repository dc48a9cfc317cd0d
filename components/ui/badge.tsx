import clsx from "clsx";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./tones";

export function ToneIcon({ tone, className }: { tone: Tone; className?: string }): ReactNode {
  const { Icon, text } = TONES[tone];
  return <Icon aria-hidden className={clsx("shrink-0", text, className ?? "size-4")} />;
}

/** Without a tone it is a plain tag, with no icon. */
export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }): ReactNode {
  const { text, fill } = TONES[tone ?? "neutral"];
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 align-middle font-sans text-xs font-medium whitespace-nowrap tabular-nums",
        text,
        fill,
        (tone ?? "neutral") === "neutral" && "ring-1 ring-line ring-inset",
      )}
    >
      {tone && <ToneIcon tone={tone} className="size-3.5" />}
      {children}
    </span>
  );
}
