/** The traces beside the one that a page leads with, each folded into a row. */
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { leadingTrace } from "@/lib/routing/trace/broken";
import { describeSchemeChoice, fullUrlOf } from "@/lib/routing/trace/describe";
import type { Trace } from "@/lib/routing/types";
import { Answer, Url } from "./answer";
import { Hops, Steps } from "./hops";

interface RowProps {
  name: ReactNode;
  trace: Trace;
  children?: ReactNode;
}

function Row({ name, trace, children }: RowProps): ReactNode {
  return (
    <Disclosure
      summary={
        <span className="flex min-w-0 flex-wrap items-center gap-x-3 text-ink">
          {name} <Answer trace={trace} />
        </span>
      }
    >
      <div className="space-y-3 pb-2 pl-5.5">
        <Hops steps={trace.steps} />
        <Steps steps={trace.steps} />
        {trace.caveats.map((caveat) => (
          <p key={caveat} className="text-muted">
            {caveat}
          </p>
        ))}
        {children}
      </div>
    </Disclosure>
  );
}

export function OtherScheme({ trace }: { trace: Trace }): ReactNode {
  const other = trace.otherScheme;
  if (!other) return null;
  return (
    <div className="space-y-1">
      <p className="text-muted">{describeSchemeChoice(trace)}</p>
      <Row name={<Url url={other.url} />} trace={leadingTrace(other)} />
    </div>
  );
}

export function Redirects({ trace, leading }: { trace: Trace; leading: Trace }): ReactNode {
  if (!trace.loop && !trace.redirects?.length) return null;
  return (
    <Section title="Redirects">
      {trace.loop && (
        <Notice tone="error">
          These come back to a URL that was already requested, so a browser gives up.
        </Notice>
      )}
      <ol aria-label="Redirects" className="space-y-1">
        {[trace, ...(trace.redirects ?? [])].map((each, index) => (
          <li key={index}>
            {each === leading && !trace.loop ? (
              <p className="pl-5.5">
                <Url url={fullUrlOf(each)} /> <span className="text-muted">is traced below</span>
              </p>
            ) : (
              <Row
                name={<Url url={fullUrlOf(each)} />}
                trace={{ ...each, redirects: [], loop: undefined }}
              />
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}

interface OthersProps {
  others: readonly Trace[];
  onVia?: (via: string) => void;
}

export function OtherControllers({ others, onVia }: OthersProps): ReactNode {
  if (others.length === 0) return null;
  const hasGateway = others.some(({ steps }) => steps.some(({ hop }) => hop === "listener"));
  return (
    <Section title={`Other ${hasGateway ? "Gateways and " : ""}controllers on this host`}>
      {others.map((other, index) => {
        const { controller, via } = other;
        return (
          <Row key={index} name={controller} trace={other}>
            {onVia && via && <Button onClick={() => onVia(via)}>Trace via {via}</Button>}
          </Row>
        );
      })}
    </Section>
  );
}
