import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Breakable } from "@/components/ui/breakable";
import type { Tone } from "@/components/ui/tones";
import type { Route } from "@/lib/routing/types";
import { backendShares, describeMatches } from "@/lib/route-kinds/describe";
import type { Backend, Rule } from "@/lib/route-kinds/types";
import { LinkTo } from "./links";

const STATES: Record<Exclude<Route["state"], "active">, { tone: Tone; word: string }> = {
  canary: { tone: "info", word: "Canary" },
  shadowed: { tone: "warning", word: "Shadowed" },
  dropped: { tone: "error", word: "Not loaded" },
  unclaimed: { tone: "error", word: "No controller" },
};

/** Nothing for an active route, so that the others stand out. */
export function RouteState({ state }: Pick<Route, "state">): ReactNode {
  return state !== "active" && <Badge tone={STATES[state].tone}>{STATES[state].word}</Badge>;
}

export function pathLabel({ isDefault, path }: Rule): string {
  return isDefault ? "(default backend)" : path || "/";
}

export function HostAndPath({ rule }: { rule: Rule }): ReactNode {
  return (
    <span className="code font-medium">
      <span className="font-normal text-muted">
        {rule.host ? <Breakable text={rule.host} /> : <i className="font-sans">any host </i>}
      </span>
      <wbr />
      {pathLabel(rule)}
      {describeMatches(rule).map((match, index) => (
        <span key={index} className="ml-1.5 rounded bg-accent-soft px-1 font-normal">
          <span className="sr-only"> with </span>
          {match}
        </span>
      ))}
    </span>
  );
}

export function routeKey({ rule, controller }: Route): string {
  const { source, field, alternative, host } = rule;
  return JSON.stringify([source, field, alternative, host, controller]);
}

export function Backends({ rule }: { rule: Rule }): ReactNode {
  if (rule.backends.length === 0) return <span className="text-muted">No backend</span>;
  return (
    <span className="inline-flex flex-col">
      {backendShares(rule).map(({ service, other, share }, index) => (
        <span key={index} className={share && "py-0.5"}>
          {service ? (
            <ServiceLink service={service} from={rule.source.namespace} />
          ) : (
            <span className="text-muted">
              {other ? `${other.kind} ${other.name}` : "Not a Service"}
            </span>
          )}
          {share && <span className="ml-1 text-xs tabular-nums"> {share}</span>}
        </span>
      ))}
    </span>
  );
}

function ServiceLink({ service, from }: { service: Backend; from?: string }): ReactNode {
  const { namespace, name, port } = service;
  return (
    <LinkTo to={{ object: { kind: "Service", namespace, name } }} className="code">
      {namespace !== from && <span className="text-muted">{namespace}/</span>}
      {name}
      {port !== undefined && <span className="text-muted">:{port}</span>}
    </LinkTo>
  );
}

/** "ingress-nginx 1.15.1", without the workload that tells two of them apart. */
export function shortControllerName(name: string): string {
  return name.replace(/ \(.*\)$/, "");
}
