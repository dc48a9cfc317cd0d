// The entry point of the job process, which `JobProcess` starts.
import { isUserError, messageOf } from "@/lib/shared/errors";
import type { Update } from "@/lib/snapshot/snapshot";
import { FilteredSnapshot } from "../team/filtered-snapshot";
import { Rights } from "../team/rights";
import type { FromProcess, ToProcess } from "./messages";
import { MeteredSnapshot } from "./metered-snapshot";
import { progressMeter } from "./progress-meter";
import { JOBS } from "./registry";
import { Replica } from "./replica";

const server = process.ppid;
const replica = new Replica();

function send(message: FromProcess): void {
  // A job never yields, so this is where it learns that the server was killed.
  if (process.ppid !== server) process.exit();
  process.send?.(message);
}

async function run(order: Extract<ToProcess, { type: "job" }>): Promise<void> {
  const { name, input, state, granted, tracking } = order;
  try {
    const job = JOBS.find((each) => each.name === name);
    if (!job) throw new Error(`The job "${name}" is not in the registry.`);
    const whole = replica.at(state, tracking);
    const visible = granted
      ? new FilteredSnapshot(whole, new Rights(granted.scopes, granted.uninstalled))
      : whole;
    const meter = progressMeter((progress) => send({ type: "progress", progress }));
    send({
      type: "done",
      result: await job.run(new MeteredSnapshot(visible, meter), input as never),
    });
  } catch (error) {
    send(
      isUserError(error)
        ? { type: "refused", code: error.code, message: error.message, extra: error.extra }
        : { type: "crashed", message: messageOf(error), stack: (error as Error).stack },
    );
  }
}

process.on("message", (message: ToProcess) =>
  message.type === "updates"
    ? replica.receive(JSON.parse(message.json) as Update[])
    : void run(message),
);
// Ctrl-C reaches the whole process group, and the server lets its requests finish.
process.on("SIGINT", () => {});
