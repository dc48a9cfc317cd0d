"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileCheck, RotateCw } from "lucide-react";
import { useMemo, useRef, useState, type DragEvent, type ReactNode } from "react";
import { request, type ApiError } from "@/components/data/api";
import { useCluster, useDebounced } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty, Loading } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import type { Validation } from "@/lib/admission/types";
import { messageOf } from "@/lib/shared/errors";
import { Editor, type EditorHandle, type LineNote } from "./editor";
import { exampleManifest } from "./example";
import { readFiles } from "./read-files";
import { TextActions } from "./text-actions";
import { useDraft, type Draft } from "./use-draft";
import { Verdict } from "./verdict";

export function Validate(): ReactNode {
  return <UsersDraft key={useCluster().session.user} />;
}

function UsersDraft(): ReactNode {
  const { text, opened, ...draft } = useDraft();
  return text === undefined ? <Loading /> : <Workbench key={opened} text={text} {...draft} />;
}

function Workbench({
  text,
  setText,
  problem,
}: Omit<Draft, "opened"> & { text: string }): ReactNode {
  const { name, base, namespace } = useCluster();
  const editor = useRef<EditorHandle>(null);
  const [fileProblem, setFileProblem] = useState<string>();
  const manifests = useDebounced(text, 300);
  const query = useQuery<Validation, ApiError>({
    queryKey: ["validate", base, namespace, manifests],
    queryFn: ({ signal }) =>
      request(`${base}/validate?brief=true`, { manifests, namespace }, { signal }),
    enabled: manifests.trim() !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const isCurrent = text === manifests && !query.isPlaceholderData;
  const notes = useMemo(
    () => (isCurrent ? notesOf(query.data) : undefined),
    [isCurrent, query.data],
  );
  const replace = (next: string): void => editor.current?.replace(next);

  function open(files: FileList | null): void {
    setFileProblem(undefined);
    if (files?.length)
      readFiles([...files]).then(replace, (error: unknown) => setFileProblem(messageOf(error)));
  }

  function drop(event: DragEvent): void {
    event.preventDefault();
    open(event.dataTransfer.files);
  }

  return (
    <div className="min-h-full" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <Page
        title="Validate"
        description={`See what manifests would do to the context ${name} before you apply them. Nothing is written.`}
      >
        {fileProblem && (
          <Notice tone="error" title="The files were not opened">
            {fileProblem}
          </Notice>
        )}
        {problem && text !== "" && (
          <Notice tone="warning" title="A reload would lose this text">
            {problem} Copy or download it to keep it.
          </Notice>
        )}
        <div className="grid items-start gap-4 @4xl:grid-cols-2">
          <Card
            title="Manifests"
            className="focus-within:border-accent @4xl:sticky @4xl:top-4"
            action={<TextActions text={text} onFiles={open} />}
          >
            <Editor ref={editor} initialText={text} notes={notes} onChange={setText} />
          </Card>
          <Card
            title="Result"
            action={
              text.trim() && (
                <Button
                  tone="ghost"
                  icon={RotateCw}
                  busy={query.isFetching || text !== manifests}
                  onClick={() => query.refetch()}
                >
                  Check again
                </Button>
              )
            }
          >
            {text.trim() === "" ? (
              <Empty
                icon={FileCheck}
                title="Nothing to check yet"
                action={
                  <Button onClick={() => replace(exampleManifest(namespace))}>
                    Try an example
                  </Button>
                }
              >
                YAML or JSON, one document or many, such as the output of helm template. Objects
                without a namespace go to {namespace ?? "default"}.
              </Empty>
            ) : (
              <WhenLoaded query={query}>
                {(validation) => (
                  <Verdict
                    validation={validation}
                    onEdit={isCurrent ? replace : undefined}
                    onLine={(line) => editor.current?.showLine(line)}
                  />
                )}
              </WhenLoaded>
            )}
          </Card>
        </div>
      </Page>
    </div>
  );
}

function notesOf(validation: Validation | undefined): LineNote[] {
  if (!validation) return [];
  const { error, errorLine, findings } = validation;
  if (error && errorLine) return [{ line: errorLine, severity: "error", message: error }];
  return findings.flatMap(({ source, severity, summary, introduced }) =>
    source
      ? [
          {
            line: source.line,
            severity,
            message: introduced ? summary : `Already in the cluster: ${summary}`,
          },
        ]
      : [],
  );
}
