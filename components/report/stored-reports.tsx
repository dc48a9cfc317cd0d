"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useRef, type ReactNode } from "react";
import { request, type ApiError } from "@/components/data/api";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { CopyButton } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import { ShowMore } from "@/components/ui/show-more";
import type { ListedReport } from "@/lib/report/stored";

export const STORED_REPORTS = ["stored-reports"];

/** The user's reports that were too large for a link. Draws nothing while there never was one. */
export function StoredReports({ onRevoked }: { onRevoked: (id: string) => void }): ReactNode {
  const client = useQueryClient();
  const outcome = useRef<HTMLParagraphElement>(null);
  const list = useQuery<ListedReport[], ApiError>({
    queryKey: STORED_REPORTS,
    queryFn: () => request("/api/reports"),
    gcTime: 0,
  });
  const revoke = useMutation({
    mutationFn: (id: string) => request(`/api/reports/${id}`, {}, { method: "DELETE" }),
    onSuccess(_, id) {
      onRevoked(id);
      // The button that has the focus is about to go.
      outcome.current?.focus();
    },
    onSettled: () => client.invalidateQueries({ queryKey: STORED_REPORTS }),
  });
  const reports = list.data ?? [];
  const error = revoke.error ?? list.error;
  if (reports.length === 0 && revoke.isIdle && !error) return null;
  return (
    <Section title="Your stored reports" className="pt-2">
      <ShowMore items={reports} first={5}>
        {(shown) => (
          <ul aria-label="Your stored reports" className="divide-y rounded-lg border empty:hidden">
            {shown.map((report) => (
              <Row key={report.id} report={report}>
                <Button
                  busy={revoke.isPending && revoke.variables === report.id}
                  // The second half of a double click may land on the row that moved up.
                  onClick={({ detail: clicks }) => clicks < 2 && revoke.mutate(report.id)}
                >
                  Revoke
                </Button>
              </Row>
            ))}
          </ul>
        )}
      </ShowMore>
      <p ref={outcome} role="status" tabIndex={-1} className="outline-none">
        {revoke.isSuccess && "Revoked. That link no longer opens."}
      </p>
      {error && <Notice tone="error">{error.message}</Notice>}
    </Section>
  );
}

function Row({ report, children }: { report: ListedReport; children: ReactNode }): ReactNode {
  const { link, title, sharedAt, expiresAt } = report;
  return (
    <li className="flex items-center gap-1 px-3 py-2">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <a href={link} target="_blank" rel="noreferrer" className="link">
          {title}
        </a>
        <p className="text-xs text-muted">
          Shared <Age at={sharedAt} />, and kept until{" "}
          <span className="whitespace-nowrap">{expiresAt.slice(0, 10)}</span>
        </p>
      </div>
      <CopyButton compact text={link} label="Copy its link" />
      {children}
    </li>
  );
}
