import { repairContext } from "@/lib/repair/context";
import { listRepairs } from "@/lib/repair/history";
import { loadRecords } from "@/lib/repair/journal";
import { publicRepair } from "@/lib/repair/record";
import type { Repair } from "@/lib/repair/types";
import { isUserError } from "@/lib/shared/errors";
import { describeRef } from "@/lib/snapshot/refs";
import { listOf } from "@/lib/shared/text";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { openCluster, withSource } from "../sources";
import { print, printJson, warn } from "../terminal";
import { table } from "../text/layout";

function rowOf({ id, at, state, user, writes, title }: Repair): string[] {
  return [
    id,
    at.replace(/\.\d+Z$/, "Z"),
    state,
    user,
    listOf(
      writes.map(({ object }) => describeRef(object)),
      2,
    ),
    title,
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
    return (await loadRecords(context)).map((record) => publicRepair(record, context));
  }
}

export async function run(flags: OutputFlags): Promise<ExitStatus> {
  const all = await repairsOf(flags);
  const repairs = all.filter(
    ({ writes }) =>
      !flags.namespace || writes.some(({ object }) => object.namespace === flags.namespace),
  );
  if (flags.output === "json") printJson(repairs);
  else
    print(
      repairs.length > 0
        ? table(["ID", "WHEN", "STATE", "BY", "OBJECTS", "FIX"], repairs.map(rowOf))
        : ["No repairs yet."],
    );
  return EXIT.fine;
}
