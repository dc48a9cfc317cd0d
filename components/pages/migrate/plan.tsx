"use client";

import { useQuery } from "@tanstack/react-query";
import { ArrowLeftRight } from "lucide-react";
import type { ReactNode } from "react";
import { request, type ApiError, type Params } from "@/components/data/api";
import { liveKey, useCluster, type ListState } from "@/components/data/hooks";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Empty } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/table";
import { DiffVerdict } from "@/components/views/diff-verdict";
import type { HostProgress } from "@/lib/migrate/progress";
import type { MigratedHost } from "@/lib/migrate/types";
import type { PlanView } from "@/lib/server/views/migration";
import { count } from "@/lib/shared/text";
import { HOST_STATES, HostCard } from "./host-card";
import { Manifests } from "./manifests";

interface Props {
  plan: PlanView;
  params: Params;
  pager: ListState["pager"];
  onPreview: () => void;
}

export function Plan({ plan, params, pager, onPreview }: Props): ReactNode {
  const { base } = useCluster();
  const hosts = plan.hosts.map(({ host, ingresses, objects, gateway, via }) => ({
    host,
    ingresses,
    objects,
    gateway,
    via,
  }));
  // The plan is too costly to follow the cluster, so only the hosts on screen do.
  const progress = useQuery<HostProgress[], ApiError>({
    queryKey: [...liveKey(base), "/migrate/progress", hosts],
    queryFn: ({ signal }) => request(`${base}/migrate/progress`, { hosts }, { signal }),
  });
  if (plan.total === 0)
    return (
      <Card>
        <Empty icon={ArrowLeftRight} title="Nothing to migrate">
          No Ingress in sight is served by ingress-nginx.
        </Empty>
      </Card>
    );
  return (
    <>
      <Summary plan={plan} params={params} onPreview={onPreview} />
      {progress.error && (
        <Notice tone="warning" title="The progress could not be read">
          {progress.error.message}
        </Notice>
      )}
      {plan.hosts.map((host, index) => (
        <HostCard key={host.host} host={host} progress={progress.data?.[index]} />
      ))}
      {(plan.total > pager.size || pager.page > 1) && <Pager {...pager} total={plan.total} />}
    </>
  );
}

function Summary({ plan, params, onPreview }: Omit<Props, "pager">): ReactNode {
  const { target, total, counts, objects, notes, proof, totals } = plan;
  const states = Object.keys(HOST_STATES) as MigratedHost["state"][];
  return (
    <Card
      title={`${count(total, "host")} to ${target}`}
      action={
        <Button tone="primary" disabled={objects === 0} onClick={onPreview}>
          Preview the migration
        </Button>
      }
    >
      <div className="space-y-2 p-3">
        <p className="flex flex-wrap gap-2">
          {states
            .filter((state) => counts[state] > 0)
            .map((state) => (
              <Badge key={state} tone={HOST_STATES[state].tone}>
                {HOST_STATES[state].word}: {counts[state]}
              </Badge>
            ))}
        </p>
        {objects > 0 && <Manifests plan={plan} params={params} />}
        <Disclosure summary="The proof, over all requests">
          <DiffVerdict diff={proof} totals={totals} />
        </Disclosure>
        {notes.length > 0 && (
          <Disclosure summary={`Notes for every host (${notes.length})`}>
            <ul className="list-disc space-y-1 pl-9 wrap-anywhere text-muted">
              {notes.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          </Disclosure>
        )}
      </div>
    </Card>
  );
}
