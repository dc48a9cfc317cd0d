import clsx from "clsx";
import { ChevronLeft, ChevronRight, ListEnd } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Empty } from "./empty";

interface Props {
  label: string;
  columns: readonly string[];
  /** With these, cells wrap to fit the page, and on a narrow one each row becomes a card. */
  widths?: readonly (string | undefined)[];
  children: ReactNode;
}

export function Table({ label, columns, widths, children }: Props): ReactNode {
  return (
    // Focusable, so that a keyboard can scroll it.
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className="relative max-h-[max(20rem,calc(100dvh-17rem))] overflow-auto -outline-offset-2"
    >
      <table className={clsx("data-table", widths && "fitted")} aria-label={label}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={column} scope="col" style={{ width: widths?.[index] }}>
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
  if (page > last)
    return (
      <Empty
        icon={ListEnd}
        title={`There is no page ${page}`}
        action={<Button onClick={() => onPage(last)}>Go to page {last}</Button>}
      >
        The list has {figure(total)} in all.
      </Empty>
    );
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
        onClick={() => onPage(page - 1)}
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
