import { flatMap, perString } from "@/lib/shared/collections";
import { hasChange } from "@/lib/shared/version";
import type { Ingress } from "@/lib/snapshot/objects";
import { nameOf, namespaceOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { isClaimedBy } from "../../claims";
import { defineControllerQuery } from "../../controller-query";
import { parseBool } from "../../flags";
import { byAge } from "../../rules";
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import type { Rule } from "@/lib/route-kinds/types";
import { ANNOTATIONS } from "./annotation-table";
import { parseAnnotations, type AnnotationProblem } from "./parse-annotations";
import { configFlag, RISK_LEVELS, type NginxController, type NginxSettings } from "./settings";

export interface Rejection {
  cause: "risk" | "value" | "word" | "catch-all" | "reference";
  /** The full key of the annotation at fault. */
  annotation?: string;
  reason: string;
}

/** An Ingress as one controller has read it. */
export interface ParsedIngress {
  ingress: Ingress;
  /** The annotations under the controller's prefix, by short name. */
  written: readonly [name: string, value: string][];
  /** The annotations that take effect, by short name. */
  values: ReadonlyMap<string, string>;
  /** The annotations that the controller cannot use, and what it does about each. */
  problems: readonly AnnotationProblem[];
  /** The controller ignores the whole Ingress. */
  dropped?: Rejection;
  /** Its locations answer 503. */
  denied?: Rejection;
  /** Its client-certificate Secret is unusable, so the whole host answers 403. */
  forbidden?: Rejection;
}

const INSPECTED =
  /_by_lua|\/var\/run\/secrets|\/etc\/(passwd|shadow|group|nginx|ingress-controller)/;
const NO_VALUES: ReadonlyMap<string, string> = new Map();
const NO_PROBLEMS: readonly AnnotationProblem[] = [];

function prefixedAnnotations({ prefix }: NginxSettings, ingress: Ingress): [string, string][] {
  const { annotations = {} } = ingress.metadata;
  const written: [string, string][] = [];
  for (const key in annotations) {
    const [own, name] = annotationParts(key);
    if (own === prefix) written.push([name, annotations[key] ?? ""]);
  }
  return written;
}

/** An annotation's prefix and name. Most Ingresses carry the same few keys. */
export const annotationParts = perString((key): readonly [string, string] => {
  const slash = key.indexOf("/");
  return slash < 0 ? [key, ""] : [key.slice(0, slash), key.slice(slash + 1)];
});

/** The controller trims the list but not its words, and finds an empty word in every value. */
const blockedWords = perString((list) => (list === "" ? [] : list.trim().split(",")));

export function readIngress(
  snapshot: Snapshot,
  settings: NginxSettings,
  ingress: Ingress,
): ParsedIngress {
  const written = prefixedAnnotations(settings, ingress);
  const loaded: ParsedIngress = {
    ingress,
    written,
    values: NO_VALUES,
    problems: NO_PROBLEMS,
    dropped: refusedSpec(settings, ingress),
    denied: undefined,
    forbidden: undefined,
  };
  if (written.length === 0) return loaded;

  const blocked = blockedWords(settings.config["annotation-value-word-blocklist"] ?? "");
  for (const [name, value] of written) {
    const annotation = `${settings.prefix}/${name}`;
    const word = blocked.find((candidate) => value.includes(candidate));
    if (word !== undefined)
      loaded.dropped ??= {
        cause: "word",
        annotation,
        reason: word
          ? `${name} holds the blocklisted word "${word}"`
          : `annotation-value-word-blocklist has an empty entry, which matches ${name} and every other annotation`,
      };

    const info = ANNOTATIONS.get(name);
    if (!info) continue;
    if (RISK_LEVELS.indexOf(info.risk) > RISK_LEVELS.indexOf(settings.riskLevel)) {
      loaded.dropped ??= {
        cause: "risk",
        annotation,
        reason: `${name} has risk ${info.risk}, above the controller's annotations-risk-level of ${settings.riskLevel}`,
      };
    }
  }

  const { values, problems } = parseAnnotations({ snapshot, settings, ingress }, written);
  loaded.values = values;
  if (problems.length > 0) loaded.problems = problems;
  for (const { name, cause, reason, effect } of problems) {
    if (effect === "dropped" || effect === "denied" || effect === "forbidden")
      loaded[effect] ??= { cause, annotation: `${settings.prefix}/${name}`, reason };
  }
  // This shows where the 403 does not reach, as on a default backend.
  loaded.denied ??= loaded.forbidden;
  return loaded;
}

function inspectedTexts(ingress: Ingress): string[] {
  return [
    ...flatMap(pathRulesOf(ingress), ({ host, path }) => [host, path]),
    ...flatMap(ingress.spec?.tls ?? [], ({ hosts = [], secretName = "" }) => [
      ...hosts,
      secretName,
    ]),
  ];
}

function looksInjected(text: string): boolean {
  return (
    INSPECTED.test(text) ||
    (text.includes(";") && /alias|root/.test(text.slice(0, text.lastIndexOf(";"))))
  );
}

function refusedSpec(settings: NginxSettings, ingress: Ingress): Rejection | undefined {
  if (settings.disablesCatchAll && ingress.spec?.defaultBackend) {
    return {
      cause: "catch-all",
      reason: "it has a defaultBackend and the controller runs with --disable-catch-all",
    };
  }
  const text = inspectedTexts(ingress).find(looksInjected);
  return text === undefined
    ? undefined
    : { cause: "word", reason: `${text} looks like an attempt to inject nginx configuration` };
}

export const loadIngress = defineControllerQuery(
  "nginx-load",
  nameOf,
  (snapshot: Snapshot, { settings }: NginxController, ingress: Ingress) => {
    snapshot.get("Ingress", namespaceOf(ingress), ingress.metadata.name);
    return readIngress(snapshot, settings, ingress);
  },
);

/** Those that the controller claims and keeps, in the order that it processes them. */
export function loadAll(
  snapshot: Snapshot,
  controller: NginxController,
  ingresses: readonly Ingress[],
): ParsedIngress[] {
  return ingresses
    .filter((ingress) => isClaimedBy(snapshot, controller, ingress))
    .sort(byAge)
    .map((ingress) => loadIngress(snapshot, controller, ingress))
    .filter(({ dropped }) => !dropped);
}

export function isOn(loaded: ParsedIngress | undefined, name: string): boolean {
  return parseBool(loaded?.values.get(name)) ?? false;
}

/** For annotations whose default is the ConfigMap key of the same name. */
export function isOnOrDefault(
  settings: NginxSettings,
  loaded: ParsedIngress,
  name: string,
): boolean {
  return parseBool(loaded.values.get(name)) ?? configFlag(settings, name, name === "ssl-redirect");
}

/** Whether the controller's admission webhook, if it is called, refuses this path. */
export function failsStrictValidation(settings: NginxSettings, rule: Rule): boolean {
  if (!settings.strictPaths || rule.pathType === "ImplementationSpecific" || rule.path === "")
    return false;
  if (!/^\/[\w./-]*$/.test(rule.path)) return true;
  return rule.path.includes(".") && !hasChange(settings.version, ["1.12.6", "1.13.2"]);
}
