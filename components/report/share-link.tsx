"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { request } from "@/components/data/api";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { CopyButton } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import type { SharedLink } from "@/lib/report/stored";
import { STORED_REPORTS, StoredReports } from "./stored-reports";

export function ShareLink({
  path,
  body,
  loopback,
}: {
  path: string;
  body: object;
  loopback: boolean;
}): ReactNode {
  const client = useQueryClient();
  // A second click can come before the button is drawn as busy.
  const isCreating = useRef(false);
  const create = useMutation({
    mutationFn: () => request<SharedLink>(path, body),
    onSettled() {
      isCreating.current = false;
      void client.invalidateQueries({ queryKey: STORED_REPORTS });
    },
  });
  const { link, stored } = create.data ?? {};

  function createOnce(): void {
    if (isCreating.current) return;
    isCreating.current = true;
    create.mutate();
  }

  return (
    <Section title="Link">
      {loopback && (
        <p className="text-muted">
          This dashboard is on loopback, so a link works only for others who run ingress-doctor too.
        </p>
      )}
      {link ? (
        <div className="flex flex-wrap gap-2">
          <input
            aria-label="Report link"
            className="field min-w-0 flex-1 font-mono"
            autoFocus
            readOnly
            value={link}
            onFocus={(event) => event.target.select()}
          />
          <CopyButton text={link} label="Copy the link" />
        </div>
      ) : (
        <Button
          icon={Link2}
          tone={loopback ? "plain" : "primary"}
          busy={create.isPending}
          onClick={createOnce}
        >
          Create link
        </Button>
      )}
      {link && !stored && (
        <p className="text-muted">The report is in the link itself, and no server stores it.</p>
      )}
      {stored && (
        <Notice tone="neutral">
          This report is too large for a link, so{" "}
          {loopback ? "it opens only on this machine, which" : "this server"} stores it until{" "}
          {stored.expiresAt.slice(0, 10)}. Anyone with the link can read it there.
        </Notice>
      )}
      {create.error && <Notice tone="error">{create.error.message}</Notice>}
      <StoredReports onRevoked={(id) => id === stored?.id && create.reset()} />
    </Section>
  );
}
