"use client";

import clsx from "clsx";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useListState, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { KIND_PAGES } from "@/components/shell/kinds";
import { useHref } from "@/components/shell/links";
import { Split } from "@/components/shell/split";
import { Badge, ToneIcon } from "@/components/ui/badge";
import { Breakable } from "@/components/ui/breakable";
import { Card } from "@/components/ui/card";
import { Page } from "@/components/ui/page";
import { SearchBox } from "@/components/ui/search-box";
import { SEVERITY_WORDS, SeverityCounts } from "@/components/ui/severity";
import { Pager, Table } from "@/components/ui/table";
import { useSteadyRows } from "@/components/ui/use-steady-rows";
import type { ListedKind } from "@/lib/server/views/facts";
import type { ObjectRow, ObjectsView } from "@/lib/server/views/objects";
import { qualifiedName } from "@/lib/snapshot/refs";
import { NothingListed, PartialList } from "../list-states";
import { RowLink } from "../row-link";
import { FactPanel } from "./fact-panel";
import { Fact } from "./facts";
import { KindTabs } from "./kind-tabs";
import { ObjectPanel } from "./object-panel";

const SELECTION = { object: parseAsString, fact: parseAsString };

export function ObjectList({ kind }: { kind: ListedKind }): ReactNode {
  const { title, columns } = KIND_PAGES[kind];
  const list = useListState();
  const [{ object: selected }, select] = useQueryStates(SELECTION, { history: "push" });
  const query = useView<ObjectsView>(
    "/views/objects",
    { ...list.params, kind },
    { keepPrevious: true },
  );
  return (
    <Split panel={selected && <Details kind={kind} id={selected} />}>
      <Page
        title={title}
        description={
          query.data
            ? `${query.data.total.toLocaleString("en")} listed, worst first`
            : "Worst first"
        }
      >
        <KindTabs current={kind} />
        <SearchBox
          label={columns.includes("Hosts") ? "Search by name or host" : "Search by name"}
          value={list.q}
          onChange={list.setQ}
        />
        <PartialList view={query.data} />
        <Card>
          <WhenLoaded query={query}>
            {({ rows, total, unseen }) =>
              total === 0 ? (
                <NothingListed what={title} list={list} unseen={unseen} />
              ) : (
                <>
                  <ObjectTable
                    key={JSON.stringify(list.params)}
                    kind={kind}
                    rows={rows}
                    selected={selected}
                    onSelect={(object) => select({ object, fact: null })}
                  />
                  <Pager {...list.pager} total={total} />
                </>
              )
            }
          </WhenLoaded>
        </Card>
      </Page>
    </Split>
  );
}

function Details({ kind, id }: { kind: ListedKind; id: string }): ReactNode {
  const [{ fact }, select] = useQueryStates(SELECTION, { history: "push" });
  const [name = "", namespace] = id.split("/").reverse();
  const props = { object: { kind, namespace, name }, onClose: () => select(null) };
  return fact ? (
    <FactPanel
      key={`${id} ${fact}`}
      {...props}
      label={fact}
      onBack={() => select({ fact: null })}
    />
  ) : (
    <ObjectPanel key={id} {...props} />
  );
}

interface TableProps {
  kind: ListedKind;
  rows: ObjectRow[];
  selected: string | null;
  onSelect: (id: string) => void;
}

function ObjectTable({ kind, rows, selected, onSelect }: TableProps): ReactNode {
  const href = useHref();
  const steady = useSteadyRows(rows, ({ object }) => qualifiedName(object));
  // Beside the details there is room for the names alone.
  const columns = selected ? [] : KIND_PAGES[kind].columns;
  return (
    // A phone has no more room either.
    <div className="@max-2xl:[&_tr>:nth-child(n+3)]:hidden">
      <Table label={KIND_PAGES[kind].title} columns={["Name", "Findings", ...columns]}>
        {steady.map(({ key: id, item: { object, counts, shared, facts }, gone, events }) => (
          <tr key={id} data-selected={id === selected} {...events}>
            <td className={clsx("min-w-44", gone && "line-through")}>
              <RowLink
                href={href(KIND_PAGES[kind].path, { object: id })}
                selected={id === selected}
                onOpen={() => onSelect(id)}
              >
                {object.namespace && (
                  <span className="font-normal text-muted">{object.namespace}/</span>
                )}
                <wbr />
                <Breakable text={object.name} />
              </RowLink>
            </td>
            <td>
              {gone ? (
                <Badge>No longer on this page</Badge>
              ) : (
                <RowHealth counts={counts} shared={shared} />
              )}
            </td>
            {columns.map((column) => (
              <td key={column}>
                <Fact id={id} label={column} fact={facts[column]} />
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </div>
  );
}

function RowHealth({ counts, shared }: Pick<ObjectRow, "counts" | "shared">): ReactNode {
  const hasOwn = Object.values(counts).some((found) => found > 0);
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-0.5 text-xs text-muted">
      {hasOwn ? <SeverityCounts counts={counts} /> : !shared && "None"}
      {shared && (
        <span className="flex items-center gap-1 whitespace-nowrap">
          <ToneIcon tone={shared} className="size-3" />
          <span className="sr-only">{SEVERITY_WORDS[shared]}</span> via controller
        </span>
      )}
    </span>
  );
}
