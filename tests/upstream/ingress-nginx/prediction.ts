import { unique } from "@/lib/shared/collections";
import { runningControllers } from "@/lib/routing/controllers";
import type { GuardKind } from "@/lib/routing/guards";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import type { Answer } from "@/lib/routing/types";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { comparable, observe, snapshotFrom, type Observed } from "@/tests/differential/compare";
import type { Probe } from "@/tests/differential/wire";
import type { Json } from "@/tests/support/cluster";
import type { Credential } from "./callers";

const CREDENTIAL_FOR: Partial<Record<GuardKind, Credential>> = {
  allowlist: "address",
  denylist: "address",
  "client-certificate": "certificate",
  "external-auth": "login",
  password: "password",
};

/** Asks our controller alone, since some Ingresses belong to the class of another. */
export function traceProbe(snapshot: Snapshot, { url, headers, method }: Probe): Answer {
  const [controller] = runningControllers(snapshot).items;
  return trace(snapshot, parseRequest(url, headers, method), { controller });
}

export function comparableWithGuards(answer: Answer): Observed {
  // A client sees the status, and not why it was given.
  if (answer.status && !answer.location) return observe({ status: answer.status });
  const guards = answer.guards.filter(({ kind }) => CREDENTIAL_FOR[kind]);
  if (answer.outcome !== "proxy" || guards.length === 0) return comparable(answer);
  const needs = guards.flatMap(({ kind, isAlternative }) =>
    isAlternative ? [] : CREDENTIAL_FOR[kind]!,
  );
  return { ...comparable(answer), needs: unique(needs).sort() };
}

export function modelWithGuards(objects: Json[]): (probe: Probe) => Observed {
  const snapshot = snapshotFrom(objects);
  return (probe) => comparableWithGuards(traceProbe(snapshot, probe));
}
