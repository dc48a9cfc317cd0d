"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useListState, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Pager } from "@/components/ui/table";
import { FindingList } from "@/components/views/finding-list";
import type { MapHost, RouteMapView } from "@/lib/server/views/route-map";
import { NothingListed, PartialList } from "../list-states";
import { HostMap, MAP_COLUMNS } from "./host-map";

const HOSTS_PER_PAGE = 15;
const PATHS_PER_PAGE = 40;

export function RouteMap(): ReactNode {
  const [{ host }, setStart] = useQueryStates(
    { host: parseAsString, page: parseAsString },
    { history: "push" },
  );
  const list = useListState(host ? PATHS_PER_PAGE : HOSTS_PER_PAGE);
  const query = useView<RouteMapView>(
    "/views/route-map",
    { ...list.params, host },
    { keepPrevious: true },
  );
  return (
    <>
      {host && (
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <span className="min-w-0 wrap-anywhere">Only {host}</span>
          <Button icon={X} onClick={() => setStart(null)}>
            Show all hosts
          </Button>
        </p>
      )}
      <PartialList view={query.data} />
      {query.data && query.data.shared.length > 0 && (
        <Card title="At the controller, in front of these routes">
          <FindingList findings={query.data.shared} />
        </Card>
      )}
      <Card>
        <WhenLoaded query={query}>
          {({ hosts, total, unseen }) => (
            <>
              {total === 0 && (
                <NothingListed
                  what={host ? `routes of ${host}` : "routes"}
                  list={list}
                  unseen={unseen}
                />
              )}
              {hosts.length > 0 && <Hosts hosts={hosts} />}
              <Pager {...list.pager} total={total} />
            </>
          )}
        </WhenLoaded>
      </Card>
    </>
  );
}

function Hosts({ hosts }: { hosts: MapHost[] }): ReactNode {
  return (
    <>
      <div
        aria-hidden
        className={clsx(
          MAP_COLUMNS,
          "border-b bg-sunken px-4 py-1.5 text-xs font-medium text-muted @max-3xl:hidden",
        )}
      >
        <span className="col-span-2">Host, worst first</span>
        <span className="col-span-2">Path</span>
        <span>Service</span>
      </div>
      <ul aria-label="Hosts" className="divide-y">
        {hosts.map((entry) => (
          <HostMap key={entry.host} host={entry} />
        ))}
      </ul>
    </>
  );
}
