"use client";

import clsx from "clsx";
import { dequal } from "dequal";
import { Route } from "lucide-react";
import { useState, type ChangeEvent, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { readPaste } from "@/lib/routing/paste";
import { headerLines, requestOf } from "@/lib/routing/request";
import { unique } from "@/lib/shared/collections";
import { isUserError } from "@/lib/shared/errors";
import { parseSymptom, shortForm } from "@/lib/symptoms/parse";
import { SYMPTOM_WORDS } from "@/lib/symptoms/types";

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

export interface UrlFields {
  url: string;
  method: string;
  /** One to a line. */
  headers: string;
  saw: string;
}

const EMPTY: UrlFields = { url: "", method: "GET", headers: "", saw: "" };

interface Props {
  /** What is being traced. */
  current?: UrlFields;
  /** With fields for the method, the headers and what the user saw. `/` focuses it. */
  full?: boolean;
  onSubmit: (fields: UrlFields) => void;
}

/** Pastes are read here, so that only their facts reach the address and the server. */
function read(typed: UrlFields): UrlFields {
  const { url, method = typed.method, headers = headerLines(typed.headers) } = readPaste(typed.url);
  // A URL that is refused may hold a password.
  requestOf({ url, method, headers });
  return { url, method, headers: headers.join("\n"), saw: typed.saw };
}

export function UrlForm({ current = EMPTY, full, onSubmit }: Props): ReactNode {
  const [shown, setShown] = useState(current);
  const [fields, setFields] = useState(current);
  const [problem, setProblem] = useState<{ title: string; message: string }>();
  // A `key` would follow the address too, but would drop the focus.
  if (!dequal(shown, current)) {
    setShown(current);
    setFields(current);
    setProblem(undefined);
  }

  function submit(): void {
    let title = "This cannot be traced";
    try {
      const request = read(full ? fields : { ...EMPTY, url: fields.url });
      setFields(request);
      title = "What you saw cannot be read";
      const saw = request.saw.trim() && shortForm(parseSymptom(request.saw, [request.url]));
      setFields({ ...request, saw });
      setProblem(undefined);
      onSubmit({ ...request, saw });
    } catch (error) {
      if (!isUserError(error)) throw error;
      setProblem({ title, message: error.message });
    }
  }

  const bind = (
    name: keyof UrlFields,
  ): { value: string; onChange: (event: ChangeEvent<{ value: string }>) => void } => ({
    value: fields[name],
    onChange: ({ target: { value } }) => setFields((others) => ({ ...others, [name]: value })),
  });

  return (
    <form
      className="min-w-0 flex-1 basis-80 space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <div className="flex flex-wrap gap-2">
        {full && (
          <select aria-label="Method" className="field font-mono" {...bind("method")}>
            {unique([...METHODS, fields.method]).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        <input
          required
          data-search={full}
          aria-label="URL to trace"
          placeholder="Paste a URL or a curl line"
          inputMode="url"
          autoComplete="off"
          spellCheck={false}
          className={clsx("field min-w-0 flex-2 basis-40 font-mono", full && "sm:basis-72")}
          {...bind("url")}
        />
        {full && (
          // Unlike an input, it keeps the lines of a paste.
          <textarea
            rows={1}
            aria-label="What you saw"
            title={`A status, pasted text, or one of ${SYMPTOM_WORDS.join(", ")}`}
            placeholder="What you saw: 502, a paste…"
            spellCheck={false}
            wrap="off"
            className="field min-w-0 flex-1 basis-56 resize-none overflow-hidden py-1.5 font-mono"
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.shiftKey) return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
            {...bind("saw")}
          />
        )}
        <Button type="submit" tone={full ? "primary" : "plain"} icon={Route}>
          Trace
        </Button>
      </div>
      {full && (
        <Disclosure summary="Headers" open={current.headers !== ""}>
          <textarea
            aria-label="Headers, one to a line"
            placeholder={"X-Canary: always\nCookie: beta=always"}
            spellCheck={false}
            className="field block h-20 w-full py-1.5 font-mono"
            {...bind("headers")}
          />
          <p className="text-xs text-muted">
            What you type here becomes part of this page’s address, so leave credentials out. Those
            of a curl command in the URL field are left out for you.
          </p>
        </Disclosure>
      )}
      {problem && (
        <Notice tone="error" title={problem.title}>
          {problem.message}
        </Notice>
      )}
    </form>
  );
}
