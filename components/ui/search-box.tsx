import { Search } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, value, onChange }: Props): ReactNode {
  return (
    <div className="relative max-w-lg min-w-40 flex-1">
      <Search
        aria-hidden
        className="pointer-events-none absolute top-2 left-2.5 size-4 text-muted"
      />
      <input
        data-search
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        className="field peer w-full pl-8"
      />
      <span
        aria-hidden
        className="pointer-events-none absolute top-1.5 right-2 hidden peer-[:placeholder-shown:not(:focus)]:block"
      >
        <Key>/</Key>
      </span>
    </div>
  );
}

export function Key({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="flex h-5 min-w-5 items-center justify-center rounded border bg-sunken px-1 text-xs text-muted">
      {children}
    </kbd>
  );
}
