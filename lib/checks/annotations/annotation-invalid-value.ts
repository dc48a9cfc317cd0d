import { closest } from "@/lib/shared/text";
import { editIngress } from "@/lib/owners/edits";
import { ANNOTATIONS, type AnnotationInfo } from "@/lib/routing/nginx/annotation-table";
import { annotationPath, nameOf } from "@/lib/snapshot/refs";
import { CAUSE } from "../causes";
import { defineCheck, fault } from "../define";
import { ingressUrls, nginxKey, nginxViewOf, setAnnotation } from "../ingress-facts";
import { effectOfEnabling } from "./enabling";
import { causesBehind } from "./rename";
import { hasSuspectAnnotations } from "./suspect";

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3_600 };

/** The accepted value that a refused one plainly means: 60s, 10MB, yes. */
function corrected(name: string, value: string, info: AnnotationInfo): string | undefined {
  const text = value.trim();
  const [, amount, unit = ""] = /^(\d+)\s*([a-z]*)$/i.exec(text) ?? [];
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
    name.endsWith("-range") &&
      text
        .split(/[\s,;]+/)
        .filter(Boolean)
        .join(","),
    ...closest(text, info.choices ?? []).slice(0, 1),
  ];
  return candidates.find(
    (candidate): candidate is string =>
      typeof candidate === "string" && candidate !== "" && info.accepts(candidate),
  );
}

export const annotationInvalidValue = defineCheck({
  id: "annotation-invalid-value",
  family: "Annotations",
  severity: "error",
  title: "Invalid ingress-nginx annotation value",
  description:
    "The controller cannot use an annotation's value. It is an error when that drops the Ingress or makes it answer 503, and a warning when the default applies instead. With annotation validation off, as by default before 1.12, only values that cannot be converted count.",
  remedy: "Write a value that the controller accepts.",
  subjects: ["Ingress"],
  judgesPlanned: true,
  when: hasSuspectAnnotations,
  *run({ snapshot, object: ingress }) {
    const view = nginxViewOf(snapshot, ingress);
    if (!view) return;
    const { settings, assumptions } = view.controller;
    const { dropped, denied } = view.loaded;
    for (const [name, value] of view.loaded.written) {
      const info = ANNOTATIONS.get(name);
      const key = nginxKey(view, name);
      const rejection = [dropped, denied].find(
        (candidate) => candidate?.annotation === key && candidate.cause === "value",
      );
      const wasBoolean = name === "x-forwarded-prefix" && /^(true|false)$/.test(value);
      const refused =
        info &&
        value.trim() !== "" &&
        !info.accepts(value) &&
        (settings.validatesAnnotations || info.converted);
      if (!info || !(rejection || refused || wasBoolean)) continue;

      const fatal =
        rejection !== undefined || (info.fatal && settings.validatesAnnotations && !wasBoolean);
      const effect = wasBoolean
        ? "Since 0.24 it is the header's value, not a switch."
        : !fatal
          ? "The controller ignores it and uses the default."
          : rejection && rejection === denied
            ? "Every path of the Ingress answers 503."
            : "The controller ignores the whole Ingress.";
      const better = refused ? corrected(name, value, info) : undefined;
      yield fault({
        key: name,
        severity: fatal && (settings.certain || rejection === denied) ? "error" : "warning",
        at: annotationPath(key),
        // A URL or a query may hold credentials, so it is not quoted.
        summary: `The annotation ${name} on Ingress ${nameOf(ingress)} has an invalid value${value.length <= 60 && !/:\/\/|\?/.test(value) ? `, "${value}"` : ""}.`,
        detail: [
          `${rejection?.reason ?? `${name} must be ${wasBoolean ? "a path" : info.expected}`}. ${effect}`,
          ...assumptions,
        ].join(" "),
        urls: ingressUrls(snapshot, [ingress]),
        fixes: better
          ? [
              {
                slug: "correct",
                title: `Set it to "${better}"`,
                plan: editIngress(snapshot, ingress, [setAnnotation(key, better)]),
                safe: true,
                consequence: effectOfEnabling(snapshot, ingress, key, better),
              },
            ]
          : [],
        incurable: fatal,
        explains: [
          ...causesBehind(name, ingress.metadata),
          ...(fatal ? [CAUSE.reachability(ingress.metadata)] : []),
        ],
      });
    }
  },
});
