import { dequal } from "dequal";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import type { Answer } from "@/lib/routing/types";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import type { Json } from "../support/cluster";
import type { Probe, Reply } from "./wire";

export type Observed = Pick<Answer, "outcome" | "service" | "upstream" | "status" | "location"> & {
  /** In place of `service`, where the model says that chance picks one of these. */
  services?: string[];
  /** Set when an anonymous caller is refused: the credentials that no caller can do without. */
  needs?: string[];
};

/** A cluster, and what a real proxy configured from it answered. */
export interface Recording {
  objects: Json[];
  answers: { probe: Probe; real: Observed }[];
}

export interface Rig {
  requestsPerScenario?: number;
  modelOf?: typeof modelOf;
  /** Undefined when the proxy refuses the scenario's configuration as a whole. */
  record(seed: number, requests: number): Promise<Recording | undefined>;
  close(): Promise<void>;
}

export interface Disagreement {
  seed: number;
  probe: Probe;
  real: Observed;
  model: Observed;
}

export interface Tally {
  requests: number;
  scenarios: number;
  /** Scenarios that the proxy would not load. Their requests are not counted. */
  refused: number;
  /** As the model gave them. */
  outcomes: Partial<Record<Answer["outcome"], number>>;
  disagreements: Disagreement[];
}

export function observe({ status, location, echo }: Reply): Observed {
  if (echo?.errorPage) return observe({ status: Number(echo.errorPage) });
  if (echo) return { outcome: "proxy", service: echo.name, upstream: echo.target };
  if (location !== undefined) return { outcome: "redirect", status, location };
  return {
    outcome: status === 404 ? "not-found" : status === 503 ? "unavailable" : "error",
    status,
  };
}

export function comparable({
  outcome,
  service,
  upstream,
  status,
  location,
  candidates,
}: Answer): Observed {
  if (outcome === "proxy" && candidates)
    return { outcome, services: candidates.map((each) => each.service), upstream };
  if (outcome === "proxy") return { outcome, service, upstream };
  return outcome === "redirect" ? { outcome, status, location } : { outcome, status };
}

export function snapshotFrom(objects: Json[]): BaseSnapshot {
  return new BaseSnapshot(
    objects.map((object) => ingestTrusted(object)),
    { now: Date.now() },
  );
}

export function modelOf(objects: Json[]): (probe: Probe) => Observed {
  const snapshot = snapshotFrom(objects);
  return ({ url, method, headers }) =>
    comparable(trace(snapshot, parseRequest(url, headers, method)));
}

export function disagrees(model: Observed, real: Observed): boolean {
  const { services, ...rest } = model;
  const expected = services
    ? { ...rest, service: services.find((each) => each === real.service) }
    : model;
  return model.outcome !== "unknown" && !dequal(expected, real);
}

export async function compare(rig: Rig, firstSeed: number, requests: number): Promise<Tally> {
  const tally: Tally = { requests: 0, scenarios: 0, refused: 0, outcomes: {}, disagreements: [] };
  for (let seed = firstSeed; tally.requests < requests; seed++) {
    const recording = await rig.record(seed, rig.requestsPerScenario ?? 100);
    if (!recording) {
      if (++tally.refused > 10 + tally.scenarios)
        throw new Error("The proxy refuses most scenarios.");
      continue;
    }
    tally.scenarios++;
    const answerOf = (rig.modelOf ?? modelOf)(recording.objects);
    for (const { probe, real } of recording.answers) {
      const model = answerOf(probe);
      tally.requests++;
      tally.outcomes[model.outcome] = (tally.outcomes[model.outcome] ?? 0) + 1;
      if (disagrees(model, real)) tally.disagreements.push({ seed, probe, real, model });
    }
  }
  return tally;
}

export function unknownShare({ outcomes, requests }: Tally): number {
  return (outcomes.unknown ?? 0) / requests;
}
