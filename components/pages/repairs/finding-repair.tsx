"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request, type ApiError } from "@/components/data/api";
import { useCluster } from "@/components/data/hooks";
import { Anchor, useHref } from "@/components/shell/links";
import { Age } from "@/components/ui/age";
import { Notice } from "@/components/ui/notice";
import { lookOf } from "@/components/views/repair-look";
import { isMoving, type Repair } from "@/lib/repair/types";
import { REPAIR_POLL_MS } from "./repair-panel";
import { repairOf } from "./select-repairs";

/** A finding's last repair. The history is too costly to read again on every change of the cluster. */
export function useRepairOf(finding: string, isReported: boolean): Repair | undefined {
  const { base } = useCluster();
  const { data } = useQuery<Repair | null, ApiError>({
    queryKey: ["repair-of", base, finding, isReported],
    queryFn: async () => repairOf(await request<Repair[]>(`${base}/repairs`), finding) ?? null,
    refetchInterval: ({ state }) => (state.data && isMoving(state.data) ? REPAIR_POLL_MS : false),
    gcTime: 0,
  });
  return data ?? undefined;
}

/** Its change is stored, or may be, so making it again would not help. */
export function stillStands(repair: Repair): boolean {
  return isMoving(repair) || repair.state === "unresolved";
}

export function FindingRepair({ repair }: { repair: Repair }): ReactNode {
  const href = useHref();
  const { tone, word } = lookOf(repair);
  return (
    <Notice tone={tone} title={isMoving(repair) ? "Under repair" : `Its last repair: ${word}`}>
      <p>
        {repair.title}, by {repair.user} <Age at={repair.at} />. {repair.message}
      </p>
      <Anchor href={href("/history", { repair: repair.id })} className="link">
        Open the repair
      </Anchor>
    </Notice>
  );
}
