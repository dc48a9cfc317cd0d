import clsx from "clsx";
import type { ReactNode } from "react";

interface Props<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

export function Segmented<T extends string>({
  label,
  options,
  value,
  onChange,
}: Props<T>): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      className="inline-flex flex-wrap rounded-md border bg-sunken p-0.5"
    >
      {(Object.keys(options) as T[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className={clsx(
            "min-h-6 rounded px-2 text-xs font-medium",
            option === value
              ? "bg-surface text-ink shadow-card ring-1 ring-line"
              : "text-muted hover:text-ink",
          )}
        >
          {options[option]}
        </button>
      ))}
    </div>
  );
}
