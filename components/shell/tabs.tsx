"use client";

import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import type { Params } from "@/components/data/api";
import { Anchor, useHref } from "./links";

export interface Tab {
  title: string;
  path: string;
  icon: LucideIcon;
}

interface Props {
  label: string;
  tabs: readonly Tab[];
  /** What carries over from one tab to the next. */
  params?: Params;
}

/** The views of one page, each at an address of its own. */
export function Tabs({ label, tabs, params }: Props): ReactNode {
  const pathname = usePathname();
  const href = useHref();
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-1 border-b">
      {tabs.map(({ title, path, icon: Icon }) => (
        <Anchor
          key={path}
          href={href(path, params)}
          aria-current={path === pathname ? "page" : undefined}
          className={clsx(
            "-mb-px flex h-8 items-center gap-1.5 border-b-2 px-2 font-medium",
            path === pathname
              ? "border-accent text-accent"
              : "border-transparent text-muted hover:text-ink",
          )}
        >
          <Icon aria-hidden className="size-4 shrink-0" />
          {title}
        </Anchor>
      ))}
    </nav>
  );
}
