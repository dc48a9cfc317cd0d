/** Values that the controller accepts and writes into its configuration, and that nginx cannot use. */
import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { atLeast } from "@/lib/shared/version";
import { isUnseenValue } from "@/lib/snapshot/placeholders";
import { describe } from "@/lib/snapshot/refs";
import { parseSize } from "../../limits";
import type { Effect } from "./annotation-parsers";
import type { ReferenceContext } from "./annotation-references";
import type { ParsedIngress } from "./load";
import type { AnnotationProblem } from "./parse-annotations";
import type { NginxSettings } from "./settings";
import { unknownVariablesIn } from "./variables";

type Values = ReadonlyMap<string, string>;

interface Syntax {
  accepts(value: string): boolean;
  expected: string;
  /** Where nginx loads the value all the same. */
  effect?: Effect;
}

const matching = (pattern: RegExp, expected: string): Syntax => ({
  accepts: (value) => pattern.test(value),
  expected,
});

const listOf = (separator: RegExp, entry: RegExp, expected: string): Syntax => ({
  accepts: (value) => value.split(separator).every((each) => each === "" || entry.test(each)),
  expected,
});

const SYNTAXES: [Syntax, string][] = [
  [
    matching(/^(?!-0*[1-9])/, "zero or more"),
    `proxy-connect-timeout proxy-read-timeout proxy-send-timeout proxy-next-upstream-timeout
     proxy-next-upstream-tries auth-tls-verify-depth proxy-ssl-verify-depth`,
  ],
  [matching(/^\+?0*[1-9]/, "1 or more"), "limit-burst-multiplier proxy-buffer-size"],
  [matching(/^\d+[km]?$/i, "a size in k or m, such as 1024m"), "proxy-max-temp-file-size"],
  [matching(/^(on|off)$/i, "one of on, off"), "proxy-buffering proxy-request-buffering"],
  [
    { ...matching(/^[^\n]*$/, "a list on one line"), effect: "malformed" },
    "cors-allow-methods cors-expose-headers",
  ],
  [matching(/^1\.[01]$/, "one of 1.0, 1.1"), "proxy-http-version"],
  [
    matching(/^(\S+|".*"|'.*')$/, "one word, with no spaces"),
    `auth-request-redirect auth-signin auth-signin-redirect-param auth-tls-error-page app-root
     auth-method connection-proxy-header mirror-target permanent-redirect temporal-redirect
     proxy-redirect-from proxy-redirect-to proxy-ssl-name rewrite-target`,
  ],
  [
    matching(/^(off|\S+\s+\S+|.*["'].*)$/, "off, or a value and its replacement"),
    "proxy-cookie-path proxy-cookie-domain",
  ],
  [
    listOf(
      /\s+/,
      /^(error|timeout|invalid_header|http_(50[0234]|40[34]|429)|non_idempotent|updating|off)$/i,
      "a space-separated list such as error timeout http_502",
    ),
    "proxy-next-upstream",
  ],
  [
    listOf(/\s*,\s*/, /^(?!499)[345]\d\d$/, "a list of codes from 300 to 599, without 499"),
    "custom-http-errors",
  ],
  [
    listOf(
      /\s*,\s*/,
      /^(~.*|(\*\.)?[^*]+|[^*]+\.\*)$/,
      "host names, with * only as a first or last label",
    ),
    "server-alias",
  ],
  [
    // Every name of a cipher or group has a capital, and TLS 1.3's suites are set elsewhere.
    {
      accepts: (value) =>
        /^(\S+|".*"|'.*')$/.test(value) &&
        value.split(":").some((name) => /^(?![!-]|TLS_(AES|CHACHA)).*[A-Z]/.test(name)),
      expected: "a list with no spaces that names a cipher of TLS 1.2",
    },
    "ssl-ciphers proxy-ssl-ciphers",
  ],
];

const SYNTAX_OF = new Map(
  SYNTAXES.flatMap(([syntax, names]) => names.split(/\s+/).map((name) => [name, syntax] as const)),
);

const TAKES_VARIABLES = new Set(
  `app-root auth-url auth-signin auth-cache-key mirror-host mirror-target permanent-redirect
  temporal-redirect proxy-ssl-name upstream-vhost x-forwarded-prefix`.split(/\s+/),
);

/** These reach the configuration only beside one of the others. */
const WRITTEN_WITH: [RegExp, ...others: string[]][] = [
  [/^auth-tls-/, "auth-tls-secret"],
  [/^auth-signin-/, "auth-signin"],
  [/^auth-/, "auth-url"],
  [/^cors-/, "enable-cors"],
  [/^proxy-ssl-/, "proxy-ssl-secret"],
  [/^proxy-redirect-from/, "proxy-redirect-to"],
  [/^proxy-redirect-to/, "proxy-redirect-from"],
  [/^limit-burst/, "limit-rps", "limit-rpm"],
  [/^mirror-/, "mirror-target"],
  [/^x-forwarded-prefix/, "rewrite-target"],
];

function isWritten(name: string, values: Values): boolean {
  const [, ...others] = WRITTEN_WITH.find(([pattern]) => pattern.test(name)) ?? [];
  if (name === "auth-signin-redirect-param" && !values.has("auth-url")) return false;
  // nginx reads the list only where it speaks TLS to the backend.
  const speaksTls = values.get("backend-protocol")?.toUpperCase() === "HTTPS";
  if (name === "proxy-ssl-ciphers" && !speaksTls && !/\s/.test(values.get(name) ?? ""))
    return false;
  if (name === "mirror-target" && !/^\w+:\/\//.test(values.get(name) ?? "")) return false;
  return (
    others.length === 0 ||
    others.some((other) => !/^(0|off|default|false|)$/i.test(values.get(other) ?? ""))
  );
}

function unknownVariableOf(name: string, value: string): string | undefined {
  return TAKES_VARIABLES.has(name) ? unknownVariablesIn(value)[0] : undefined;
}

/** Whether nginx takes the value, as far as that depends on the value alone. */
export function fitsDirective(name: string, value: string): boolean {
  return (
    SYNTAX_OF.get(name)?.accepts(value) !== false && unknownVariableOf(name, value) === undefined
  );
}

function mayDefineVariables({ settings, ingress }: ReferenceContext): boolean {
  return (
    !settings.certain ||
    settings.customisation !== undefined ||
    settings.allowsSnippets ||
    !settings.validatesAnnotations ||
    pathRulesOf(ingress).some(({ path }) => path.includes("(?"))
  );
}

const BUFFERS = ["proxy-busy-buffers-size", "proxy-buffers-number", "proxy-buffer-size"];

/** nginx wants its busy buffers to hold at least one buffer, and to leave one free. */
function bufferConflict({ config, version }: NginxSettings, values: Values): string | undefined {
  const [busyText, numberText = "4", sizeText = "4k"] = BUFFERS.map(
    (name) => values.get(name) ?? config[name],
  );
  const size = parseSize(sizeText);
  if (!size) return undefined;
  const byDefault = atLeast(version, "1.13.2") ? undefined : "8k";
  const busy =
    parseSize(atLeast(version, "1.13.0") ? (busyText ?? byDefault) : undefined) ?? 2 * size;
  if (busy < size) return "proxy-busy-buffers-size must be at least proxy-buffer-size";
  return busy > (Number(numberText) - 1) * size
    ? `the busy buffers (${busy} bytes) must leave one of the ${numberText} buffers of ${sizeText} free`
    : undefined;
}

export function directiveProblems(context: ReferenceContext, values: Values): AnnotationProblem[] {
  const { settings, ingress } = context;
  const problems: AnnotationProblem[] = [];
  const refuse = (name: string, reason: string, effect: Effect = "unloadable"): number =>
    problems.push({ name, cause: "value", reason, effect });

  for (const [name, value] of values) {
    const isTimeout = name === "proxy-connect-timeout" || name === "proxy-read-timeout";
    if (isTimeout && Number(value) === 0) {
      const reason = `${name} must be 1 or more, since nginx does not take 0 for no limit`;
      refuse(name, reason, "timeout");
    }
    if (fitsDirective(name, value) || isUnseenValue(ingress, value) || !isWritten(name, values))
      continue;
    const syntax = SYNTAX_OF.get(name);
    if (syntax?.accepts(value) === false)
      refuse(name, `${name} must be ${syntax.expected}`, syntax.effect);
    else if (!mayDefineVariables(context))
      refuse(name, `${name} uses $${unknownVariableOf(name, value)}, which nginx does not define`);
  }

  const buffer = BUFFERS.find((name) => values.has(name));
  const conflict = buffer && bufferConflict(settings, values);
  if (buffer && conflict && !BUFFERS.some((name) => isUnseenValue(ingress, values.get(name) ?? "")))
    problems.push({
      name: buffer,
      cause: "value",
      reason: conflict,
      effect: "unloadable",
      restsOn: "config",
    });
  return problems;
}

/** A denied location is written without its directives. */
export function whyUnloadable(owner: ParsedIngress | undefined): string | undefined {
  if (!owner || owner.denied) return undefined;
  const problem = owner.problems.find(({ effect }) => effect === "unloadable");
  return problem && `on ${describe(owner.ingress)}, ${problem.reason}`;
}
