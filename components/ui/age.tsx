"use client";

import { useEffect, useState, type ReactNode } from "react";

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

const relative = new Intl.RelativeTimeFormat("en");

/** "12 seconds ago", kept current. */
export function Age({ at }: { at: number | string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const time = new Date(at);
  const seconds = Math.max(1, (now - time.getTime()) / 1000);
  const [unit, length] = UNITS.find(([, least]) => seconds >= least) ?? ["second", 1];
  return (
    <time
      dateTime={time.toISOString()}
      title={time.toLocaleString()}
      className="whitespace-nowrap tabular-nums"
    >
      {relative.format(-Math.floor(seconds / length), unit)}
    </time>
  );
}
