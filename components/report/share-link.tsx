"use client";

import { useMutation } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "@/components/data/api";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { CopyButton } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import type { SharedLink } from "@/lib/report/stored";

export function ShareLink({
  path,
  body,
  loopback,
}: {
  path: string;
  body: object;
  loopback: boolean;
}): ReactNode {
  const create = useMutation({ mutationFn: () => request<SharedLink>(path, body) });
  const revoke = useMutation({
    mutationFn: (id: string) => request(`/api/reports/${id}`, {}, { method: "DELETE" }),
    onSuccess: () => create.reset(),
  });
  const { link, stored } = create.data ?? {};
  const error = create.error ?? revoke.error;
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
            className="field flex-1 font-mono"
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
          onClick={() => create.mutate()}
        >
          Create link
        </Button>
      )}
      {link && !stored && (
        <p className="text-muted">The report is in the link itself, and no server stores it.</p>
      )}
      {stored && (
        <Notice
          tone="neutral"
          action={
            <Button busy={revoke.isPending} onClick={() => revoke.mutate(stored.id)}>
              Revoke
            </Button>
          }
        >
          This report is too large for a link, so{" "}
          {loopback ? "it opens only on this machine, which" : "this server"} stores it until{" "}
          {stored.expiresAt.slice(0, 10)}. Anyone with the link can read it there.
        </Notice>
      )}
      {revoke.isSuccess && !link && <p role="status">Revoked. That link no longer opens.</p>}
      {error && <Notice tone="error">{error.message}</Notice>}
    </Section>
  );
}
