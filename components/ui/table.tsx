import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";

interface Props {
  label: string;
  columns: readonly string[];
  children: ReactNode;
}

export function Table({ label, columns, children }: Props): ReactNode {
  return (
    // Focusable, so that a keyboard can scroll it.
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className="relative max-h-[max(20rem,calc(100dvh-17rem))] overflow-auto -outline-offset-2"
    >
      <table className="data-table" aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  page: number;
  size: number;
  total: number;
  onPage: (page: number) => void;
}

export function Pager({ page, size, total, onPage }: PagerProps): ReactNode {
  if (total === 0) return null;
  const last = Math.max(1, Math.ceil(total / size));
  const figure = (value: number): string => Math.min(value, total).toLocaleString("en");
  return (
    <div className="flex items-center justify-end gap-1 border-t px-3 py-0.5 text-xs text-muted tabular-nums">
      <span className="mr-2">
        {figure((page - 1) * size + 1)}–{figure(page * size)} of {figure(total)}
      </span>
      <Button
        tone="ghost"
        icon={ChevronLeft}
        aria-label="Previous page"
        disabled={page <= 1}
        onClick={() => onPage(Math.min(page - 1, last))}
      />
      <Button
        tone="ghost"
        icon={ChevronRight}
        aria-label="Next page"
        disabled={page >= last}
        onClick={() => onPage(page + 1)}
      />
    </div>
  );
}
