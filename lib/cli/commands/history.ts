import { repairContext } from "@/lib/repair/context";
import { listRepairs } from "@/lib/repair/history/history";
import { loadHistory } from "@/lib/repair/history/journal";
import { publicRepair } from "@/lib/repair/history/record";
import type { Repair } from "@/lib/repair/types";
import { isUserError } from "@/lib/shared/errors";
import { describeRef } from "@/lib/snapshot/refs";
import { listOf } from "@/lib/shared/text";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { openCluster, withSource } from "../sources";
import { print, printJson, warn, type Line } from "../terminal";
import { indented, table } from "../text/layout";
import { stateText, writeLines } from "../text/repairs";

function rowOf(repair: Repair): string[] {
  const { id, at, user, writes, title } = repair;
  return [
    id,
    at.replace(/\.\d+Z$/, "Z"),
    stateText(repair),
    user,
    listOf(
      writes.map(({ object }) => describeRef(object)),
      2,
    ),
    title,
  ];
}

/** Under each row come what its state means and the values that it changed. */
function historyLines(repairs: Repair[]): Line[] {
  const [heading = "", ...rows] = table(
    ["ID", "WHEN", "STATE", "BY", "OBJECTS", "FIX"],
    repairs.map(rowOf),
  );
  return [
    heading,
    ...repairs.flatMap(({ message, writes }, index) => [
      rows[index] ?? "",
      ...indented([message]),
      ...writeLines(writes),
    ]),
  ];
}

/** What was changed matters most during an outage, and the records are local. */
async function repairsOf(flags: OutputFlags): Promise<Repair[]> {
  try {
    return await withSource(flags, {}, (source) => listRepairs(repairContext(source)));
  } catch (error) {
    if (!isUserError(error, "unreachable")) throw error;
    warn(`These are the last known states. ${error.message}`);
    const { source } = await openCluster(flags, {});
    source.close();
    const context = repairContext(source);
    const { records, unreadable } = await loadHistory(context);
    return [...records.map((record) => publicRepair(record, context)), ...unreadable];
  }
}

export async function run(flags: OutputFlags): Promise<ExitStatus> {
  const all = await repairsOf(flags);
  const repairs = all.filter(
    ({ state, namespaces }) =>
      !flags.namespace || state === "unreadable" || namespaces.includes(flags.namespace),
  );
  if (flags.output === "json") printJson(repairs);
  else print(repairs.length > 0 ? historyLines(repairs) : ["No repairs yet."]);
  return EXIT.fine;
}
