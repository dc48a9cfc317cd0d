"use client";

import { ListRestart } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useListState, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Anchor, useHref } from "@/components/shell/links";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Page } from "@/components/ui/page";
import { SearchBox } from "@/components/ui/search-box";
import { Pager, Table } from "@/components/ui/table";
import { ObjectName } from "@/components/views/links";
import { HostAndPath } from "@/components/views/route";
import type { Rule } from "@/lib/route-kinds/types";
import type { RoutesView } from "@/lib/server/views/routes";
import { uniqueBy } from "@/lib/shared/collections";
import { NothingListed } from "../list-states";
import { parseRuleAddress, playgroundParams } from "./address";
import { RuleEditor } from "./rule-editor";

const COLUMNS = ["Choose a rule", "Path type", "Rewrite", "Source"];
const WIDTHS = [undefined, "10.5rem", "12%", "30%"];

export function Playground(): ReactNode {
  const href = useHref();
  const [rule] = useQueryState("rule");
  const address = parseRuleAddress(rule);
  const actions = address && (
    <Anchor href={href("/playground")} className={buttonClass()}>
      <ListRestart aria-hidden className="size-4" />
      Choose another rule
    </Anchor>
  );
  return (
    <Page
      title="Rewrite playground"
      description="Change a path or its rewrite and see what the backend would receive. Nothing is written."
      actions={actions}
    >
      {address ? <RuleEditor key={rule} address={address} /> : <RulePicker />}
    </Page>
  );
}

function RulePicker(): ReactNode {
  const href = useHref();
  const linkTo = (rule: Rule): string => href("/playground", playgroundParams(rule));
  const list = useListState();
  const query = useView<RoutesView>("/views/routes", list.params, { keepPrevious: true });
  return (
    <>
      <SearchBox label="Search for a rule to start from" value={list.q} onChange={list.setQ} />
      <Card>
        <WhenLoaded query={query}>
          {({ rows, total, unseen }) =>
            total === 0 ? (
              <NothingListed what="rules" list={list} unseen={unseen} />
            ) : (
              <>
                <Table label="Rules" columns={COLUMNS} widths={WIDTHS}>
                  {uniqueBy(
                    rows.filter(({ rule }) => !rule.isDefault),
                    ({ rule }) => linkTo(rule),
                  ).map(({ rule, rewrite }) => (
                    <tr key={linkTo(rule)}>
                      <td>
                        <Anchor
                          data-row
                          href={linkTo(rule)}
                          className="quiet-link code block py-[3px] font-medium text-accent"
                        >
                          <HostAndPath rule={rule} />
                        </Anchor>
                      </td>
                      <td className="text-xs">{rule.pathType}</td>
                      <td className="code">{rewrite}</td>
                      <td>
                        <ObjectName object={rule.source} />
                      </td>
                    </tr>
                  ))}
                </Table>
                <Pager {...list.pager} total={total} />
              </>
            )
          }
        </WhenLoaded>
      </Card>
    </>
  );
}
