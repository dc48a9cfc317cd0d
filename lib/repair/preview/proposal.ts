import type { Finding } from "@/lib/checks/types";
import { diagnose, findFix } from "@/lib/diagnosis/diagnose";
import { listFindings } from "@/lib/diagnosis/select";
import { UserError } from "@/lib/shared/errors";
import { count, listOf } from "@/lib/shared/text";
import type { Change } from "@/lib/snapshot/changes";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import {
  findSettingFix,
  isSettingFixId,
  takesNoValue,
  type SettingFix,
} from "@/lib/symptoms/fixes";
import { successorFix } from "./changed-fault";
import { safeTogether } from "./safe-together";
import { ALL_SAFE, type FixRequest, type Preview } from "../types";

/** Keeps a combined preview readable, and its record within a Secret's size. */
const MOST_FIXES_AT_ONCE = 200;

/** What a fix or an undo sets out to do. It changes each object once. */
export interface FixProposal {
  /** The id of the fix, when it is a single one. */
  fix?: string;
  title: string;
  safe: boolean;
  consequence?: string;
  changes: Change[];
  /** What it is meant to resolve. */
  findings: Finding[];
  warnings: string[];
  /** What a suspect's fix puts in force, in place of resolving a finding. */
  setting?: SettingFix["setting"];
  value?: Preview["value"];
  /** It is done when the new controller has accepted what it writes. */
  isMigration?: true;
}

/** Undefined when the snapshot offers no such fix. */
export function propose(
  snapshot: Snapshot,
  request: FixRequest,
  ignore?: readonly string[],
): FixProposal | undefined {
  const adjusted = findSettingFix(snapshot, request.fix, request.value);
  if (adjusted) return proposeSetting(adjusted);
  const found = findFix(snapshot, request.fix) ?? findSuccessor(snapshot, request);
  if (request.value !== undefined && (found || request.fix === ALL_SAFE)) throw takesNoValue();
  if (request.fix === ALL_SAFE) return proposeAllSafe(snapshot, request, ignore);
  if (!found) return undefined;
  const { id: fix, title, safe, consequence, changes } = found.fix;
  return { fix, title, safe, consequence, changes, findings: [found.finding], warnings: [] };
}

function proposeSetting({ fix, changes, setting }: SettingFix): FixProposal {
  const { id, title, safe, consequence } = fix;
  const value = fix.value && { ...fix.value, chosen: setting.value };
  return { fix: id, title, safe, consequence, changes, findings: [], warnings: [], setting, value };
}

function findSuccessor(snapshot: Snapshot, request: FixRequest): ReturnType<typeof findFix> {
  const id = successorFix(snapshot, request);
  return id === undefined ? undefined : findFix(snapshot, id);
}

export function noSuchFix(snapshot: Snapshot, { fix }: FixRequest): UserError {
  if (fix === ALL_SAFE) return new UserError("not-found", "No finding has a safe fix.");
  if (isSettingFixId(fix))
    return new UserError(
      "not-found",
      `There is no fix "${fix}". Its setting may have changed: trace the URL again with what you saw.`,
    );
  const finding = diagnose(snapshot).findings.find(({ id }) => id === fix);
  const offered = listOf(finding?.fixes.map(({ id }) => id) ?? [], 5);
  return new UserError(
    "not-found",
    finding
      ? `"${fix}" is a finding, not a fix. ${offered ? `Its fixes: ${offered}.` : "It has none."}`
      : `There is no fix "${fix}". Its finding may have gone or changed: list the findings again.`,
  );
}

function proposeAllSafe(
  snapshot: Snapshot,
  { namespace, q, severity }: FixRequest,
  ignore: readonly string[] | undefined,
): FixProposal | undefined {
  const listed = new Set(
    listFindings(snapshot, { namespace, q, severity, ignore }).findings.map(({ id }) => id),
  );
  const offered = diagnose(snapshot).findings.flatMap((finding) => {
    const fix = listed.has(finding.id) && finding.fixes.find(({ safe }) => safe);
    return fix ? [{ finding, changes: fix.changes }] : [];
  });
  const { fixes, changes } = safeTogether(snapshot, offered, MOST_FIXES_AT_ONCE);
  if (fixes.length === 0) return undefined;
  const left = offered.length - fixes.length;
  const leftOut = `Left out: ${count(left, "safe fix", "safe fixes")} that may clash with these, or beyond the limit of ${MOST_FIXES_AT_ONCE}. Fix all again afterwards.`;
  return {
    title: `Apply ${count(fixes.length, "safe fix", "safe fixes")}`,
    safe: true,
    changes,
    findings: fixes.map(({ finding }) => finding),
    warnings: left > 0 ? [leftOut] : [],
  };
}
