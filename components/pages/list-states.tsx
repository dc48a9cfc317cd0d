"use client";

import { EyeOff, Inbox, SearchX } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useCluster, type ListState } from "@/components/data/hooks";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";

interface Props {
  what: string;
  list: ListState;
  unseen?: string;
}

/** Filtered out, not visible and truly none are three different things. */
export function NothingListed({ what, list, unseen }: Props): ReactNode {
  const { namespace, session } = useCluster();
  const [, setNamespace] = useQueryState("namespace");
  if (list.q)
    return (
      <Empty
        icon={SearchX}
        title={`No ${what} match`}
        action={<Button onClick={() => list.setQ("")}>Clear the search</Button>}
      >
        {unseen}
      </Empty>
    );
  if (unseen)
    return (
      <Empty icon={EyeOff} title={`No ${what} are visible`}>
        <p>{unseen}</p>
        <p>Some may exist all the same.</p>
      </Empty>
    );
  return (
    <Empty
      icon={Inbox}
      title={namespace ? `No ${what} in ${namespace}` : `No ${what} in this cluster`}
      action={
        namespace &&
        !session.namespace && (
          <Button onClick={() => setNamespace(null)}>Show all namespaces</Button>
        )
      }
    >
      New ones appear here by themselves.
    </Empty>
  );
}

export function PartialList({ view }: { view?: { total: number; unseen?: string } }): ReactNode {
  if (!view?.unseen || view.total === 0) return null;
  return (
    <Notice tone="neutral" title="There may be more than is listed">
      {view.unseen}
    </Notice>
  );
}
