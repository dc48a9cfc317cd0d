"use client";

import { Network, Rows3 } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useListState } from "@/components/data/hooks";
import { Panel, Split } from "@/components/shell/split";
import { Tabs } from "@/components/shell/tabs";
import { Page } from "@/components/ui/page";
import { SearchBox } from "@/components/ui/search-box";
import { useFixPanel } from "../repairs/use-fix-panel";
import { REQUEST, Traced } from "../trace";
import { UrlForm } from "../url-form";

const VIEWS = [
  { title: "Table", path: "/routes", icon: Rows3 },
  { title: "Map", path: "/route-map", icon: Network },
];

/** What the table and the map have in common. */
export function Routes({ children }: { children: ReactNode }): ReactNode {
  const list = useListState();
  const [{ url, method, headers }, setRequest] = useQueryStates(REQUEST, { history: "push" });
  const fix = useFixPanel();
  const traced = url && (
    <Panel key={url} title="Trace" onClose={() => setRequest(null)}>
      <Traced url={url} method={method} headers={headers} onPreview={fix.preview} />
    </Panel>
  );
  return (
    <Split panel={fix.panel || traced}>
      <Page
        title="Routes"
        description="Every host and path, worst first, and what the backend receives."
      >
        <Tabs
          label="Views"
          tabs={VIEWS}
          params={{ q: list.q, url, method: method !== "GET" && method, headers }}
        />
        <div className="flex flex-wrap gap-2">
          <SearchBox label="Search hosts, paths, Services" value={list.q} onChange={list.setQ} />
          <UrlForm
            current={{ url, method, headers, saw: "" }}
            onSubmit={(request) => {
              fix.close();
              void setRequest(request);
            }}
          />
        </div>
        {children}
      </Page>
    </Split>
  );
}
