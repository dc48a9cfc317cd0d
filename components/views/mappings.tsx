import clsx from "clsx";
import type { ReactNode } from "react";
import type { Mapping } from "@/lib/routing/types";
import { TONES } from "@/components/ui/tones";
import { OUTCOMES, pathOf } from "./answer";
import { LinkTo } from "./links";

const KINDS: Record<Mapping["kind"], string> = {
  bare: "Bare prefix",
  slash: "Trailing slash",
  subpath: "Subpath",
  query: "Query",
  "near-miss": "Near miss",
  fragment: "Fragment",
};

/** Example paths and what the backend receives for each, or how the controller answers. */
export function Mappings({ mappings }: { mappings: readonly Mapping[] }): ReactNode {
  if (mappings.length === 0)
    return <p className="text-muted">No example URL can be derived from this rule.</p>;
  return (
    <ul aria-label="Mappings" className="@container">
      {mappings.map(({ kind, trace, result, note }) => {
        // A near miss is meant not to match, so its 404 is no alarm.
        const expected = kind === "near-miss" && trace.outcome === "not-found";
        const tone = expected ? "neutral" : OUTCOMES[trace.outcome].tone;
        return (
          <li
            key={`${kind} ${trace.url}`}
            className="flex flex-wrap items-baseline gap-x-3 py-[3px]"
          >
            <span className="w-22 shrink-0 text-xs text-muted @max-md:hidden">{KINDS[kind]}</span>
            <span className="code min-w-0">
              <LinkTo to={{ trace: trace.url }} title={trace.url}>
                {pathOf(trace.url)}
              </LinkTo>
              <span className="text-muted"> → </span>
              <span className={clsx("font-semibold", TONES[tone].text)}>{result}</span>
            </span>
            {note && <span className="text-xs text-muted">{note}</span>}
          </li>
        );
      })}
    </ul>
  );
}
