import { closest } from "@/lib/shared/text";
import { isQuotable } from "@/lib/shared/urls";
import { editRoute } from "@/lib/owners/edits";
import { parserTestOf } from "@/lib/routing/models/nginx/annotation-parsers";
import { ANNOTATIONS, type AnnotationInfo } from "@/lib/routing/models/nginx/annotation-table";
import { fitsDirective } from "@/lib/routing/models/nginx/directives";
import type { AnnotationProblem } from "@/lib/routing/models/nginx/parse-annotations";
import { isUnseenValue } from "@/lib/snapshot/placeholders";
import { annotationPath, nameOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../../causes";
import { defineCheck, fault, notChecked, type Fault } from "../../define";
import {
  ingressUrls,
  nginxKey,
  nginxIngressOf,
  setAnnotation,
  type NginxIngress,
} from "../../ingress-facts";
import { consequenceOf } from "./consequences";
import { effectOfEnabling } from "./enabling";
import { causesBehind } from "./rename";
import { hasSuspectAnnotations } from "./suspect";

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3_600 };

/** The accepted value that a refused one plainly means: 60s, 10MB, yes. */
function corrected(
  name: string,
  value: string,
  info: AnnotationInfo,
  version: string,
): string | undefined {
  const text = value.trim();
  const [, amount, unit = ""] = /^(\d+)\s*([a-z]*)$/i.exec(text) ?? [];
  const isRefusedByController =
    !info.accepts(value, version) || parserTestOf(name)?.passes(text, version) === false;
  const candidates = [
    text,
    /timeout|age|expires/.test(name) &&
      amount &&
      SECONDS[unit] &&
      String(Number(amount) * SECONDS[unit]),
    amount && /^[kmg]i?b?$/i.test(unit) && `${amount}${unit.charAt(0).toLowerCase()}`,
    text.replace(/%$/, ""),
    ...(/^(yes|on|y|true|enabled?)$/i.test(text)
      ? ["true", "on"]
      : /^(no|off|n|false|disabled?)$/i.test(text)
        ? ["false", "off"]
        : []),
    text.toLowerCase(),
    text.toUpperCase(),
    name === "cors-allow-origin" && text.replace(/\/(?=\s*(,|$))/g, ""),
    /^custom-http-errors$|-headers$|-methods$/.test(name) &&
      text
        .split(",")
        .map((each) => each.trim())
        .join(","),
    name.endsWith("-range") &&
      text
        .split(/[\s,;]+/)
        .filter(Boolean)
        .join(","),
    ...closest(text, info.choices ?? []).slice(0, 1),
  ];
  return candidates.find(
    (candidate): candidate is string =>
      typeof candidate === "string" &&
      candidate !== "" &&
      // What nginx itself refuses is not cured by another spelling.
      (candidate.toLowerCase() !== text.toLowerCase() || isRefusedByController) &&
      fitsDirective(name, candidate) &&
      info.accepts(candidate, version) &&
      parserTestOf(name)?.passes(candidate, version) !== false,
  );
}

function invalidValue(
  snapshot: Snapshot,
  nginxIngress: NginxIngress,
  problem: AnnotationProblem,
): Fault {
  const { ingress, written } = nginxIngress.loaded;
  const { name, reason, effect } = problem;
  const key = nginxKey(nginxIngress, name);
  const value = written.find(([other]) => other === name)?.[1];
  const info = ANNOTATIONS.get(name);
  const better =
    value && info && corrected(name, value, info, nginxIngress.controller.settings.version);
  const { text, isGrave, severity } = consequenceOf(snapshot, nginxIngress, problem);
  const quoted =
    value !== undefined && value.length <= 60 && isQuotable(value) ? `, "${value}"` : "";
  return fault({
    key: name,
    severity,
    at: annotationPath(key),
    summary:
      value === undefined
        ? `Ingress ${nameOf(ingress)} has auth-type but no ${name}.`
        : `The annotation ${name} on Ingress ${nameOf(ingress)} has an invalid value${quoted}.`,
    detail: [`${reason}. ${text}`, ...nginxIngress.controller.assumptions].join(" "),
    urls: ingressUrls(snapshot, [ingress]),
    fixes: better
      ? [
          {
            slug: "correct",
            title: isQuotable(better) ? `Set it to "${better}"` : "Correct the value",
            plan: editRoute(snapshot, ingress, [setAnnotation(key, better)]),
            safe: true,
            consequence: effectOfEnabling(snapshot, ingress, key, better),
          },
        ]
      : [],
    blocking: isGrave,
    explains: [
      ...causesBehind(name, ingress),
      ...(effect === "dropped" || effect === "denied" ? [CAUSE.reachability(ingress)] : []),
    ],
    // A misspelt auth-secret is a missing one.
    symptomOf: value === undefined ? [CAUSE.guard(ingress)] : [],
  });
}

export const annotationInvalidValue = defineCheck({
  id: "annotation-invalid-value",
  family: "Annotations",
  severity: "error",
  title: "Invalid ingress-nginx annotation value",
  description:
    "The controller cannot use an annotation's value. It is an error when that drops the Ingress, makes it answer 503 or 504, stops nginx from reloading, or drops a login and leaves the app open. It is a warning when the default applies instead, or when the verdict rests on an assumed version. With annotation validation off, as by default before 1.12, only values that the parser or nginx itself refuses count.",
  remedy: "Write a value that the controller accepts.",
  subjects: ["Ingress"],
  reads: ["controllers", "Service"],
  checksPlanned: true,
  when: hasSuspectAnnotations,
  *run({ snapshot, object: ingress }) {
    const nginxIngress = nginxIngressOf(snapshot, ingress);
    if (!nginxIngress) return;
    for (const problem of nginxIngress.loaded.problems)
      if (problem.cause === "value") yield invalidValue(snapshot, nginxIngress, problem);
    for (const [name, value] of nginxIngress.loaded.written)
      if (isUnseenValue(ingress, value))
        yield notChecked(`The value of ${name}`, "it holds a placeholder.");

    const { values } = nginxIngress.loaded;
    if (values.has("auth-url") && values.get("auth-cache-key")?.includes("$") === false)
      yield fault({
        key: "auth-cache-key",
        at: annotationPath(nginxKey(nginxIngress, "auth-cache-key")),
        summary: `The auth-cache-key of Ingress ${nameOf(ingress)} is the same for every caller.`,
        detail:
          "It holds no variable, so nginx gives every caller the login's cached answer: once one caller is let in, so is everyone. Build the key from the credential, such as $http_authorization.",
        urls: ingressUrls(snapshot, [ingress]),
      });

    const name = "x-forwarded-prefix";
    const prefix = values.get(name);
    if (prefix !== "true" && prefix !== "false") return;
    yield fault({
      key: name,
      severity: "warning",
      at: annotationPath(nginxKey(nginxIngress, name)),
      summary: `The annotation ${name} on Ingress ${nameOf(ingress)} has an invalid value, "${prefix}".`,
      detail: `${name} must be a path. Since 0.24 it is the header's value, not a switch.`,
      urls: ingressUrls(snapshot, [ingress]),
    });
  },
});
