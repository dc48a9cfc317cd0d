"use client";

import type { ReactNode } from "react";
import { useListState, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Badge } from "@/components/ui/badge";
import { Breakable } from "@/components/ui/breakable";
import { Card } from "@/components/ui/card";
import { Pager, Table } from "@/components/ui/table";
import { useSteadyRows } from "@/components/ui/use-steady-rows";
import { LinkTo } from "@/components/views/links";
import { Mappings } from "@/components/views/mappings";
import { Backends, HostAndPath, routeKey, shortControllerName } from "@/components/views/route";
import { RuleStatusBadges } from "@/components/views/rule-status";
import type { RouteRow, RoutesView } from "@/lib/server/views/routes";
import { qualifiedName } from "@/lib/snapshot/refs";
import { NothingListed, PartialList } from "../list-states";

const COLUMNS = ["Status", "Host and path", "Mapping", "Backend", "Source"];
const WIDTHS = ["8.25rem", "28%", undefined, "17%", "19%"];

export function RouteTable(): ReactNode {
  const list = useListState();
  const query = useView<RoutesView>("/views/routes", list.params, { keepPrevious: true });
  return (
    <>
      <PartialList view={query.data} />
      <Card>
        <WhenLoaded query={query}>
          {({ rows, total, unseen }) => (
            <>
              {total === 0 && <NothingListed what="routes" list={list} unseen={unseen} />}
              {rows.length > 0 && <Rows key={JSON.stringify(list.params)} rows={rows} />}
              <Pager {...list.pager} total={total} />
            </>
          )}
        </WhenLoaded>
      </Card>
    </>
  );
}

function Rows({ rows }: { rows: RouteRow[] }): ReactNode {
  const steady = useSteadyRows(rows, routeKey);
  return (
    <Table label="Routes" columns={COLUMNS} widths={WIDTHS}>
      {steady.map(({ key, item: route, gone, events }) => {
        const { rule, match, state, status, reason, controller, rewrite } = route;
        return (
          <tr key={key} className="align-baseline" {...events}>
            <td title={reason}>
              <span className="flex flex-wrap items-center gap-x-1">
                <RuleStatusBadges state={state} status={status} />
              </span>
            </td>
            <td>
              <HostAndPath rule={rule} />{" "}
              {gone ? (
                <Badge>No longer on this page</Badge>
              ) : (
                (match === "exact" || match === "regex") && <Badge>{match}</Badge>
              )}
              {rewrite && (
                <p className="text-xs text-muted">
                  Rewrite <code className="code text-ink">{rewrite}</code>
                </p>
              )}
            </td>
            <td>
              <Mappings compact mappings={route.mappings} sent={route.sent} />
            </td>
            <td>
              <Backends rule={rule} />
            </td>
            <td>
              <LinkTo data-row to={{ object: rule.source }} className="code">
                <Breakable text={qualifiedName(rule.source)} />
              </LinkTo>
              <p title={controller} className="truncate text-xs text-muted">
                {rule.source.kind}
                {controller && ` · ${shortControllerName(controller)}`}
              </p>
            </td>
          </tr>
        );
      })}
    </Table>
  );
}
