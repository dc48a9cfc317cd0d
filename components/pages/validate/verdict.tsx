import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice, Warnings } from "@/components/ui/notice";
import { SeverityBadge } from "@/components/ui/severity";
import { ShowMore } from "@/components/ui/show-more";
import { ObjectName } from "@/components/views/links";
import { NotCheckedList } from "@/components/views/not-checked";
import { FindingLines } from "@/components/views/preview";
import { ChangedUrls } from "@/components/views/route-changes";
import type { ValidatedFinding, Validation } from "@/lib/admission/types";
import type { Brief } from "@/lib/server/views/brief-effects";
import { count } from "@/lib/shared/text";

interface Actions {
  /** Missing while the text is newer than the verdict, since a fix would discard the newer edits. */
  onEdit?: (text: string) => void;
  onLine: (line: number) => void;
}

export function Verdict({
  validation,
  ...actions
}: Actions & { validation: Brief<Validation> }): ReactNode {
  const { findings, totals, resolves, notChecked, warnings, objects } = validation;
  const introduced = findings.filter((finding) => finding.introduced);
  const existing = findings.filter((finding) => !finding.introduced);
  return (
    <div className="space-y-5 p-4">
      <div role="status" aria-label="Verdict">
        <Headline validation={validation} onLine={actions.onLine} />
      </div>
      <Warnings warnings={warnings} />
      <Findings title="Introduced by this change" findings={introduced} {...actions} />
      <Findings title="Already in the cluster" findings={existing} {...actions} />
      {resolves.length > 0 && (
        <Section title={`Resolves (${totals?.resolves ?? resolves.length})`}>
          <FindingLines findings={resolves} total={totals?.resolves} />
        </Section>
      )}
      {objects > 0 && <ChangedUrls effects={validation} />}
      {notChecked.length > 0 && (
        <Disclosure summary="Not checked" open>
          <NotCheckedList items={notChecked} />
        </Disclosure>
      )}
    </div>
  );
}

function Headline({
  validation,
  onLine,
}: Pick<Actions, "onLine"> & { validation: Validation }): ReactNode {
  const { allowed, error, errorLine, findings, objects, notChecked, differences, unproven } =
    validation;
  const introduced = findings.filter((finding) => finding.introduced);
  const errors = introduced.filter(({ severity }) => severity === "error").length;
  const warnings = introduced.filter(({ severity }) => severity === "warning").length;
  if (errors > 0)
    return <Notice tone="error" title={`This change introduces ${count(errors, "error")}`} />;
  if (!allowed)
    return (
      <Notice
        tone="error"
        title="The text cannot be read"
        action={errorLine && <LineButton line={errorLine} onLine={onLine} />}
      >
        {error}
      </Notice>
    );
  if (objects === 0)
    return (
      <Notice tone="neutral" title="Nothing to check">
        The text holds no object of a kind that affects ingress.
      </Notice>
    );
  if (differences.some(({ losesAccess }) => losesAccess))
    return <Notice tone="error" title="This change loses an access restriction" />;
  if (differences.some(({ breaks }) => breaks))
    return <Notice tone="error" title="This change stops a working URL" />;
  if (warnings > 0)
    return <Notice tone="warning" title={`Passes, with ${count(warnings, "warning")}`} />;
  const partial = notChecked.length > 0 || unproven.length > 0;
  return (
    <Notice
      tone={partial ? "neutral" : "ok"}
      title={partial ? "Passes the checks that could run" : "Passes"}
    >
      Applying {count(objects, "object")} introduces no error or warning.
    </Notice>
  );
}

function LineButton({ line, onLine }: Pick<Actions, "onLine"> & { line: number }): ReactNode {
  return (
    <button type="button" className="link min-h-6 text-xs" onClick={() => onLine(line)}>
      Line {line}
    </button>
  );
}

function Findings({
  title,
  findings,
  onEdit,
  onLine,
}: Actions & { title: string; findings: ValidatedFinding[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <Section title={`${title} (${findings.length})`}>
      <ShowMore items={findings} first={20}>
        {(shown) => (
          <ul aria-label={title} className="divide-y rounded-lg border">
            {shown.map(({ id, severity, summary, detail, object, source, fixes }) => (
              <li key={id} className="space-y-1.5 px-3 py-2.5 wrap-anywhere">
                <p className="flex flex-wrap items-center gap-x-2">
                  <SeverityBadge severity={severity} />
                  <span className="mr-auto">
                    <ObjectName object={object} />
                  </span>
                  {source && <LineButton line={source.line} onLine={onLine} />}
                </p>
                <p className="font-medium">{summary}</p>
                <p className="text-muted">{detail}</p>
                {fixes.map(({ id: fix, title: label, edited, notEditable, consequence }) => (
                  <div key={fix} className="space-y-1">
                    <Button
                      icon={Wrench}
                      disabled={!onEdit || edited === undefined}
                      onClick={() => edited !== undefined && onEdit?.(edited)}
                    >
                      {label}
                    </Button>
                    <p className="text-xs text-muted">{notEditable ?? consequence}</p>
                  </div>
                ))}
              </li>
            ))}
          </ul>
        )}
      </ShowMore>
    </Section>
  );
}
