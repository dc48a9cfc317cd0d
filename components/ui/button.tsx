import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const LOOKS = {
  primary: "bg-accent text-on-accent shadow-card enabled:hover:brightness-110",
  plain: "border border-line-strong bg-surface text-ink shadow-card not-disabled:hover:bg-hover",
  ghost: "text-muted not-disabled:hover:bg-hover not-disabled:hover:text-ink",
};

export function buttonClass(tone: keyof typeof LOOKS = "plain"): string {
  return clsx(
    "inline-flex min-h-8 max-w-full shrink-0 items-center justify-center gap-1.5 rounded-md px-2.5 py-1 text-left text-sm font-medium wrap-anywhere disabled:opacity-50 aria-disabled:opacity-50",
    LOOKS[tone],
  );
}

interface Props extends ComponentProps<"button"> {
  tone?: keyof typeof LOOKS;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({
  tone,
  icon,
  busy,
  className,
  children,
  onClick,
  ...rest
}: Props): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      className={clsx(buttonClass(tone), className)}
      // A button that is really disabled drops the focus to the page.
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {Icon && <Icon aria-hidden className={clsx("size-4 shrink-0", busy && "animate-spin")} />}
      {children}
    </button>
  );
}
