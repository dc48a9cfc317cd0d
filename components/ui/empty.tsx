import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./tones";

interface Props {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, tone = "neutral", title, action, children }: Props): ReactNode {
  return (
    <div className="flex flex-col items-center gap-2 px-6 py-12 text-center">
      <span className={clsx("mb-1 rounded-full p-3", TONES[tone].fill, TONES[tone].text)}>
        <Icon aria-hidden className="size-6" />
      </span>
      <h2 className="text-base font-semibold">{title}</h2>
      {children && <div className="max-w-lg space-y-2 wrap-anywhere text-muted">{children}</div>}
      {action && <div className="mt-2 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Loading({ label = "Loading" }: { label?: string }): ReactNode {
  return (
    <div role="status" aria-busy className="space-y-3 p-4">
      <span className="sr-only">{label}</span>
      {["w-2/3", "w-full", "w-5/6", "w-1/2"].map((width) => (
        <div key={width} className={clsx("h-4 animate-pulse rounded bg-line", width)} />
      ))}
    </div>
  );
}
