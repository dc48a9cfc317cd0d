"use client";

import { useId, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { Scope } from "@/lib/report/format";
import type { NarrowerScopes } from "@/lib/report/size";

interface Props {
  offered: NarrowerScopes;
  onChoose: (scope: Scope) => void;
}

/** In place of a report that would be too large. */
export function NarrowerScope({ offered: { namespaces, hosts }, onChoose }: Props): ReactNode {
  return (
    <>
      {namespaces.length > 0 && (
        <Choice
          label="Namespace"
          values={namespaces}
          onChoose={(namespace) => onChoose({ namespace })}
        />
      )}
      <Choice label="Host" values={hosts} onChoose={(url) => onChoose({ url })} />
    </>
  );
}

interface ChoiceProps {
  label: string;
  /** Suggestions. Any other may be typed. */
  values: readonly string[];
  onChoose: (value: string) => void;
}

function Choice({ label, values, onChoose }: ChoiceProps): ReactNode {
  const list = useId();
  return (
    <form
      className="flex flex-wrap items-end gap-2"
      action={(fields) => onChoose(String(fields.get("value")).trim())}
    >
      <label className="flex min-w-0 flex-1 flex-col gap-1">
        {label}
        <input
          name="value"
          list={list}
          required
          placeholder={values[0]}
          className="field font-mono"
        />
      </label>
      <datalist id={list}>
        {values.map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
      <Button type="submit">Share this {label.toLowerCase()}</Button>
    </form>
  );
}
