"use client";

import { useQuery } from "@tanstack/react-query";
import { History as HistoryIcon } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { request, type ApiError } from "@/components/data/api";
import { liveKey, useCluster, useListState, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Anchor, useHref } from "@/components/shell/links";
import { Split } from "@/components/shell/split";
import { Age } from "@/components/ui/age";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { SearchBox } from "@/components/ui/search-box";
import { ShowMore } from "@/components/ui/show-more";
import { Pager, Table } from "@/components/ui/table";
import { useSteadyRows } from "@/components/ui/use-steady-rows";
import { ObjectName } from "@/components/views/links";
import { RepairBadge } from "@/components/views/repair";
import { isMoving, type Repair } from "@/lib/repair/types";
import { urlSearchedFor } from "@/lib/routing/paste";
import type { SearchView } from "@/lib/server/views/search";
import { count } from "@/lib/shared/text";
import { NothingListed } from "../list-states";
import { RowLink } from "../row-link";
import { REPAIR_POLL_MS, RepairPanel } from "./repair-panel";
import { searchRepairs } from "./select-repairs";

export function History(): ReactNode {
  const { base } = useCluster();
  const href = useHref();
  const list = useListState();
  const [{ repair: selected }, setState] = useQueryStates(
    { repair: parseAsString, undo: parseAsString },
    { history: "push" },
  );
  const select = (repair: string | null): void => void setState({ repair, undo: null });
  const query = useQuery<Repair[], ApiError>({
    queryKey: [...liveKey(base), "/repairs"],
    queryFn: () => request(`${base}/repairs`),
    refetchInterval: ({ state }) => (state.data?.some(isMoving) ? REPAIR_POLL_MS : false),
  });
  const { q, offset, limit } = list.params;
  const enabled = urlSearchedFor(q) !== undefined;
  const byUrl = useView<SearchView>("/views/search", { q, limit: 1000 }, { enabled });

  return (
    <Split
      panel={selected && <RepairPanel key={selected} id={selected} onClose={() => select(null)} />}
    >
      <Page title="History" description="Every repair, who made it and why, and the way back.">
        <SearchBox label="Search repairs" value={list.q} onChange={list.setQ} />
        <UnreadableRecords repairs={query.data ?? []} />
        <Card>
          <WhenLoaded query={query}>
            {(entries) => {
              const all = entries.filter(({ state }) => state !== "unreadable");
              const repairs = searchRepairs(all, list.params, byUrl.data?.objects);
              if (all.length === 0)
                return (
                  <Empty
                    icon={HistoryIcon}
                    title={entries.length > 0 ? "No repairs that can be read" : "No repairs yet"}
                    action={
                      <Anchor href={href("/")} className={buttonClass()}>
                        See the findings
                      </Anchor>
                    }
                  >
                    A fix that you apply is listed here, and can be undone.
                  </Empty>
                );
              if (repairs.length === 0) return <NothingListed what="repairs" list={list} />;
              return (
                <>
                  <RepairTable
                    repairs={repairs.slice(offset, offset + limit)}
                    selected={selected}
                    onSelect={select}
                  />
                  <Pager {...list.pager} total={repairs.length} />
                </>
              );
            }}
          </WhenLoaded>
        </Card>
      </Page>
    </Split>
  );
}

function UnreadableRecords({ repairs }: { repairs: Repair[] }): ReactNode {
  const unreadable = repairs.filter(({ state }) => state === "unreadable");
  if (unreadable.length === 0) return null;
  return (
    <Notice tone="warning" title={`${count(unreadable.length, "record")} cannot be read`}>
      <ShowMore items={unreadable} first={5}>
        {(shown) => shown.map(({ id, message }) => <p key={id}>{message}</p>)}
      </ShowMore>
    </Notice>
  );
}

interface TableProps {
  repairs: Repair[];
  selected: string | null;
  onSelect: (id: string) => void;
}

function RepairTable({ repairs, selected, onSelect }: TableProps): ReactNode {
  const href = useHref();
  const rows = useSteadyRows(repairs, ({ id }) => id);
  return (
    // Where five columns would not fit, the title takes a line and the other cells flow below it.
    <div className="@max-3xl:[&_td]:h-auto @max-3xl:[&_td]:border-0 @max-3xl:[&_td]:p-0 @max-3xl:[&_thead]:hidden">
      <Table label="Repairs" columns={["State", "Repair", "Object", "By", "When"]}>
        {rows.map(({ key: id, item: repair, events }) => (
          <tr
            key={id}
            data-selected={id === selected}
            className="flex-wrap items-baseline gap-x-3 gap-y-1 px-3 py-2 wrap-anywhere @max-3xl:flex @max-3xl:not-last:border-b"
            {...events}
          >
            <td className="@3xl:w-0">
              <RepairBadge repair={repair} />
            </td>
            <td className="-order-1 basis-full @3xl:w-2/5">
              <RowLink
                href={href("/history", { repair: id })}
                selected={id === selected}
                onOpen={() => onSelect(id)}
              >
                {repair.title}
              </RowLink>
            </td>
            <td className="order-1 basis-full @3xl:w-1/3">
              <Targets repair={repair} />
            </td>
            <td className="@3xl:min-w-36">{repair.user}</td>
            <td className="text-muted">
              <Age at={repair.at} />
            </td>
          </tr>
        ))}
      </Table>
    </div>
  );
}

function Targets({
  repair: {
    writes: [first, ...rest],
  },
}: {
  repair: Repair;
}): ReactNode {
  return (
    <>
      {first && <ObjectName object={first.object} />}
      {rest.length > 0 && <span className="text-xs text-muted"> +{rest.length}</span>}
    </>
  );
}
