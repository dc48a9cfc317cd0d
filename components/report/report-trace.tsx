"use client";

import { useMemo, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { TraceResult } from "@/components/views/trace-result";
import type { Scope } from "@/lib/report/format";
import { describeSent } from "@/lib/report/shared-request";
import { readPaste } from "@/lib/routing/paste";
import { traceView } from "@/lib/server/views/trace";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { attempt } from "./attempt";

interface Props {
  snapshot: Snapshot;
  /** Its URL is traced at once, and the rest is sent with every URL but that of a curl command. */
  scope: Scope;
  /** Only offered. */
  example?: string;
}

export function ReportTrace({ snapshot, scope, example }: Props): ReactNode {
  const { url: initial, method, headers, via } = scope;
  const sent = describeSent(scope);
  const [typed, setTyped] = useState(initial ?? example ?? "");
  const [url, setUrl] = useState(initial);
  const result = useMemo(
    () =>
      url
        ? attempt(() => traceView(snapshot, { method, headers, via, ...readPaste(url) }))
        : undefined,
    [snapshot, url, method, headers, via],
  );
  return (
    <div className="space-y-4">
      <Card title="Trace a URL">
        <form
          className="flex gap-2 p-3"
          onSubmit={(event) => {
            event.preventDefault();
            setUrl(typed.trim());
          }}
        >
          <input
            aria-label="URL"
            className="field min-w-0 flex-1 font-mono"
            placeholder="Paste a URL or a curl line"
            autoComplete="off"
            spellCheck={false}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Button type="submit" tone="primary">
            Trace
          </Button>
        </form>
        {sent && (
          <p className="px-3 pb-3 text-muted">
            As the sender asked: <span className="code">{sent}</span>
          </p>
        )}
      </Card>
      {result?.problem && <Notice tone="error">{result.problem}</Notice>}
      {result?.value && (
        <section aria-label="Trace">
          <TraceResult {...result.value} />
        </section>
      )}
    </div>
  );
}
