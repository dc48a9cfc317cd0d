import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/copy";
import { Disclosure } from "@/components/ui/disclosure";
import type { Tone } from "@/components/ui/tones";
import type { Manager, Ownership } from "@/lib/owners/types";
import { LinkTo } from "./links";

const REVERTS: Record<Manager["reverts"], { tone: Tone; word: string }> = {
  soon: { tone: "warning", word: "Reverts a live patch" },
  later: { tone: "info", word: "Reverts it later" },
  no: { tone: "ok", word: "Keeps a live patch" },
  unknown: { tone: "neutral", word: "May revert it" },
};

export function Owners({
  ownership: { managers, lastingChange },
}: {
  ownership: Ownership;
}): ReactNode {
  if (managers.length === 0)
    return <p className="text-muted">It carries no mark of an operator, Helm or a GitOps tool.</p>;
  return (
    <div className="space-y-2">
      <ul className="divide-y rounded-lg border">
        {managers.map(({ name, object, effect, reverts, lastingPlace }) => (
          <li key={name} className="space-y-0.5 px-3 py-2 wrap-anywhere">
            <p className="flex flex-wrap items-center justify-between gap-x-2 font-medium">
              {object ? <LinkTo to={{ object }}>{name}</LinkTo> : name}
              <Badge tone={REVERTS[reverts].tone}>{REVERTS[reverts].word}</Badge>
            </p>
            <p>{effect}</p>
            <p className="text-muted">Where a change lasts: {lastingPlace}</p>
          </li>
        ))}
      </ul>
      {lastingChange && (
        <Disclosure
          summary="The lasting change"
          open={managers.some(({ reverts }) => reverts === "soon")}
        >
          <CodeBlock text={lastingChange} label="Copy the lasting change" />
        </Disclosure>
      )}
    </div>
  );
}
