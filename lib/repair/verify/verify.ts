import type { Finding } from "@/lib/checks/types";
import { diagnose } from "@/lib/diagnosis/diagnose";
import { checkSubject } from "@/lib/diagnosis/run-checks";
import { ownershipOf } from "@/lib/owners/managers";
import { describeRef, type ObjectRef } from "@/lib/snapshot/refs";
import { objectAt, type Snapshot } from "@/lib/snapshot/snapshot";
import type { RepairContext } from "../context";
import { waitForController } from "./conditions";
import { describeDrift, objectsOf, withDrift } from "./drift";
import { routingHash } from "./expectations";
import { goalOf, isSettingUnseen, settingLost, waitForAcceptance, waitForRollout } from "./goal";
import { stateDuring, waitFor, waitForOwner } from "./holdup";
import { isAlive } from "../history/journal";
import { afterWrites } from "./outcome";
import { readBack, withLateUndo, withLateWrites } from "./read-back";
import type { RepairRecord } from "../history/record";
import { recurrenceOf } from "./recurrence";
import { holdupOf } from "./releases";
import type { RepairStep } from "../history/steps";
import { undoDuring, verifyUndo } from "./verify-undo";

/** What the record should say now. No state is final while others can still edit the objects. */
export async function reassess(
  context: RepairContext,
  stored: RepairRecord,
): Promise<RepairRecord> {
  const { writer, source } = context;
  if (!writer || source.status().connection !== "live") return stored;
  if (stored.worker && isAlive(stored.worker)) return stored;
  if (stored.worker || stored.state === "unknown") return readBack(writer, stored);
  const known = await withLateUndo(writer, await withLateWrites(context, writer, stored));
  const record = await withDrift(source.snapshot, writer, known);
  // A repair of a controller has every check run again.
  for (const snapshot of new Set([source.snapshot, context.snapshot]))
    await context.diagnosed?.(snapshot);
  if (!record) return whileUnread(known);
  if (record.state === "undone") return verifyUndo(source.snapshot, record);
  if (record.steps.every(({ state }) => state === "written")) return verifyRepair(context, record);
  const drifted = record.steps.some(({ drift }, index) => drift !== known.steps[index]?.drift);
  return drifted
    ? afterWrites(record, record.steps, record.cause ?? "The repair was applied in part.")
    : record;
}

/** The last known state holds, but a wait must still end. */
function whileUnread(record: RepairRecord): RepairRecord {
  const holdup = waitFor("its objects to be read back");
  const { state, undo, at } = record;
  if (state === "pending") return { ...record, ...stateDuring(holdup, at, "Written") };
  return undo?.state === "pending" ? undoDuring(holdup, record, undo) : record;
}

/** What there is to say of the repaired fault. Undefined when it has gone. */
function faultStill(context: RepairContext, record: RepairRecord): string | undefined {
  const { snapshot } = context.source;
  if (record.setting) return settingLost(snapshot, record.setting);
  if (record.isMigration) return undefined;
  // Someone who sees part of the cluster may have findings that the whole does not.
  const open = [snapshot, context.snapshot].some((view) =>
    record.findings.some(({ id }) => diagnose(view).faultIds.has(id)),
  );
  if (open) return "the finding is back";
  const again = recurrenceOf(snapshot, record);
  return again && describeRecurrence(again);
}

/** Without its summary, which may name objects that another reader of the history may not see. */
function describeRecurrence({ id, check, object }: Finding): string {
  return `${describeRef(object)} now has the finding ${check} (${id})`;
}

function verifyRepair(context: RepairContext, known: RepairRecord): RepairRecord {
  const { snapshot } = context.source;
  const wasVerified = known.wasVerified || known.state === "verified" || undefined;
  const record = { ...known, wasVerified, superseded: undefined };
  const fault = faultStill(context, record);
  const goal = goalOf(record);
  const blind = record.setting
    ? isSettingUnseen(snapshot, record.setting)
    : record.findings.some((finding) => isOutOfSight(snapshot, finding));

  const lost = record.steps.filter(({ drift }) => drift);
  if (lost.length > 0) {
    const standing = objectsOf(record.steps.filter(({ drift }) => !drift));
    const rest = standing && ` The change to ${standing} stands.`;
    const outcome = fault
      ? `, and ${fault}.${rest}${ownerHint(context.snapshot, lost)}`
      : blind
        ? `. Whether ${goal.question} cannot be seen.${rest}`
        : `. ${goal.metOtherwise}${rest}`;
    const superseded = (!fault && !blind && !record.isMigration) || undefined;
    return { ...record, state: "reverted", superseded, message: describeDrift(lost) + outcome };
  }

  if (wasVerified && fault)
    return {
      ...record,
      state: "unresolved",
      message: `The change is still stored, but ${fault}. Something else has changed.`,
    };
  const firstWaits = wasVerified
    ? []
    : [
        ...record.releases.map((release) => holdupOf(snapshot, release)),
        record.setting && waitForRollout(snapshot, record.setting),
        // No controller runs in the sample.
        record.isMigration && context.source.type === "live"
          ? waitForAcceptance(context.snapshot, record)
          : undefined,
        ...record.awaited.map(({ object, was }) =>
          routingHash(objectAt(snapshot, object)) === was
            ? waitFor(`its owner to write ${describeRef(object)}`)
            : undefined,
        ),
        ...[...record.findings, ...record.steps].map(({ object }) =>
          waitForController(context.snapshot, object),
        ),
      ];
  const holdup = [
    ...firstWaits,
    fault ? waitFor(goal.awaited) : undefined,
    // A reader who sees less than the one who verified it has no news.
    blind && known.state !== "verified" ? waitFor(goal.view) : undefined,
    waitForOwner(record.contested, record.at),
  ].find((wait) => wait !== undefined);
  if (holdup) return { ...record, ...stateDuring(holdup, record.at, "Written") };
  return {
    ...record,
    state: "verified",
    wasVerified: true,
    message: goal.met,
  };
}

/** A finding also goes when its inputs can no longer be seen, which proves nothing. */
function isOutOfSight(
  snapshot: Snapshot,
  { check, object, mentions }: RepairRecord["findings"][number],
): boolean {
  const isUnseen = ({ kind, namespace, name }: ObjectRef): boolean =>
    snapshot.get(kind, namespace, name).state === "unseen";
  if ([object, ...mentions].some(isUnseen)) return true;
  const subject = objectAt(snapshot, object);
  const notChecked = subject ? checkSubject(snapshot, subject).notChecked : [];
  return notChecked.some((entry) => entry.check === check);
}

function ownerHint(snapshot: Snapshot, lost: RepairStep[]): string {
  const manager = lost
    .flatMap((step) => objectAt(snapshot, step.object) ?? [])
    .flatMap((object) => ownershipOf(snapshot, object).managers)
    .find(({ reverts }) => reverts !== "no");
  return manager ? ` It is managed by ${manager.name}. Lasting place: ${manager.lastingPlace}` : "";
}
