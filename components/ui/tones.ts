import {
  CircleCheck,
  CircleDashed,
  Info,
  OctagonX,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";

export type Tone = "error" | "warning" | "info" | "ok" | "neutral";

/** Each tone has its own shape, so that none depends on colour alone. */
export const TONES: Record<Tone, { Icon: LucideIcon; text: string; fill: string; line: string }> = {
  error: { Icon: OctagonX, text: "text-error", fill: "bg-error-soft", line: "border-error/35" },
  warning: {
    Icon: TriangleAlert,
    text: "text-warning",
    fill: "bg-warning-soft",
    line: "border-warning/35",
  },
  info: { Icon: Info, text: "text-info", fill: "bg-info-soft", line: "border-info/30" },
  ok: { Icon: CircleCheck, text: "text-ok", fill: "bg-ok-soft", line: "border-ok/30" },
  neutral: { Icon: CircleDashed, text: "text-muted", fill: "bg-sunken", line: "border-line" },
};
