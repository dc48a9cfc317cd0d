import { repairContext } from "@/lib/repair/context";
import { listRepairs } from "@/lib/repair/history";
import type { Repair } from "@/lib/repair/types";
import { describeRef } from "@/lib/snapshot/refs";
import { listOf } from "@/lib/shared/text";
import { EXIT, type ExitStatus, type OutputFlags } from "../flags";
import { withSource } from "../sources";
import { print, printJson } from "../terminal";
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

export async function run(flags: OutputFlags): Promise<ExitStatus> {
  const all = await withSource(flags, {}, (source) => listRepairs(repairContext(source)));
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
