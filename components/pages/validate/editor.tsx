"use client";

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import type { Line } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import {
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
  type ReactNode,
  type Ref,
} from "react";
import type { Severity } from "@/lib/checks/types";

export interface LineNote {
  line: number;
  severity: Severity;
  message: string;
}

export interface EditorHandle {
  /** One step that the editor's own undo takes back. */
  replace(text: string): void;
  showLine(line: number): void;
}

const LOOK = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "12px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": {
      fontFamily: "var(--font-mono)",
      fontVariantLigatures: "none",
      lineHeight: "20px",
    },
    ".cm-content": { caretColor: "var(--ink)", padding: "8px 0" },
    ".cm-gutters": {
      background: "var(--sunken)",
      color: "var(--muted)",
      borderColor: "var(--line)",
    },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-tooltip": {
      background: "var(--surface)",
      borderColor: "var(--line-strong)",
      maxWidth: "32rem",
    },
    ".cm-lintRange-error": { backgroundColor: "var(--error-soft)" },
    ".cm-lintRange-warning": { backgroundColor: "var(--warning-soft)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--accent)" },
      { tag: tags.string, color: "var(--ok)" },
      { tag: [tags.comment, tags.meta, tags.separator, tags.punctuation], color: "var(--muted)" },
    ]),
  ),
];

function lineOf({ state: { doc } }: EditorView, number: number): Line {
  return doc.line(Math.max(1, Math.min(number, doc.lines)));
}

interface Props {
  ref: Ref<EditorHandle>;
  initialText: string;
  /** Undefined while they are out of date: the last ones then move with the text. */
  notes?: readonly LineNote[];
  onChange: (text: string) => void;
}

export function Editor({ ref, initialText, notes, onChange }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const firstText = useRef(initialText);

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: firstText.current,
      extensions: [
        LOOK,
        lintGutter(),
        lineNumbers(),
        history(),
        yaml(),
        // Tab is left alone, so that the keyboard can leave the editor.
        keymap.of([...defaultKeymap, ...historyKeymap]),
        placeholder("Paste, type or drop manifests here"),
        EditorView.contentAttributes.of({ "aria-label": "Manifests", tabindex: "0" }),
        // The page reads dropped files itself, whatever their encoding.
        EditorView.domEventHandlers({
          drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
        }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && changed(state.doc.toString()),
        ),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !notes) return;
    const diagnostics = notes.map(({ line, severity, message }): Diagnostic => {
      const { to, text } = lineOf(editor, line);
      return { from: to - text.trimStart().length, to, severity, message };
    });
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [notes]);

  useImperativeHandle(ref, () => ({
    replace: (insert) =>
      view.current?.dispatch({
        changes: { from: 0, to: view.current.state.doc.length, insert },
        annotations: isolateHistory.of("full"),
      }),
    showLine: (line) => {
      view.current?.dispatch({
        selection: { anchor: lineOf(view.current, line).to },
        scrollIntoView: true,
      });
      view.current?.focus();
    },
  }));

  return <div ref={parent} className="h-[calc(100dvh-16rem)] min-h-72 @max-4xl:h-80" />;
}
