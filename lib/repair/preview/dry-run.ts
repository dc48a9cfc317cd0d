import pLimit from "p-limit";
import { findingsAbout } from "@/lib/diagnosis/select";
import { unique } from "@/lib/shared/collections";
import { UserError } from "@/lib/shared/errors";
import { WEBHOOK_KINDS } from "@/lib/snapshot/kinds";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Source, Writer } from "@/lib/sources/types";
import { plannerOf, type RepairContext } from "../context";
import { fitOrFail, type RepairPlan } from "./build-preview";
import { REQUESTS_AT_ONCE, type FreshObjects } from "./fresh-objects";
import type { FixProposal } from "./proposal";
import { send, type RefusedWrite } from "../write/send";
import type { LocalReason } from "../types";

/** Dry-runs every change. If one is refused, the preview is a local one that says why. */
export async function dryRun(
  context: RepairContext,
  proposal: FixProposal,
  fresh: FreshObjects,
): Promise<RepairPlan> {
  const fitted = proposal.changes.map((change) => fitOrFail(change, fresh.get(change.object)));
  const results = await pLimit(REQUESTS_AT_ONCE).map(fitted, (write) =>
    send(fresh.writer, write, true),
  );
  const refusal = results.find((result) => result.state !== "written");
  const accepted = results.filter((result) => result.state === "written");
  return plannerOf(context).plan({
    proposal,
    writes: refusal ? fitted : accepted.map(({ write }) => write),
    fresh: fresh.objects,
    local: refusal && reasonFor(refusal, context.snapshot),
    warnings: unique(accepted.flatMap(({ warnings }) => warnings)),
  });
}

function reasonFor(refusal: RefusedWrite, snapshot: Snapshot): LocalReason {
  const { message } = refusal;
  if (refusal.state === "conflict") throw new UserError("conflict", message);
  if (refusal.state === "unknown") throw new UserError("unreachable", message);
  if (refusal.state !== "webhook") return { cause: refusal.state, message };

  const { webhook } = refusal;
  const service = WEBHOOK_KINDS.flatMap((kind) => listAll(snapshot, kind).items)
    .flatMap(({ webhooks = [] }) => webhooks)
    .find(({ name }) => name === webhook)?.clientConfig?.service;
  const findings = service
    ? findingsAbout(snapshot, { kind: "Service", namespace: service.namespace, name: service.name })
    : [];
  const finding = findings.find(({ severity }) => severity !== "info")?.id;
  return { cause: "webhook", message, webhook, finding };
}

/** Why this source takes no writes now, whatever they are. */
export function obstacleIn(source: Source): LocalReason | undefined {
  if (!source.writer)
    return {
      cause: "files",
      message:
        "These are manifest files, with no cluster to write to. Edit them with `fix --write`.",
    };
  const { connection, problem } = source.status();
  if (connection === "live") return undefined;
  const message = `Repairs are refused until the cluster's data is current. ${problem?.message ?? ""}`;
  return { cause: "stale", message: message.trim() };
}

export function refusalFor({ cause, message }: LocalReason): UserError {
  const code = cause === "forbidden" ? cause : cause === "stale" ? "unreachable" : "refused";
  return new UserError(code, message);
}

export function writerOf({ source, writer }: RepairContext): Writer {
  const obstacle = obstacleIn(source);
  if (obstacle) throw refusalFor(obstacle);
  if (!writer) throw new Error("A source that takes writes gives its callers a writer.");
  return writer;
}
