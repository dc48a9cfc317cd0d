"use client";

import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { FixRequest } from "@/lib/repair/types";
import { ConfirmPanel } from "./confirm-panel";
import { RepairPanel } from "./repair-panel";

const SELECTION = { fix: parseAsString, repair: parseAsString, undo: parseAsString };
const NOTHING = { fix: null, repair: null, undo: null };

/** The preview of a fix and then its repair, for a page's `Split`. The address says which is open. */
export function useFixPanel(named: Pick<FixRequest, "migration" | "namespace"> = {}): {
  panel: ReactNode;
  preview: (fix: string) => void;
  close: () => void;
} {
  const [{ fix, repair }, select] = useQueryStates(SELECTION, { history: "push" });
  const close = (): void => void select(NOTHING);
  const panel = repair ? (
    <RepairPanel key={repair} id={repair} onClose={close} />
  ) : (
    fix && (
      <ConfirmPanel
        key={JSON.stringify([fix, named])}
        action="Apply"
        path="/repairs"
        body={{ ...named, fix }}
        onClose={close}
        onDone={({ id }) => select({ ...NOTHING, repair: id }, { history: "replace" })}
      />
    )
  );
  return { panel, close, preview: (id) => void select({ ...NOTHING, fix: id }) };
}
