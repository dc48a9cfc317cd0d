"use client";

import { BellOff, CircleCheck, CircleDashed, SearchX, Wrench } from "lucide-react";
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useCluster, useListState, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { ShareButton } from "@/components/report/share-button";
import { KIND_PAGES } from "@/components/shell/kinds";
import { Anchor, useHref } from "@/components/shell/links";
import { Split } from "@/components/shell/split";
import { Button, buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { SearchBox } from "@/components/ui/search-box";
import { Pager } from "@/components/ui/table";
import { FindingList } from "@/components/views/finding-list";
import { NotCheckedList } from "@/components/views/not-checked";
import { SEVERITIES } from "@/lib/checks/types";
import { ALL_SAFE, type FixRequest } from "@/lib/repair/types";
import type { OverviewView } from "@/lib/server/views/overview";
import { count, listOf } from "@/lib/shared/text";
import { ConfirmPanel } from "../repairs/confirm-panel";
import { RepairPanel } from "../repairs/repair-panel";
import { FindingPanel } from "./finding-panel";
import { Health } from "./health";
import { TraceBox } from "./trace-box";

const FILTERS = {
  severity: parseAsStringLiteral(SEVERITIES),
  silenced: parseAsBoolean,
  q: parseAsString,
  page: parseAsString,
};
const SELECTION = {
  finding: parseAsString,
  fix: parseAsString,
  repair: parseAsString,
  undo: parseAsString,
};
const NOTHING = { finding: null, fix: null, repair: null, undo: null };

export function Overview(): ReactNode {
  const { name, namespace } = useCluster();
  const list = useListState();
  const [{ severity, silenced }, setFilters] = useQueryStates(FILTERS);
  const [selection, select] = useQueryStates(SELECTION, { history: "push" });
  const params = { ...list.params, severity, silenced };
  const query = useView<OverviewView>("/views/overview", params, { keepPrevious: true });
  const summary = query.data;
  const isOpen = selection.finding || selection.fix || selection.repair;

  const fixAll = summary && summary.safeFixes > 0 && (
    <Button
      tone={isOpen ? "plain" : "primary"}
      icon={Wrench}
      onClick={() => select({ ...NOTHING, fix: ALL_SAFE })}
    >
      Fix all safe ({summary.safeFixes})
    </Button>
  );
  const place = namespace ? `the namespace ${namespace}` : `the context ${name}`;
  const description = summary
    ? `${routeCounts(summary)}${summary.unseen ? " visible" : ""} in ${place}`
    : `Checking ${place}`;

  return (
    <Split
      panel={
        isOpen && (
          <Details
            listed={{ namespace, q: params.q || undefined, severity: severity ?? undefined }}
          />
        )
      }
    >
      <Page
        title="Overview"
        description={description}
        actions={
          <>
            {!isOpen && <ShareButton cluster={name} scope={{ namespace }} />}
            {fixAll}
          </>
        }
      >
        <TraceBox />
        <WhenLoaded query={query}>
          {(page) => (
            <>
              <Health
                list={page}
                severity={severity}
                onSeverity={(chosen) => setFilters({ severity: chosen, page: null })}
              />
              <Card>
                <div className="flex flex-wrap items-center justify-between gap-2 border-b p-2">
                  <SearchBox label="Search findings" value={list.q} onChange={list.setQ} />
                  {(page.silenced > 0 || silenced) && (
                    <Button
                      tone={silenced ? "plain" : "ghost"}
                      icon={BellOff}
                      onClick={() => setFilters({ silenced: silenced ? null : true, page: null })}
                    >
                      {silenced ? "Hide" : "Show"} {page.silenced} silenced
                    </Button>
                  )}
                </div>
                {page.findings.length > 0 ? (
                  <FindingList
                    key={JSON.stringify(params)}
                    findings={page.findings}
                    selected={selection.finding}
                    onSelect={(finding) => select({ ...NOTHING, finding })}
                  />
                ) : page.total > 0 ? null : severity || list.params.q ? (
                  <Empty
                    icon={SearchX}
                    title="No findings match"
                    action={<Button onClick={() => setFilters(null)}>Clear the filters</Button>}
                  />
                ) : (
                  <NoFindings page={page} />
                )}
                <Pager {...list.pager} total={page.total} />
              </Card>
              {page.notChecked.length > 0 && (
                <Card title={<span id="not-checked">Not checked</span>}>
                  <NotCheckedList items={page.notChecked} />
                </Card>
              )}
            </>
          )}
        </WhenLoaded>
      </Page>
    </Split>
  );
}

function routeCounts({ routes }: OverviewView): string {
  const counts = routes.map(({ kind, total }) => count(total, kind, KIND_PAGES[kind].title));
  return listOf(counts) || "No routes";
}

/** "Fix all safe" covers what is `listed`. */
function Details({ listed }: { listed: Omit<FixRequest, "fix"> }): ReactNode {
  const [{ finding, fix, repair }, select] = useQueryStates(SELECTION, { history: "push" });
  const close = (): void => void select(NOTHING);
  if (repair) return <RepairPanel key={repair} id={repair} onClose={close} />;
  if (fix)
    return (
      <ConfirmPanel
        key={fix}
        action="Apply"
        path="/repairs"
        body={fix === ALL_SAFE ? { fix, ...listed } : { fix }}
        back={
          finding ? { label: "Back to the finding", go: () => select({ fix: null }) } : undefined
        }
        onClose={close}
        onDone={({ id }) => select({ fix: null, repair: id }, { history: "replace" })}
      />
    );
  return (
    finding && (
      <FindingPanel
        key={finding}
        id={finding}
        onPreview={(id) => select({ fix: id })}
        onClose={close}
      />
    )
  );
}

/** Green only when every check ran on current data. */
function NoFindings({ page }: { page: OverviewView }): ReactNode {
  const { status } = useCluster();
  const href = useHref();
  const action = (
    <Anchor href={href("/trace")} className={buttonClass()}>
      Trace a URL
    </Anchor>
  );
  if (status.partial)
    return (
      <Empty icon={CircleDashed} title="No findings so far">
        The cluster is still being read, so there may be faults that are not shown.
      </Empty>
    );
  if (status.connection !== "live")
    return (
      <Empty icon={CircleDashed} title="No findings when last connected">
        The cluster may have changed since.
      </Empty>
    );

  if (page.noSuchNamespace)
    return (
      <Empty icon={CircleDashed} title="There is no such namespace">
        Choose another above. Nothing was checked.
      </Empty>
    );
  if (page.notChecked.length > 0 || page.unseen)
    return (
      <Empty icon={CircleDashed} title="No findings in what could be checked" action={action}>
        Some objects could not be read, so there may be faults that are not shown.
      </Empty>
    );
  if (page.silenced > 0)
    return <Empty icon={BellOff} title="No findings but the silenced ones" action={action} />;
  return (
    <Empty icon={CircleCheck} tone="ok" title="All healthy" action={action}>
      Every check ran and found nothing. This page updates by itself.
    </Empty>
  );
}
