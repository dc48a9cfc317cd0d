"use client";

import type { ReactNode } from "react";
import { useView } from "@/components/data/hooks";
import { KIND_PAGES } from "@/components/shell/kinds";
import { Tabs } from "@/components/shell/tabs";

/** Kinds that the cluster lacks take no room. */
export function KindTabs({ current }: { current: string }): ReactNode {
  const { data: kinds = ["Ingress", "IngressClass", "Service"] } =
    useView<string[]>("/views/kinds");
  const tabs = Object.entries(KIND_PAGES)
    .filter(([kind]) => kinds.includes(kind) || kind === current)
    .map(([, page]) => page);
  return <Tabs label="Kinds" tabs={tabs} />;
}
