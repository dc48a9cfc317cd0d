import type { Forwarding } from "./forwarding";
import { guardChanges } from "./guards";
import { limitChanges } from "./limits";
import type { Answer, Trace } from "./types";

/**
 * A respect in which two answers can differ. `readiness` is between proxied and unavailable, and
 * `url` is what the backend receives or where a redirect leads.
 */
export type Aspect =
  | "outcome"
  | "readiness"
  | "service"
  | "port"
  | "status"
  | "url"
  | "forwarding"
  | "guards"
  | "limits";

/** What does not show in the one line that describes an answer. */
export const BESIDE_THE_ROUTE: readonly Aspect[] = ["port", "forwarding", "guards", "limits"];

export function reachesService({ outcome }: Answer): boolean {
  return outcome === "proxy" || outcome === "unavailable";
}

function sharesOf({ service, candidates }: Answer): string | undefined {
  if (!candidates || candidates.length < 2) return candidates?.[0]?.service ?? service;
  return candidates
    .map((each) => `${each.service} ${each.share}`)
    .sort()
    .join();
}

/** A client reads the scheme's own port as no port. */
export function locationOf({ location }: Answer): string | undefined {
  return location?.replace(/^(?:(http:\/\/[^/?#]*):80|(https:\/\/[^/?#]*):443)(?![^/?#])/, "$1$2");
}

/** The Services that both answers reach, on ports that are written differently. */
export function portsChanged(a: Answer, b: Answer): string[] {
  return Object.keys(a.ports ?? {}).filter(
    (service) => b.ports?.[service] !== undefined && b.ports[service] !== a.ports?.[service],
  );
}

export interface ForwardingChange {
  service: string;
  part: keyof Forwarding;
  /** Missing where it is unread. */
  before?: string;
  after?: string;
}

/** For the Services that both answers reach. */
export function forwardingChanges(a: Answer, b: Answer): ForwardingChange[] {
  return Object.entries(a.forwarding ?? {}).flatMap(([service, was]) => {
    const is = b.forwarding?.[service];
    return (["transport", "protocol", "host"] as const).flatMap((part) =>
      is && is[part] !== was[part] ? { service, part, before: was[part], after: is[part] } : [],
    );
  });
}

/** The one definition of how two answers differ, for a client or for the backend. */
export function aspectsChanged(a: Answer, b: Answer, { skipGuards = false } = {}): Aspect[] {
  const bothReach = reachesService(a) && reachesService(b);
  if (!bothReach && a.outcome !== b.outcome) return ["outcome"];
  if (a.outcome === "not-found" || a.outcome === "unknown") return [];

  const aspects: Aspect[] = [];
  if (a.outcome !== b.outcome) aspects.push("readiness");
  else {
    // A specification may name no status.
    if (a.status && b.status && a.status !== b.status) aspects.push("status");
    if (a.upstream !== b.upstream || locationOf(a) !== locationOf(b)) aspects.push("url");
  }
  if (!bothReach) return aspects;
  if (sharesOf(a) !== sharesOf(b)) aspects.push("service");
  // A name stands for a port that we could not look up, so it may well be the other's number.
  if (portsChanged(a, b).some((name) => typeof a.ports?.[name] === typeof b.ports?.[name]))
    aspects.push("port");
  if (forwardingChanges(a, b).some(({ before, after }) => before && after))
    aspects.push("forwarding");
  if (!skipGuards && guardChanges(a.guards, b.guards).length > 0) aspects.push("guards");
  if (limitChanges(a.limits, b.limits).length > 0) aspects.push("limits");
  return aspects;
}

export function sameAnswer(
  a: Answer & Pick<Trace, "others">,
  b: Answer & Pick<Trace, "others">,
  ignoring: readonly Aspect[] = [],
): boolean {
  // Behind an unknown answer, the one that we can work out may still change.
  if (a.outcome === "unknown" && b.outcome === "unknown") {
    const [was, is] = [a.others?.[0], b.others?.[0]];
    return was && is ? sameAnswer(was, is, ignoring) : was === is;
  }
  return aspectsChanged(a, b).every((aspect) => ignoring.includes(aspect));
}
