"use client";

import { useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { FindingList } from "@/components/views/finding-list";
import { NotCheckedGroups } from "@/components/views/not-checked";
import type { OpenReport } from "@/lib/report/open";
import { Contents } from "./contents";
import { ReportFinding } from "./report-finding";
import { ReportTrace } from "./report-trace";

/** Runs the engine in the browser, on the report alone. */
export function ReportViewer({ opened }: { opened: OpenReport }): ReactNode {
  const { report, snapshot, title, origin, remarks, findings, notChecked } = opened;
  const [selected, setSelected] = useState(findings[0]?.id);
  const tracer = (
    <ReportTrace
      snapshot={snapshot}
      scope={report.scope}
      example={findings.flatMap(({ urls }) => urls)[0]}
    />
  );
  return (
    <main className="mx-auto max-w-5xl">
      <Page title={title} description={origin} actions={<Badge tone="neutral">Frozen copy</Badge>}>
        <Notice tone="neutral">
          {remarks.map((remark) => (
            <p key={remark}>{remark}</p>
          ))}
        </Notice>
        {report.scope.url && tracer}
        {findings.length !== 1 && (
          <Card title={`Findings (${findings.length})`}>
            <div className="max-h-80 overflow-y-auto">
              {findings.length > 0 ? (
                <FindingList findings={findings} selected={selected} onSelect={setSelected} />
              ) : (
                <p className="p-3 text-muted">This report holds no finding.</p>
              )}
            </div>
          </Card>
        )}
        {selected && <ReportFinding key={selected} snapshot={snapshot} id={selected} />}
        {!report.scope.url && tracer}
        {notChecked.length > 0 && (
          <Card title="Not checked">
            <NotCheckedGroups groups={notChecked} />
          </Card>
        )}
        <Contents report={report} />
      </Page>
    </main>
  );
}
