import clsx from "clsx";
import type { ReactNode } from "react";
import type { SentWith } from "@/lib/routing/example-matches";
import type { Mapping } from "@/lib/routing/types";
import { Badge } from "@/components/ui/badge";
import { TONES } from "@/components/ui/tones";
import { pathOf, verdictOf } from "./answer";
import { LinkTo } from "./links";

const KINDS: Record<Mapping["kind"], string> = {
  bare: "Bare prefix",
  slash: "Trailing slash",
  subpath: "Subpath",
  query: "Query",
  "near-miss": "Near miss",
  fragment: "Fragment",
};

interface Props {
  mappings: readonly Mapping[];
  sent: SentWith;
  /** For a table cell: without the name of each example. */
  compact?: boolean;
}

/** Example paths and what the backend receives for each, or how the controller answers. */
export function Mappings({ mappings, sent, compact }: Props): ReactNode {
  if (mappings.length === 0) return <p className="text-xs text-muted">No example URL</p>;
  return (
    <ul aria-label="Mappings">
      {mappings.map(({ kind, trace, isBroken, result, note }) => {
        // A near miss is meant not to match, so going elsewhere is neither good nor bad.
        const expected =
          kind === "near-miss" && (trace.outcome === "not-found" || note !== undefined);
        const verdict = verdictOf(trace.outcome, isBroken);
        const tone = expected ? "neutral" : verdict.tone;
        return (
          <li key={`${kind} ${trace.url}`} className="flex items-baseline gap-3">
            {!compact && (
              <span className="w-22 shrink-0 text-xs text-muted max-sm:hidden">{KINDS[kind]}</span>
            )}
            <span className="min-w-0">
              <LinkTo
                to={{ trace: trace.url, ...sent }}
                title={trace.url}
                className="code block py-[3px]"
              >
                {sent.method && `${sent.method} `}
                {pathOf(trace.url)}
                <span className="text-muted"> → </span>
                <span className={clsx("font-semibold", TONES[tone].text)}>{result}</span>
                {verdict.isMasked && !expected && (
                  <>
                    {" "}
                    <Badge tone="error">Broken</Badge>
                  </>
                )}
              </LinkTo>
              {note && <span className="block text-xs whitespace-normal text-muted">{note}</span>}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
