"use client";

import { ArrowLeftRight, CircleCheck, RotateCw } from "lucide-react";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useListState, useView } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Card, Section } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Empty } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { Segmented } from "@/components/ui/segmented";
import { Pager } from "@/components/ui/table";
import { DiffVerdict } from "@/components/views/diff-verdict";
import { ObjectLink } from "@/components/views/links";
import { RouteChanges } from "@/components/views/route-changes";
import type { Provider } from "@/lib/diagnosis/migration";
import type { ComparedIngress, ComparisonView } from "@/lib/server/views/comparison";
import { count } from "@/lib/shared/text";
import { refKey } from "@/lib/snapshot/refs";

const PROVIDERS: Record<Provider, string> = {
  nginx: "Traefik’s NGINX provider",
  ingress: "Traefik’s Ingress provider",
};

const CHOICE = {
  provider: parseAsStringLiteral(["nginx", "ingress"]).withDefault("nginx"),
  page: parseAsString,
};

export function Compare(): ReactNode {
  const [{ provider }, choose] = useQueryStates(CHOICE, { history: "push" });
  const list = useListState(20);
  const query = useView<ComparisonView>(
    "/views/comparison",
    { ...list.params, provider },
    { live: false },
  );
  const actions = query.data && (
    <>
      <span className="text-xs text-muted">
        Compared <Age at={query.dataUpdatedAt} />
      </span>
      <Button icon={RotateCw} busy={query.isFetching} onClick={() => query.refetch()}>
        Compare again
      </Button>
    </>
  );
  return (
    <Page
      title="Compare controllers"
      description="ingress-nginx is retired. See which of its URLs Traefik would answer differently, and which annotations would be lost."
      actions={actions}
    >
      <Segmented
        label="Move to"
        options={PROVIDERS}
        value={provider}
        onChange={(chosen) => choose({ provider: chosen, page: null })}
      />
      <WhenLoaded query={query}>
        {(view) => (
          <>
            <Summary view={view} />
            {view.ingresses > 0 && (
              <Disclosure summary="The comparison over all requests" open={view.total === 0}>
                <DiffVerdict diff={view} />
              </Disclosure>
            )}
            {view.assumptions.length > 0 && (
              <Disclosure summary="What this assumes" open={view.total === 0}>
                <ul className="list-disc space-y-1 pl-9 text-muted">
                  {view.assumptions.map((text) => (
                    <li key={text}>{text}</li>
                  ))}
                </ul>
              </Disclosure>
            )}
            {view.rows.map((row) => (
              <Differences key={refKey(row.object)} row={row} />
            ))}
            {(view.total > list.pager.size || list.pager.page > 1) && (
              <Pager {...list.pager} total={view.total} />
            )}
          </>
        )}
      </WhenLoaded>
    </Page>
  );
}

function Summary({ view }: { view: ComparisonView }): ReactNode {
  const { target, ingresses, urls, changedUrls, lostAnnotations, lostRestrictions, total } = view;
  const served = count(ingresses, "Ingress", "Ingresses");
  if (ingresses === 0)
    return (
      <Card>
        <Empty icon={ArrowLeftRight} title="Nothing to compare">
          No Ingress in sight is served by ingress-nginx.
        </Empty>
      </Card>
    );
  if (total === 0)
    return (
      <Card>
        <Empty
          icon={CircleCheck}
          tone={view.verdict === "same" ? "ok" : "neutral"}
          title="No example URL differs"
        >
          {target} answers all {count(urls, "example URL")} of {served} alike, and no annotation is
          lost.
        </Empty>
      </Card>
    );
  return (
    <Notice
      tone={lostRestrictions > 0 ? "error" : "warning"}
      title={`${total} of ${served} would differ under ${target}`}
    >
      {changedUrls} of {count(urls, "example URL")} would be answered differently, and{" "}
      {count(lostAnnotations, "annotation")} would be lost.
      {lostRestrictions > 0 &&
        ` ${count(lostRestrictions, "access restriction")} would no longer be in force.`}
    </Notice>
  );
}

function Differences({
  row: { object, routeChanges, lostAnnotations, lostRestrictions },
}: {
  row: ComparedIngress;
}): ReactNode {
  return (
    <Card title={<ObjectLink object={object} />}>
      <div className="space-y-4 p-3">
        {lostRestrictions.map(({ severity, summary }) => (
          <Notice key={summary} tone={severity} title="Access restriction not in force">
            {summary}
          </Notice>
        ))}
        {routeChanges.length > 0 && (
          <Section title="Under ingress-nginx → under Traefik">
            <RouteChanges changes={routeChanges} sides={["ingress-nginx", "Traefik"]} />
          </Section>
        )}
        {lostAnnotations.length > 0 && (
          <Section title="Annotations lost">
            <dl className="divide-y rounded-lg border">
              {lostAnnotations.map(({ annotation, advice }) => (
                <div
                  key={annotation}
                  className="grid items-baseline gap-x-4 px-3 py-1.5 @4xl:grid-cols-[2fr_3fr]"
                >
                  <dt className="code font-medium">{annotation}</dt>
                  <dd className="text-muted">{advice}</dd>
                </div>
              ))}
            </dl>
          </Section>
        )}
      </div>
    </Card>
  );
}
