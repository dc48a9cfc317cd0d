import type { ReactNode } from "react";
import { Card, Section } from "@/components/ui/card";
import { CodeBlock, CopyButton } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import { Diff } from "@/components/views/diff";
import { ObjectLink } from "@/components/views/links";
import type { PlaygroundView } from "@/lib/server/views/playground";
import { refKey } from "@/lib/snapshot/refs";

/** Traefik rewrites in these, and not in the rule. */
export function Middlewares({ middlewares }: Pick<PlaygroundView, "middlewares">): ReactNode {
  if (middlewares.length === 0) return null;
  return (
    <Section title="Middlewares" className="border-t p-4">
      <ol aria-label="Middlewares" className="space-y-3 wrap-anywhere">
        {middlewares.map(({ reference, objects, problem }) => (
          <li key={reference} className="space-y-1">
            {objects.length === 0 && <p className="code">{reference}</p>}
            {objects.map(({ object, spec }) => (
              <div key={refKey(object)} className="space-y-1">
                <ObjectLink object={object} />
                <CodeBlock text={spec} label="Copy its spec" />
              </div>
            ))}
            {problem && <p className="text-muted first-letter:uppercase">{problem}.</p>}
          </li>
        ))}
      </ol>
      <p className="text-xs text-muted">
        The mappings pass through these as they are stored. To try a change to one, paste it into
        Validate.
      </p>
    </Section>
  );
}

/** The draft of a generated route, made where it lasts. */
export function OwnerEdit({ ownerEdit }: Pick<PlaygroundView, "ownerEdit">): ReactNode {
  if (!ownerEdit) return null;
  const { diffs, commands, caveat } = ownerEdit;
  return (
    <Card
      title="Make it last: edit the owner"
      action={<CopyButton text={commands.join("\n")} label="Copy as kubectl" />}
    >
      <div className="space-y-3 p-4">
        {caveat && <Notice tone="warning">{caveat}</Notice>}
        {diffs.map(({ object, ...sides }) => (
          <Diff key={refKey(object)} title={<ObjectLink object={object} />} {...sides} />
        ))}
      </div>
    </Card>
  );
}
