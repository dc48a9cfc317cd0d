import clsx from "clsx";
import type { ReactNode } from "react";
import { ToneIcon } from "@/components/ui/badge";
import { TONES, type Tone } from "@/components/ui/tones";
import { SEVERITIES, type Severity } from "@/lib/checks/types";
import { groupNotChecked } from "@/lib/diagnosis/not-checked";
import type { FindingList } from "@/lib/diagnosis/types";

const TILES: Record<Severity, { label: string; meaning: string }> = {
  error: { label: "Errors", meaning: "Broken now" },
  warning: { label: "Warnings", meaning: "Will break, or does nothing" },
  info: { label: "Advice", meaning: "Works, but could be better" },
};

const TILE = "min-w-0 rounded-lg border px-3 py-2 text-left shadow-card @2xl:px-4 @2xl:py-3";

interface Props {
  list: FindingList;
  severity: Severity | null;
  onSeverity: (severity: Severity | null) => void;
}

/** The counts, which are also the severity filter. */
export function Health({ list: { counts, notChecked }, severity, onSeverity }: Props): ReactNode {
  const reasons = groupNotChecked(notChecked).length;
  return (
    <div
      role="group"
      aria-label="Health"
      className="grid grid-cols-2 gap-2 @md:grid-cols-4 @2xl:gap-3"
    >
      {SEVERITIES.map((tile) => (
        <button
          key={tile}
          type="button"
          aria-pressed={tile === severity}
          onClick={() => onSeverity(tile === severity ? null : tile)}
          className={clsx(
            TILE,
            tile === severity
              ? "border-accent bg-accent-soft"
              : "bg-surface hover:border-line-strong",
          )}
        >
          <Figure tone={tile} value={counts[tile]} {...TILES[tile]} />
        </button>
      ))}
      {reasons > 0 ? (
        <a href="#not-checked" className={clsx(TILE, "bg-surface hover:border-line-strong")}>
          <Figure
            tone="neutral"
            value={reasons}
            label="Not checked"
            unit={reasons > 1 ? "reasons" : "reason"}
          />
        </a>
      ) : (
        <div className={clsx(TILE, "bg-surface")}>
          <Figure tone="neutral" value={0} label="Not checked" meaning="Every check ran" />
        </div>
      )}
    </div>
  );
}

function Figure({
  tone,
  value,
  label,
  unit,
  meaning,
}: {
  tone: Tone;
  value: number;
  label: string;
  unit?: string;
  meaning?: string;
}): ReactNode {
  return (
    <>
      <span className="flex items-center gap-1.5 text-xs font-medium whitespace-nowrap text-muted">
        <ToneIcon tone={tone} className="size-3.5" />
        {label}
      </span>
      <span className="flex items-baseline gap-2">
        <span
          className={clsx(
            "text-xl font-semibold tabular-nums @2xl:text-2xl",
            value > 0 ? TONES[tone].text : "text-muted",
          )}
        >
          {value.toLocaleString("en")}
        </span>
        {unit && <span className="text-xs text-muted">{unit}</span>}
        <span className="truncate text-xs text-muted @max-4xl:hidden">{meaning}</span>
      </span>
    </>
  );
}
