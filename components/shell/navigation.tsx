"use client";

import clsx from "clsx";
import {
  Activity,
  ArrowLeftRight,
  BookOpen,
  Boxes,
  FileCheck,
  History,
  Regex,
  Route,
  Signpost,
  type LucideIcon,
} from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { KIND_PAGES } from "./kinds";
import { Anchor, useHref } from "./links";

/** `views` are the addresses of the page's other tabs. */
type Entry = [label: string, path: string, icon: LucideIcon, views?: string[]];

export const NAVIGATION = {
  Diagnose: [
    ["Overview", "/", Activity],
    ["Trace", "/trace", Route],
    ["Routes", "/routes", Signpost, ["/route-map"]],
    ["Resources", "/ingresses", Boxes, Object.values(KIND_PAGES).map(({ path }) => path)],
    ["History", "/history", History],
  ],
  Tools: [
    ["Validate", "/validate", FileCheck],
    ["Rewrite playground", "/playground", Regex],
    ["Migrate", "/migrate", ArrowLeftRight],
    ["Check reference", "/checks", BookOpen],
  ],
} satisfies Record<string, Entry[]>;

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const pathname = usePathname();
  const href = useHref();
  return (
    <nav aria-label="Pages" className="space-y-4">
      {Object.entries<Entry[]>(NAVIGATION).map(([group, pages]) => (
        <div key={group}>
          <p className="px-2.5 pb-1 text-xs font-medium text-muted">{group}</p>
          <ul className="space-y-px">
            {pages.map(([label, path, Icon, views = []]) => {
              const isCurrent = path === pathname || views.includes(pathname);
              return (
                <li key={path}>
                  <Anchor
                    href={href(path)}
                    onClick={onNavigate}
                    aria-current={isCurrent ? "page" : undefined}
                    className={clsx(
                      "flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium",
                      isCurrent ? "bg-accent-soft text-accent" : "hover:bg-hover",
                    )}
                  >
                    <Icon
                      aria-hidden
                      className={clsx("size-4 shrink-0", !isCurrent && "text-muted")}
                    />
                    {label}
                  </Anchor>
                </li>
              );
            })}
          </ul>
        </div>
      ))}
    </nav>
  );
}
