"use client";

import { Network, Rows3 } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useListState } from "@/components/data/hooks";
import { Panel, Split } from "@/components/shell/split";
import { Tabs } from "@/components/shell/tabs";
import { Page } from "@/components/ui/page";
import { SearchBox } from "@/components/ui/search-box";
import { Traced } from "../trace";
import { UrlForm } from "../url-form";

const VIEWS = [
  { title: "Table", path: "/routes", icon: Rows3 },
  { title: "Map", path: "/route-map", icon: Network },
];

/** What the table and the map have in common. */
export function Routes({ children }: { children: ReactNode }): ReactNode {
  const list = useListState();
  const [url, setUrl] = useQueryState("url", { history: "push" });
  const panel = url && (
    <Panel key={url} title="Trace" onClose={() => setUrl(null)}>
      <Traced url={url} />
    </Panel>
  );
  return (
    <Split panel={panel}>
      <Page
        title="Routes"
        description="Every host and path, whether it works, and what the backend receives."
      >
        <Tabs label="Views" tabs={VIEWS} params={{ q: list.q, url }} />
        <div className="flex flex-wrap gap-2">
          <SearchBox label="Search hosts, paths, Services" value={list.q} onChange={list.setQ} />
          <UrlForm url={url ?? ""} onSubmit={(fields) => setUrl(fields.url)} />
        </div>
        {children}
      </Page>
    </Split>
  );
}
