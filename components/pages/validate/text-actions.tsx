"use client";

import { Download, Upload } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { saveFile } from "@/components/ui/save-file";

interface Props {
  text: string;
  onFiles: (files: FileList | null) => void;
}

/** The ways into and out of the editor. */
export function TextActions({ text, onFiles }: Props): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <div className="flex flex-wrap items-center">
      {text !== "" && (
        <>
          <CopyButton compact text={text} label="Copy the manifests" />
          <Button
            tone="ghost"
            icon={Download}
            aria-label="Download the manifests"
            title="Download the manifests"
            onClick={() => saveFile("manifests.yaml", text)}
          />
        </>
      )}
      <Button tone="ghost" icon={Upload} onClick={() => picker.current?.click()}>
        Open files
      </Button>
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        accept=".yaml,.yml,.json"
        onChange={({ target }) => {
          onFiles(target.files);
          // Otherwise choosing the same file again would do nothing.
          target.value = "";
        }}
      />
    </div>
  );
}
