"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { RotateCcw } from "lucide-react";
import { parseAsString, parseAsStringLiteral, useQueryState, useQueryStates } from "nuqs";
import { useEffect, type ReactNode } from "react";
import { request, type ApiError } from "@/components/data/api";
import { liveKey, useCluster, useDebounced, type Query } from "@/components/data/hooks";
import { WhenLoaded } from "@/components/data/loaded";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CopyButton } from "@/components/ui/copy";
import { Loading } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { ObjectLink } from "@/components/views/links";
import type { RuleAddress } from "@/lib/diagnosis/rule-address";
import type { PlaygroundView } from "@/lib/server/views/playground";
import type { RulePlace } from "./address";
import { Middlewares, OwnerEdit } from "./related-edits";
import { Result } from "./result";

const PATH_TYPES = ["Prefix", "Exact", "ImplementationSpecific", "RegularExpression"] as const;

const DRAFT = {
  path: parseAsString,
  pathType: parseAsStringLiteral(PATH_TYPES),
  rewriteTarget: parseAsString,
};

function usePlay(address: RuleAddress, edits: string): Query<PlaygroundView> {
  const { base } = useCluster();
  return useQuery<PlaygroundView, ApiError>({
    queryKey: [...liveKey(base), "playground", address, edits],
    queryFn: ({ signal }) =>
      request(`${base}/views/playground`, { address, edits: JSON.parse(edits) }, { signal }),
    placeholderData: keepPreviousData,
  });
}

export function RuleEditor({ address: place }: { address: RulePlace }): ReactNode {
  const [fingerprint, setFingerprint] = useQueryState("fingerprint");
  const address = { ...place, fingerprint: fingerprint ?? undefined };
  const [draft, setDraft] = useQueryStates(DRAFT);
  const edits = JSON.stringify(draft, (_, value: unknown) => value ?? undefined);
  // The stored rule is read by itself, so that a draft that fails leaves the form standing.
  const stored = usePlay(address, "{}");
  const { data: result, error } = usePlay(address, useDebounced(edits, 100));
  // A position alone would come to name another rule when an earlier one is removed.
  const found = stored.data?.fingerprint;
  useEffect(() => {
    if (found && !fingerprint) void setFingerprint(found);
  }, [found, fingerprint, setFingerprint]);
  return (
    <WhenLoaded query={stored}>
      {({ current, pathTypes, canRewrite, middlewares }) => (
        <div className="grid items-start gap-4 @4xl:grid-cols-[2fr_3fr] @4xl:grid-rows-[auto_1fr]">
          <Card
            title={<ObjectLink object={place} />}
            action={
              <Button
                tone="ghost"
                icon={RotateCcw}
                disabled={edits === "{}"}
                onClick={() => setDraft(null)}
              >
                Reset
              </Button>
            }
          >
            <fieldset disabled={pathTypes.length === 0} className="min-w-0 space-y-3 p-4">
              <TextField
                label="Path"
                value={draft.path ?? current.path}
                onChange={(path) => setDraft({ path })}
              />
              <Field label="Path type">
                <select
                  className="field w-full"
                  value={draft.pathType ?? current.pathType}
                  onChange={({ target }) =>
                    setDraft({ pathType: DRAFT.pathType.parse(target.value) })
                  }
                >
                  {(pathTypes.length > 0 ? pathTypes : [current.pathType]).map((type) => (
                    <option key={type}>{type}</option>
                  ))}
                </select>
              </Field>
              {canRewrite && (
                <TextField
                  label="Rewrite target"
                  placeholder="None"
                  value={draft.rewriteTarget ?? current.rewriteTarget}
                  onChange={(rewriteTarget) => setDraft({ rewriteTarget })}
                />
              )}
            </fieldset>
            <Middlewares middlewares={middlewares} />
          </Card>
          <div className="min-w-0 space-y-4 @4xl:row-span-2">
            {error ? (
              <Notice tone="error" title="This draft cannot be tried">
                {error.message}
              </Notice>
            ) : result ? (
              <>
                <Result result={result} />
                <OwnerEdit ownerEdit={result.ownerEdit} />
              </>
            ) : (
              <Loading />
            )}
          </div>
          {result && (
            <Card title="YAML" action={<CopyButton text={result.yaml} label="Copy the YAML" />}>
              <pre tabIndex={0} className="overflow-x-auto p-4 font-mono text-xs -outline-offset-2">
                {result.yaml}
              </pre>
            </Card>
          )}
        </div>
      )}
    </WhenLoaded>
  );
}

function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="block space-y-1">
      <span className="block text-xs font-medium text-muted">{label}</span>
      {children}
    </label>
  );
}

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  onChange: (value: string) => void;
}

function TextField({ label, onChange, ...input }: TextProps): ReactNode {
  return (
    <Field label={label}>
      <input
        {...input}
        className="field w-full font-mono"
        autoComplete="off"
        spellCheck={false}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}
