import type { ReactNode } from "react";
import type { EvidenceView } from "@/lib/server/views/evidence";
import { ObjectLink } from "./links";

export function Evidence({ evidence }: { evidence: EvidenceView }): ReactNode {
  const { object, lines, note } = evidence;
  return (
    <figure className="overflow-hidden rounded-lg border">
      <figcaption className="bg-sunken px-3 py-1">
        <ObjectLink object={object} />
      </figcaption>
      {lines.length > 0 && (
        <div className="code border-t py-1.5 break-all whitespace-pre-wrap">
          {lines.map(({ text, marked }, index) =>
            marked ? (
              <mark
                key={index}
                className="block border-l-2 border-warning bg-warning-soft pr-3 pl-2.5 font-medium text-ink"
              >
                {text}
              </mark>
            ) : (
              <div key={index} className="px-3 text-muted">
                {text}
              </div>
            ),
          )}
        </div>
      )}
      {note && <p className="border-t px-3 py-1 text-xs wrap-anywhere text-muted">{note}</p>}
    </figure>
  );
}
