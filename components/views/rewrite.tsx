import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { fullUrlOf } from "@/lib/routing/trace/describe";
import type { Trace } from "@/lib/routing/types";
import { pathOf } from "./answer";

/** The path before and after the controller, with the captures between them. */
export function Rewrite({ trace }: { trace: Trace }): ReactNode {
  const { upstream, captures = [], outcome } = trace;
  if (upstream === undefined && captures.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-x-5 gap-y-2 rounded-lg border px-4 py-3">
      <Labelled label="The client asks for">{pathOf(fullUrlOf(trace))}</Labelled>
      {upstream !== undefined && (
        <>
          <ArrowRight aria-hidden className="size-4 text-muted" />
          <Labelled
            label={outcome === "proxy" ? "The backend receives" : "The backend would receive"}
          >
            {upstream}
          </Labelled>
        </>
      )}
      {captures.length > 0 && (
        <ul aria-label="Captures" className="ml-auto flex flex-wrap items-center gap-2">
          <li className="text-xs text-muted">Captured</li>
          {captures.map((capture, index) => (
            <li key={index} className="code rounded-md bg-accent-soft px-2 py-1">
              <span className="font-semibold text-accent">${index + 1} =</span>{" "}
              {capture || <i className="text-muted">empty</i>}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <dl className="min-w-0">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="font-mono font-semibold wrap-anywhere">{children}</dd>
    </dl>
  );
}
