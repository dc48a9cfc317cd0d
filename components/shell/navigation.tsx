"use client";

import clsx from "clsx";
import {
  Activity,
  ArrowLeftRight,
  BookOpen,
  Boxes,
  DoorOpen,
  FileCheck,
  History,
  Network,
  Regex,
  Route,
  Server,
  Signpost,
  Tags,
  type LucideIcon,
} from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Anchor, KIND_PAGES, useHref } from "./links";

const GROUPS: Record<string, [label: string, path: string, icon: LucideIcon][]> = {
  Diagnose: [
    ["Overview", "/", Activity],
    ["Trace", "/trace", Route],
    ["Routes", "/routes", Signpost],
    ["Route map", "/route-map", Network],
    ["History", "/history", History],
  ],
  Resources: [
    ["Ingresses", KIND_PAGES.Ingress, DoorOpen],
    ["IngressClasses", KIND_PAGES.IngressClass, Tags],
    ["Services", KIND_PAGES.Service, Server],
    ["RayClusters", KIND_PAGES.RayCluster, Boxes],
  ],
  Tools: [
    ["Validate", "/validate", FileCheck],
    ["Rewrite playground", "/playground", Regex],
    ["Compare controllers", "/compare", ArrowLeftRight],
    ["Check reference", "/checks", BookOpen],
  ],
};

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const pathname = usePathname();
  const href = useHref();
  return (
    <nav aria-label="Pages" className="space-y-4">
      {Object.entries(GROUPS).map(([group, pages]) => (
        <div key={group}>
          <p className="px-2.5 pb-1 text-xs font-medium text-muted">{group}</p>
          <ul className="space-y-px">
            {pages.map(([label, path, Icon]) => (
              <li key={path}>
                <Anchor
                  href={href(path)}
                  onClick={onNavigate}
                  aria-current={path === pathname ? "page" : undefined}
                  className={clsx(
                    "flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium",
                    path === pathname ? "bg-accent-soft text-accent" : "hover:bg-hover",
                  )}
                >
                  <Icon
                    aria-hidden
                    className={clsx("size-4 shrink-0", path !== pathname && "text-muted")}
                  />
                  {label}
                </Anchor>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}
