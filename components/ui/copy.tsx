"use client";

import { Check, Copy, X, type LucideIcon } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "./button";

interface Props {
  text: string | (() => string);
  label: string;
  icon?: LucideIcon;
  /** Shows only the icon; the label stays for screen readers. */
  compact?: boolean;
}

export function CopyButton({ text, label, icon = Copy, compact }: Props): ReactNode {
  const [result, setResult] = useState<"copied" | "refused">();
  useEffect(() => {
    const timer = result && setTimeout(() => setResult(undefined), 2000);
    return () => clearTimeout(timer);
  }, [result]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === "string" ? text : text());
      setResult("copied");
    } catch {
      setResult("refused");
    }
  }

  return (
    <Button
      tone={compact ? "ghost" : "plain"}
      icon={result === "copied" ? Check : result ? X : icon}
      title={label}
      onClick={copy}
    >
      <span className={compact || result === "refused" ? "sr-only" : undefined}>{label}</span>
      <span role="status" className={result === "refused" ? "text-error" : "sr-only"}>
        {result === "copied" && "Copied"}
        {result === "refused" && "The browser refused: copy it by hand"}
      </span>
    </Button>
  );
}

export function CodeBlock({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <div className="flex items-start rounded-lg border bg-sunken">
      <pre
        tabIndex={0}
        className="code max-h-64 min-w-0 flex-1 overflow-auto px-3 py-2 whitespace-pre-wrap"
      >
        {text}
      </pre>
      <CopyButton compact text={text} label={label} />
    </div>
  );
}
