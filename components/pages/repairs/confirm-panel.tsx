"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { request, type ApiError } from "@/components/data/api";
import { liveKey, useCluster, type Cluster } from "@/components/data/hooks";
import { Panel } from "@/components/shell/split";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { Loading } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { FixKind } from "@/components/views/finding-detail";
import { PreviewDetail } from "@/components/views/preview";
import type { Preview, Repair } from "@/lib/repair/types";
import { count } from "@/lib/shared/text";
import { describeRef } from "@/lib/snapshot/refs";
import type { FixValue } from "@/lib/symptoms/types";
import { ValueForm } from "./value-form";
import { NothingToUndo, WillBeReverted, WriteFailure } from "./write-notices";

const OUTAGE_RETRY_MS = 1000;

interface Props {
  action: "Apply" | "Undo";
  /** Takes the write. Its preview is at `${path}/preview`. */
  path: string;
  body: object;
  back?: { label: string; go: () => void };
  onClose: () => void;
  onDone: (repair: Repair) => void;
}

/** Previews a fix or an undo, and sends it with the digest of the preview that is on screen. */
export function ConfirmPanel({
  action,
  path,
  body: named,
  back,
  onClose,
  onDone,
}: Props): ReactNode {
  const cluster = useCluster();
  const client = useQueryClient();
  const url = cluster.base + path;
  // The form is kept, since a value that is refused brings no preview.
  const [chosen, setChosen] = useState<{ value: string; form: FixValue }>();
  const [typed, setTyped] = useState<string>();
  const body = { ...named, value: chosen?.value };
  const queryKey = ["preview", url, body];
  const lastDigest = useRef<string>(undefined);
  // Never refreshed unasked: what is about to be approved must not change under the pointer.
  const query = useQuery<Preview, ApiError>({
    queryKey,
    // The digest on screen lets the server follow a fault whose id has changed since.
    queryFn: ({ signal }) => {
      const shown = client.getQueryData<Preview>(queryKey);
      if (shown?.changes.length) lastDigest.current = shown.digest;
      const asked = { ...body, digest: lastDigest.current };
      return request(`${url}/preview?brief=true`, asked, { signal });
    },
    staleTime: Infinity,
    // One that met an outage cannot be approved, so it is safe to replace.
    refetchInterval: ({ state }) =>
      cluster.status.connection === "live" && metOutage(state.data, state.error) && OUTAGE_RETRY_MS,
    gcTime: 0,
  });
  const write = useMutation<Repair, ApiError, string>({
    mutationFn: (digest) => {
      lastDigest.current = digest;
      return request(`${url}?brief=true`, { ...body, digest });
    },
    onError: ({ body: { preview } }) => preview && client.setQueryData(queryKey, preview),
    onSettled: () => void client.invalidateQueries({ queryKey: liveKey(cluster.base) }),
  });

  function previewAgain(): void {
    write.reset();
    void query.refetch();
  }

  const preview = query.error ? undefined : query.data;
  const form = chosen?.form ?? preview?.value;
  const previewed = chosen?.value ?? form?.default;
  const isEdited = typed !== undefined && typed !== previewed;
  const blocked = whyBlocked(cluster);
  const footer = preview && preview.changes.length > 0 && (
    <>
      {preview.consequence && <Notice tone="warning">{preview.consequence}</Notice>}
      <WillBeReverted preview={preview} />
      {write.error && <WriteFailure error={write.error} />}
      {blocked && <p className="text-muted">{blocked}</p>}
      <div className="flex flex-wrap gap-2">
        <Button
          tone="primary"
          busy={write.isPending}
          disabled={Boolean(blocked || preview.local) || query.isFetching || isEdited}
          onClick={({ detail: clicks }) => {
            // The second half of a double click was aimed at the button that opened this preview.
            if (clicks < 2) write.mutate(preview.digest, { onSuccess: onDone });
          }}
        >
          {action === "Apply" ? "Apply to" : preview.skipped ? "Undo the rest on" : "Undo on"}{" "}
          {targetOf(preview)} in {cluster.name}
        </Button>
        <CopyButton text={preview.commands.join("\n")} label="Copy as kubectl" />
      </div>
    </>
  );

  return (
    <Panel
      title={action === "Apply" ? "Preview" : "Preview of the undo"}
      back={back}
      onClose={onClose}
      footer={footer}
      actions={
        <Button
          tone="ghost"
          icon={RotateCw}
          busy={query.isFetching}
          aria-label="Preview again"
          title="Preview again"
          onClick={previewAgain}
        />
      }
    >
      {form && (
        <ValueForm
          form={form}
          text={typed ?? form.default}
          isEdited={isEdited}
          onChange={setTyped}
          onSubmit={() => {
            write.reset();
            setChosen({ value: typed ?? form.default, form });
          }}
        />
      )}
      {query.isPending && <Loading label="Running a dry run" />}
      {query.error && (
        <Notice tone="error" title="This cannot be previewed">
          {query.error.message}
        </Notice>
      )}
      {preview && (
        <>
          <div className="space-y-1">
            <h2 className="text-base font-semibold wrap-anywhere">
              {preview.title}{" "}
              {action === "Apply" && preview.changes.length > 0 && <FixKind safe={preview.safe} />}
            </h2>
          </div>
          {preview.changes.length === 0 && !preview.local ? (
            <NothingToUndo preview={preview} />
          ) : (
            <PreviewDetail preview={preview} />
          )}
        </>
      )}
    </Panel>
  );
}

function metOutage(preview: Preview | undefined, error: ApiError | null): boolean {
  if (error) return error.code === "unreachable" || error.code === "offline";
  return preview?.local?.cause === "stale";
}

function whyBlocked({ session, status }: Cluster): string | undefined {
  if (session.readOnly)
    return "This dashboard is read-only. Copy the command to make the change yourself.";
  return status.connection === "live"
    ? undefined
    : "Nothing can be written while the data is stale.";
}

function targetOf({ changes: [first, ...rest] }: Preview): string {
  if (!first || rest.length > 1) return count(rest.length + 1, "object");
  return describeRef(first.object) + (rest[0] ? ` and 1 ${rest[0].object.kind}` : "");
}
