"use client";

import clsx from "clsx";
import { Fragment, useMemo, type ReactNode } from "react";
import { Segmented } from "@/components/ui/segmented";
import { usePreference } from "@/components/ui/use-preference";
import { diffHunks, sideBySide, type DiffLine } from "./diff-rows";

interface Props {
  title: ReactNode;
  before: string;
  after: string;
}

export function Diff({ title, before, after }: Props): ReactNode {
  const [extent, setExtent] = usePreference("diff-extent", ["compact", "full"]);
  const [layout, setLayout] = usePreference("diff-layout", ["inline", "split"]);
  const hunks = useMemo(() => diffHunks(before, after, extent === "full"), [before, after, extent]);
  return (
    <figure className="overflow-hidden rounded-lg border">
      <figcaption className="flex flex-wrap items-center gap-2 border-b bg-sunken py-1 pr-1.5 pl-3">
        <span className="mr-auto min-w-0">{title}</span>
        <Segmented
          label="Lines shown"
          options={{ compact: "Compact", full: "Full" }}
          value={extent}
          onChange={setExtent}
        />
        <Segmented
          label="Layout"
          options={{ inline: "Inline", split: "Split" }}
          value={layout}
          onChange={setLayout}
        />
      </figcaption>
      {hunks.length === 0 && (
        <p className="px-3 py-2 text-muted">The stored object would not change.</p>
      )}
      {hunks.map(({ within, lines }, hunk) => (
        <div
          key={hunk}
          className={clsx(
            "code grid py-1",
            layout === "split" && "grid-cols-2",
            hunk > 0 && "border-t border-dashed",
          )}
        >
          {within.length > 0 && (
            <div className="col-span-full px-3 pb-1 font-sans text-muted">{within.join(" › ")}</div>
          )}
          {layout === "inline"
            ? lines.map((line, index) => <Line key={index} line={line} />)
            : sideBySide(lines).map(([left, right], index) => (
                <Fragment key={index}>
                  <Line line={left} className="border-r" />
                  <Line line={right} />
                </Fragment>
              ))}
        </div>
      ))}
    </figure>
  );
}

const LINES = {
  " ": { Tag: "div", look: "text-muted" },
  "-": { Tag: "del", look: "bg-error-soft text-error" },
  "+": { Tag: "ins", look: "bg-ok-soft text-ok" },
} as const;

function Line({ line, className }: { line?: DiffLine; className?: string }): ReactNode {
  const { Tag, look } = LINES[line?.sign ?? " "];
  return (
    <Tag className={clsx("flex min-w-0 pr-2 no-underline", look, className)}>
      <span className="w-6 shrink-0 text-center select-none">{line?.sign}</span>
      <span className="min-w-0 break-all whitespace-pre-wrap">{line?.text}</span>
    </Tag>
  );
}
