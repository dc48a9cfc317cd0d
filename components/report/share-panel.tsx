"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState, type ReactNode } from "react";
import { request, type ApiError } from "@/components/data/api";
import { useCluster } from "@/components/data/hooks";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { saveFile } from "@/components/ui/save-file";
import type { Report, Scope } from "@/lib/report/format";
import { whatRemains } from "@/lib/report/remains";
import type { FileFormat } from "@/lib/report/render";
import type { NarrowerScopes } from "@/lib/report/size";
import { listOf } from "@/lib/shared/text";
import { Contents } from "./contents";
import { NarrowerScope } from "./narrower-scope";
import { ShareLink } from "./share-link";

const EXTENSIONS: Record<FileFormat, string> = { html: "html", json: "json", markdown: "md" };

export function SharePanel({ path, scope: asked }: { path: string; scope: Scope }): ReactNode {
  const { loopback } = useCluster().session;
  const [anonymise, setAnonymise] = useState(false);
  const [narrowed, setNarrowed] = useState<Scope>();
  const scope = narrowed ?? asked;
  const body = { ...scope, anonymise };
  const render = async (format: FileFormat, signal?: AbortSignal): Promise<string> =>
    (await request<{ text: string }>(path, { ...body, format }, { signal })).text;
  const contents = useQuery<Report, ApiError>({
    queryKey: ["report", path, body],
    queryFn: async ({ signal }) => JSON.parse(await render("json", signal)) as Report,
    gcTime: 0,
    retry: false,
    refetchOnWindowFocus: false,
  });
  const download = useMutation({
    mutationFn: async (format: FileFormat) =>
      saveFile(`ingress-doctor-report.${EXTENSIONS[format]}`, await render(format)),
  });
  const downloadButton = (format: FileFormat, label: string, tone?: "primary"): ReactNode => (
    <Button
      icon={Download}
      tone={tone}
      busy={download.isPending && download.variables === format}
      onClick={() => download.mutate(format)}
    >
      {label}
    </Button>
  );

  const offered = contents.error?.body.narrower as NarrowerScopes | undefined;
  if (offered)
    return (
      <>
        <Notice tone="warning">{contents.error?.message}</Notice>
        <NarrowerScope offered={offered} onChoose={setNarrowed} />
      </>
    );

  const file = (
    <Section title="One HTML file">
      <p className="text-muted">Opens offline in any browser, for readers without this tool.</p>
      {downloadButton("html", "Download HTML", loopback ? "primary" : undefined)}
    </Section>
  );
  const error = contents.error ?? download.error;
  return (
    <>
      <p>
        Its reader needs no cluster, and can trace URLs and preview fixes but not apply them. Secret
        data, environment values, snippets, credentials in URLs and headers, and unrelated
        annotations and Helm values are left out.
      </p>
      {narrowed && (
        <p>
          It covers only <span className="font-mono">{narrowed.url ?? narrowed.namespace}</span>.{" "}
          <button type="button" className="link" onClick={() => setNarrowed(undefined)}>
            Choose another
          </button>
        </p>
      )}
      <label className="flex min-h-6 items-center gap-2">
        <input
          type="checkbox"
          checked={anonymise}
          onChange={(event) => setAnonymise(event.target.checked)}
        />
        Replace host names and addresses
      </label>
      {error && <Notice tone="error">{error.message}</Notice>}
      {contents.isPending && (
        <p role="status" className="text-muted">
          Collecting the objects…
        </p>
      )}
      {contents.data?.anonymised && (
        <Notice tone="neutral">
          <p>Still readable:</p>
          <ul className="list-disc pl-5 wrap-anywhere">
            {whatRemains(contents.data).map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </Notice>
      )}
      {contents.data && <Contents report={contents.data} />}
      {contents.data && contents.data.withheld.length > 0 && (
        <Notice tone="warning">
          Findings of {listOf(contents.data.withheld)} rest on text that is left out, so the reader
          will not see them.
        </Notice>
      )}
      {loopback && file}
      <ShareLink key={JSON.stringify(body)} path={path} body={body} loopback={loopback} />
      {!loopback && file}
      <Section title="For a ticket or a script">
        <div className="flex flex-wrap gap-2">
          {downloadButton("markdown", "Download Markdown")}
          {downloadButton("json", "Download JSON")}
        </div>
      </Section>
    </>
  );
}
