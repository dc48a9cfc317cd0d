"use client";

import { Route, X } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import { useEffect, useRef, type ReactNode } from "react";
import { useCluster, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { ShareButton } from "@/components/report/share-button";
import { Split } from "@/components/shell/split";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { Url } from "@/components/views/answer";
import { LinkTo } from "@/components/views/links";
import { TraceResult } from "@/components/views/trace-result";
import { headerLines } from "@/lib/routing/request";
import type { RouteMapView } from "@/lib/server/views/route-map";
import type { TraceView } from "@/lib/server/views/trace";
import { ProbeSection } from "./probe";
import { useFixPanel } from "./repairs/use-fix-panel";
import { UrlForm } from "./url-form";

/** The request in a page's address. */
export const REQUEST = {
  url: parseAsString.withDefault(""),
  method: parseAsString.withDefault("GET"),
  via: parseAsString,
  saw: parseAsString.withDefault(""),
  headers: parseAsString.withDefault(""),
};

export function TracePage(): ReactNode {
  const { name } = useCluster();
  const [{ url, method, headers, via, saw }, setRequest] = useQueryStates(REQUEST, {
    history: "push",
  });
  const { panel, preview } = useFixPanel();
  const result = useRef<HTMLDivElement>(null);
  // The field or link that led here may be gone, and with it the focus.
  useEffect(() => {
    if (url && document.activeElement === document.body)
      result.current?.focus({ preventScroll: true });
  }, [url, via]);

  return (
    <Split panel={panel}>
      <Page
        title="Trace"
        description="Where a URL goes, and the path that the backend receives. No traffic is sent unless you probe."
        actions={
          url && (
            <ShareButton
              cluster={name}
              scope={{
                url,
                method,
                headers: headerLines(headers),
                via: via ?? undefined,
              }}
            />
          )
        }
      >
        <UrlForm full current={{ url, method, headers, saw }} onSubmit={setRequest} />
        {via && (
          <Button
            icon={X}
            title="Ask every Gateway and controller"
            onClick={() => setRequest({ via: null })}
          >
            Only via {via}
          </Button>
        )}
        {url ? (
          <div ref={result} tabIndex={-1} className="space-y-4 outline-none">
            <Traced
              url={url}
              method={method}
              headers={headers}
              via={via}
              saw={saw}
              onPreview={preview}
              onVia={(chosen) => setRequest({ via: chosen })}
            />
          </div>
        ) : (
          <Suggestions />
        )}
      </Page>
    </Split>
  );
}

interface TracedProps {
  url: string;
  method?: string;
  /** One to a line. */
  headers?: string;
  via?: string | null;
  saw?: string;
  onVia?: (via: string) => void;
  onPreview?: (fix: string) => void;
}

export function Traced({ onVia, onPreview, ...request }: TracedProps): ReactNode {
  const query = useView<TraceView>("/views/trace", request);
  const { url, method = "GET", headers = "", via } = request;
  const target = { url, method, headers: headerLines(headers), via: via ?? undefined };
  if (query.error?.status === 400)
    return (
      <Notice tone="error" title="This cannot be traced">
        {query.error.message}
      </Notice>
    );
  return (
    <WhenLoaded query={query}>
      {(view) => (
        <TraceResult {...view} onVia={onVia} onPreview={onPreview}>
          {(method === "GET" || method === "HEAD") && (
            <ProbeSection
              key={JSON.stringify(target)}
              title="Probe"
              target={target}
              onPreview={onPreview}
            />
          )}
        </TraceResult>
      )}
    </WhenLoaded>
  );
}

function Suggestions(): ReactNode {
  const { namespace } = useCluster();
  const { data } = useView<RouteMapView>("/views/route-map", { namespace, limit: 6 });
  const examples = data?.hosts.flatMap(({ paths }) => paths[0]?.example ?? []) ?? [];
  return (
    <Card>
      <Empty icon={Route} title="Paste a URL to follow it hop by hop">
        {examples.length > 0 && <p>Or start from one that this cluster’s rules give:</p>}
        <ul className="text-ink">
          {examples.map(({ url, ...sent }) => (
            <li key={url}>
              <LinkTo to={{ trace: url, ...sent }} className="inline-block py-1" data-row>
                <Url url={url} />
              </LinkTo>
            </li>
          ))}
        </ul>
      </Empty>
    </Card>
  );
}
