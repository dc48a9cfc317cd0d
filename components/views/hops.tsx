import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { ToneIcon } from "@/components/ui/badge";
import { Breakable } from "@/components/ui/breakable";
import { TONES, type Tone } from "@/components/ui/tones";
import type { Hop, TraceStep } from "@/lib/routing/types";
import { LinkTo } from "./links";

const HOPS: Record<Hop, string> = {
  address: "Address",
  controller: "Controller",
  listener: "Listener",
  rule: "Rule",
  rewrite: "Rewrite",
  service: "Service",
  endpoints: "Endpoints",
};

const STATES: Record<TraceStep["state"], { tone: Tone; word: string }> = {
  ok: { tone: "ok", word: "Passes" },
  broken: { tone: "error", word: "Broken" },
  unknown: { tone: "neutral", word: "Unknown" },
};

/** One box per hop. A hop with several steps shows its worst, or else its last. */
export function Hops({ steps }: { steps: readonly TraceStep[] }): ReactNode {
  const firstBroken = steps.find(({ state }) => state === "broken");
  // Only a Gateway has listeners.
  const hasListener = steps.some(({ hop }) => hop === "listener");
  const hops = (Object.keys(HOPS) as Hop[]).filter((hop) => hasListener || hop !== "listener");
  const reached = hops.findLastIndex((hop) => steps.some((step) => step.hop === hop));
  return (
    <div className="@container">
      <ol
        aria-label="Hops"
        className={clsx(
          "grid grid-cols-2 gap-x-5 gap-y-3 @xl:grid-cols-3",
          hasListener ? "@4xl:grid-cols-7" : "@4xl:grid-cols-6",
        )}
      >
        {hops.map((hop, index) => {
          const own = steps.filter((step) => step.hop === hop);
          const step =
            own.find(({ state }) => state === "broken") ??
            own.find(({ state }) => state === "unknown") ??
            own.at(-1);
          const marked = step !== undefined && step === firstBroken;
          return (
            <li
              key={hop}
              className={clsx(
                "relative min-w-0 space-y-1 rounded-lg border px-3 py-2.5",
                !step && "border-dashed border-line-strong",
                marked ? "border-error bg-error-soft ring-1 ring-error" : step && "bg-sunken",
              )}
            >
              {index > 0 && (
                <ChevronRight
                  aria-hidden
                  className="absolute top-1/2 -left-[19px] hidden size-4 -translate-y-1/2 text-muted @4xl:block"
                />
              )}
              <p className="flex items-center justify-between text-xs font-medium text-muted">
                {HOPS[hop]}
                {step && <ToneIcon tone={STATES[step.state].tone} />}
                {step && <span className="sr-only">: {STATES[step.state].word}</span>}
              </p>
              {step ? (
                <HopLabel step={step} />
              ) : (
                <p className="text-xs text-muted">{index > reached ? "Not reached" : "None"}</p>
              )}
              {marked && (
                <p className={clsx("text-xs font-semibold", TONES.error.text)}>Breaks here</p>
              )}
            </li>
          );
        })}
      </ol>
    </div>
  );
}

function HopLabel({ step: { label, object } }: { step: TraceStep }): ReactNode {
  const text = <Breakable text={label} />;
  return (
    <p className="code font-medium">{object ? <LinkTo to={{ object }}>{text}</LinkTo> : text}</p>
  );
}

export function Steps({ steps }: { steps: readonly TraceStep[] }): ReactNode {
  return (
    <ol className="space-y-1.5">
      {steps.map(({ hop, state, text }, index) => (
        <li key={index} className="flex gap-2">
          <ToneIcon tone={STATES[state].tone} className="mt-0.5 size-4" />
          <span className="w-18 shrink-0 font-medium">{HOPS[hop]}</span>
          <span className="min-w-0 wrap-anywhere">{text}</span>
        </li>
      ))}
    </ol>
  );
}
