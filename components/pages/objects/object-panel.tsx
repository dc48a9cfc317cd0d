"use client";

import { EyeOff, Regex, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Anchor, useHref } from "@/components/shell/links";
import { Panel } from "@/components/shell/split";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/copy";
import { Disclosure } from "@/components/ui/disclosure";
import { Empty } from "@/components/ui/empty";
import { FindingList } from "@/components/views/finding-list";
import { LinkTo, ObjectLink } from "@/components/views/links";
import { Mappings } from "@/components/views/mappings";
import { Owners } from "@/components/views/owners";
import { Backends, HostAndPath, routeKey } from "@/components/views/route";
import { RuleStatusBadges } from "@/components/views/rule-status";
import type { ListedKind } from "@/lib/server/views/facts";
import type { ObjectDetail } from "@/lib/server/views/objects";
import type { RouteRow } from "@/lib/server/views/routes";
import { qualifiedName, type ObjectRef } from "@/lib/snapshot/refs";
import type { Lookup } from "@/lib/snapshot/snapshot";
import { playgroundParams } from "../playground/address";
import { Fact } from "./facts";
import { Listeners } from "./listeners";

interface Props {
  object: ObjectRef & { kind: ListedKind };
  onClose: () => void;
}

export function ObjectPanel({ object, onClose }: Props): ReactNode {
  const { kind } = object;
  const id = qualifiedName(object);
  const query = useView<Lookup<ObjectDetail>>("/views/object", { ...object });
  return (
    <Panel title={kind} onClose={onClose}>
      <WhenLoaded query={query}>
        {(found) =>
          found.state === "present" ? (
            <Detail kind={kind} id={id} detail={found.value} />
          ) : found.state === "absent" ? (
            <Empty icon={SearchX} title={`${kind} ${id} does not exist`}>
              It was deleted, or whatever names it has the name wrong.
            </Empty>
          ) : (
            <Empty icon={EyeOff} title={`${kind} ${id} is not visible`}>
              {found.reason}
            </Empty>
          )
        }
      </WhenLoaded>
    </Panel>
  );
}

function Detail({
  kind,
  id,
  detail,
}: {
  kind: ListedKind;
  id: string;
  detail: ObjectDetail;
}): ReactNode {
  const { facts, findings, routes, totalRoutes, unexposed, ownership, warnings, yaml } = detail;
  const href = useHref();
  const isBackend = kind === "Service" || kind === "RayCluster";
  return (
    <>
      <div className="space-y-2">
        <h2 className="text-base font-semibold wrap-anywhere">{id}</h2>
        <dl className="grid grid-cols-[7rem_minmax(0,1fr)] items-baseline gap-x-3">
          {Object.entries(facts).map(([label, fact]) => (
            <div key={label} className="contents">
              <dt className="py-0.5 text-muted">{label}</dt>
              <dd>
                <Fact id={id} label={label} fact={fact} />
              </dd>
            </div>
          ))}
        </dl>
      </div>
      <Section title="Findings">
        {findings.length > 0 ? (
          <div className="overflow-hidden rounded-lg border">
            <FindingList findings={findings} />
          </div>
        ) : (
          <p className="text-muted">No finding names this {kind}.</p>
        )}
      </Section>
      {detail.gateway && <Listeners gateway={detail.gateway} />}
      {kind !== "IngressClass" && kind !== "Gateway" && (
        <Section title="Routes and example mappings">
          {routes.map((route) => (
            <RouteCard key={routeKey(route)} route={route} showSource={isBackend} />
          ))}
          {routes.length === 0 && (
            <p className="text-muted">No route {isBackend ? "leads here" : "is written in it"}.</p>
          )}
          {unexposed && (
            <p className="text-muted">
              {unexposed.detail}{" "}
              <LinkTo to={{ finding: unexposed.id }} className="link">
                Expose it
              </LinkTo>
            </p>
          )}
          {totalRoutes > routes.length && (
            <Anchor href={href("/routes", { q: id.split("/").at(-1) })} className="link">
              See all {totalRoutes} routes
            </Anchor>
          )}
        </Section>
      )}
      {warnings.length > 0 && (
        <Section title="Warning events">
          {warnings.map((warning, index) => (
            <p key={index} className="wrap-anywhere">
              {warning}
            </p>
          ))}
        </Section>
      )}
      <Section title="Owner">
        <Owners ownership={ownership} />
      </Section>
      <Disclosure summary="YAML of the fields that are read">
        <CodeBlock text={yaml} label="Copy the YAML" />
      </Disclosure>
    </>
  );
}

function RouteCard({ route, showSource }: { route: RouteRow; showSource: boolean }): ReactNode {
  const { rule, match, rewrite, state, status, reason, mappings } = route;
  const href = useHref();
  return (
    <div className="overflow-hidden rounded-lg border">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 border-b bg-sunken px-3 py-1.5">
        <HostAndPath rule={rule} />
        <Badge>{match}</Badge>
        <RuleStatusBadges state={state} status={status} />
        {!rule.isDefault && (
          <Anchor
            href={href("/playground", playgroundParams(rule))}
            className="quiet-link ml-auto flex min-h-6 items-center gap-1 text-xs text-accent"
          >
            <Regex aria-hidden className="size-3.5" />
            Try a change
          </Anchor>
        )}
      </div>
      <div className="space-y-1 px-3 py-2">
        <p className="flex flex-wrap items-baseline gap-x-4 text-xs text-muted">
          <span className="text-ink">
            <span className="text-muted">Backend</span> <Backends rule={rule} />
          </span>
          {rewrite && (
            <span>
              Rewrite <code className="code text-ink">{rewrite}</code>
            </span>
          )}
          {showSource && <ObjectLink object={rule.source} />}
        </p>
        {reason && <p className="wrap-anywhere">{reason}</p>}
        <Mappings mappings={mappings} sent={route.sent} />
      </div>
    </div>
  );
}
