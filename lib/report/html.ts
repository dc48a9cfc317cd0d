import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describeNotChecked } from "@/lib/diagnosis/not-checked";
import type { PublicFinding } from "@/lib/diagnosis/types";
import { describeAnswer } from "@/lib/routing/trace";
import type { Trace } from "@/lib/routing/types";
import { describeRef } from "@/lib/snapshot/refs";
import type { OpenReport } from "./open";

export interface Viewer {
  script: string;
  style: string;
}

/** The build's bundle of components/report/standalone.tsx. */
export async function loadViewer(): Promise<Viewer> {
  const read = (name: string): Promise<string> =>
    readFile(
      join(/* turbopackIgnore: true */ process.env.INGRESS_DOCTOR_DIST ?? "dist", "viewer", name),
      "utf8",
    );
  return { script: await read("main.js"), style: await read("main.css") };
}

function element(tag: string, text: string): string {
  return `<${tag}>${text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`)}</${tag}>`;
}

function list(tag: "ul" | "ol", items: readonly string[]): string {
  return items.length > 0
    ? `<${tag}>${items.map((item) => element("li", item)).join("")}</${tag}>`
    : "";
}

function findingHtml({
  id,
  check,
  severity,
  object,
  summary,
  detail,
  urls,
  fixes,
}: PublicFinding): string {
  const facts = [
    describeRef(object),
    ...urls.map((url) => `URL: ${url}`),
    ...fixes.map(
      ({ title, safe, consequence = "" }) =>
        `Fix${safe ? " (safe)" : ""}: ${title}. ${consequence}`,
    ),
    `Check ${check}, finding ${id}`,
  ];
  return `<section class="${severity}">${element("h2", `${severity.toUpperCase()}: ${summary}`)}${element("p", detail)}${list("ul", facts)}</section>`;
}

function traceHtml(trace: Trace): string {
  const steps = trace.steps.map(({ hop, state, text }) => `${hop} (${state}): ${text}`);
  return `<section>${element("h2", `${trace.url} → ${describeAnswer(trace)}`)}${list("ol", steps)}${list("ul", trace.caveats)}</section>`;
}

/** One file that fetches nothing. Its script replaces the plain text with the full viewer. */
export function toHtml(
  { report, title, origin, remarks, findings, notChecked, whenEmpty, trace }: OpenReport,
  viewer: Viewer,
): string {
  // Either sequence would end a script element early, or keep it from ending.
  const script = viewer.script.replace(/<(?=!--|\/script)/gi, "\\x3C");
  const hash = createHash("sha256").update(script).digest("base64");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
${element("title", title)}
<style>${viewer.style}</style>
</head>
<body>
<div id="root"><main class="plain-report">
${element("h1", title)}
${element("p", origin)}
${trace ? traceHtml(trace) : ""}
${findings.map(findingHtml).join("\n") || element("p", whenEmpty)}
${list("ul", remarks)}
${notChecked.length > 0 ? element("h2", "Not checked") : ""}
${list("ul", notChecked.map(describeNotChecked))}
<p>With JavaScript, this file also traces URLs and previews fixes.</p>
</main></div>
<script type="application/json" id="report">${JSON.stringify(report).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}
