import { entryOf } from "@/lib/shared/collections";
import { atLeast, parseImage, parseVersion } from "@/lib/shared/version";
import type { GuardValue } from "@/lib/snapshot/guard-values";
import type { Container, Workload } from "@/lib/snapshot/objects";
import { describePlaceholder, placeholdersOf } from "@/lib/snapshot/placeholders";
import { keyOf, nameOf, qualifiedName, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { templateLabels } from "@/lib/snapshot/workloads";
import { flagsOf, parseBool } from "../../flags";
import { NGINX_CONTROLLER } from "../../known-controllers";
import type { Backend } from "@/lib/route-kinds/types";
import type { Controller } from "../../types";

const LAST_VERSION = "1.15.1";
export const NGINX_PREFIX = "nginx.ingress.kubernetes.io";

export const RISK_LEVELS = ["Low", "Medium", "High", "Critical"] as const;
export type Risk = (typeof RISK_LEVELS)[number];

export interface NginxSettings {
  /** The version that the model follows: the image's, or the last release. */
  version: string;
  /** The version, flags and ConfigMap were all read, so a verdict that rests on them is certain. */
  certain: boolean;
  configMap?: ObjectRef;
  config: Record<string, string>;
  /** For the keys whose text `config` hides. */
  guardValues?: Record<string, GuardValue>;
  prefix: string;
  controllerClass: string;
  ingressClass: string;
  classByName: boolean;
  takesClassless: boolean;
  watchNamespace?: string;
  watchNamespaceSelector?: string;
  defaultBackend?: Backend;
  hasDefaultCertificate: boolean;
  disablesCatchAll: boolean;
  disablesExternalName: boolean;
  allowsPassthrough: boolean;
  servesWebhook: boolean;
  statusAddresses: string[];
  httpPort: string;
  httpsPort: string;
  validatesAnnotations: boolean;
  allowsSnippets: boolean;
  riskLevel: Risk;
  strictPaths: boolean;
  allowsCrossNamespace: boolean;
  /** Raw configuration that can change any answer. */
  customisation?: string;
}

export type NginxController = Controller<NginxSettings>;

interface Inputs {
  version: string;
  flags: Map<string, string>;
  config: Record<string, string>;
}

/** The controller takes a word that it does not know for the lowest level. */
function riskLevelOf(text: string | undefined): Risk | undefined {
  if (text === undefined || text.includes("$")) return undefined;
  return RISK_LEVELS.find((level) => level.toLowerCase() === text.toLowerCase()) ?? "Low";
}

function settingsFrom({ version, flags, config }: Inputs): NginxSettings {
  const isOn = (name: string, byDefault = false): boolean =>
    parseBool(flags.get(name)) ?? byDefault;
  const hardened = atLeast(version, "1.12.0");
  const hasValidation = atLeast(version, "1.9.0");
  const snippet = ["http-snippet", "server-snippet", "location-snippet", "main-snippet"].find(
    (key) => config[key],
  );
  const writtenRisk = riskLevelOf(config["annotations-risk-level"]);
  return {
    version,
    certain: false,
    config,
    prefix: flags.get("annotations-prefix") ?? NGINX_PREFIX,
    controllerClass: flags.get("controller-class") ?? NGINX_CONTROLLER,
    ingressClass: flags.get("ingress-class") ?? "nginx",
    classByName: isOn("ingress-class-by-name"),
    // Before 1.0 the default class took classless Ingresses with no flag.
    takesClassless: isOn(
      "watch-ingress-without-class",
      !atLeast(version, "1.0.0") && (flags.get("ingress-class") ?? "nginx") === "nginx",
    ),
    watchNamespace: flags.get("watch-namespace") || undefined,
    watchNamespaceSelector: flags.get("watch-namespace-selector") || undefined,
    defaultBackend: splitName(flags.get("default-backend-service")),
    hasDefaultCertificate: Boolean(flags.get("default-ssl-certificate")),
    disablesCatchAll: isOn("disable-catch-all"),
    disablesExternalName: isOn("disable-svc-external-name"),
    allowsPassthrough: isOn("enable-ssl-passthrough"),
    servesWebhook: Boolean(flags.get("validating-webhook")),
    statusAddresses: flags.get("publish-status-address")?.split(",").filter(Boolean) ?? [],
    httpPort: flags.get("http-port") ?? "80",
    httpsPort: flags.get("https-port") ?? "443",
    validatesAnnotations: hasValidation && isOn("enable-annotation-validation", hardened),
    allowsSnippets: parseBool(config["allow-snippet-annotations"]) ?? !hasValidation,
    riskLevel: (hasValidation ? writtenRisk : undefined) ?? (hardened ? "High" : "Critical"),
    strictPaths:
      atLeast(version, "1.8.0") && (parseBool(config["strict-validate-path-type"]) ?? hardened),
    allowsCrossNamespace: parseBool(config["allow-cross-namespace-resources"]) ?? !hardened,
    customisation: snippet && `the ConfigMap's ${snippet}`,
  };
}

/** Undefined also when a variable in the flag could not be expanded. */
function splitName(value: string | undefined): { namespace: string; name: string } | undefined {
  const [, namespace, name] = /^([\w.-]+)\/([\w.-]+)$/.exec(value ?? "") ?? [];
  return namespace && name ? { namespace, name } : undefined;
}

/** The ConfigMap keys that a finding or an answer rests on. */
const DECIDING_KEY =
  /^(use-(proxy-protocol|forwarded-headers)|(force-)?ssl-redirect|strict-validate-path-type|annotations-risk-level|allow-(snippet-annotations|cross-namespace-resources))$/;

export function nginxFromWorkload(
  snapshot: Snapshot,
  workload: Workload,
  container: Container,
): NginxController {
  const flags = flagsOf(snapshot, workload, container);
  const version =
    parseImage(container.image).version ??
    parseVersion(templateLabels(workload)["app.kubernetes.io/version"]);
  const assumptions = version
    ? []
    : [`The controller's image has no version, so ${LAST_VERSION} is assumed.`];

  const configName = splitName(flags.get("configmap"));
  const configMap = configName && snapshot.get("ConfigMap", configName.namespace, configName.name);
  if (configName && configMap?.state === "unseen")
    assumptions.push(
      `ConfigMap ${qualifiedName(configName)} was not read, so default settings are assumed.`,
    );
  if (configMap?.state === "present") {
    for (const placeholder of placeholdersOf(configMap.value))
      if (DECIDING_KEY.test(String(placeholder.field[1])))
        assumptions.push(
          `${describePlaceholder(configMap.value, placeholder)}, so its default is assumed.`,
        );
  }
  for (const [name, value] of flags) {
    if (value.includes("$("))
      assumptions.push(`--${name} holds a variable whose value we cannot see.`);
  }

  const config = (configMap?.state === "present" && configMap.value.data) || {};
  const settings = settingsFrom({ version: version ?? LAST_VERSION, flags, config });
  if (configMap?.state === "present") settings.guardValues = configMap.value.notes?.guardValues;
  settings.certain = assumptions.length === 0;
  settings.configMap = configName && { kind: "ConfigMap", ...configName };
  if (container.volumeMounts?.some(({ mountPath }) => mountPath?.startsWith("/etc/nginx/template")))
    settings.customisation = "a custom template";
  if (!atLeast(settings.version, "1.0.0"))
    assumptions.push("Releases before 1.0 are traced by the rules of 1.0.");

  const published = splitName(flags.get("publish-service"));
  return {
    id: keyOf(workload),
    product: "ingress-nginx",
    name: `ingress-nginx${version ? ` ${version}` : ""} (${nameOf(workload)})`,
    version,
    workload: refOf(workload),
    assumptions,
    unmodelled: [
      ...(atLeast(LAST_VERSION, settings.version)
        ? []
        : [`We model ingress-nginx up to ${LAST_VERSION}, and ${version} may route differently.`]),
      ...(settings.customisation
        ? [`The controller uses ${settings.customisation}, which we do not run.`]
        : []),
    ],
    publishedService: published && { kind: "Service", ...published },
    settings,
  };
}

export function assumedNginx(controllerClass: string): NginxController {
  return {
    id: `assumed:${controllerClass}`,
    product: "ingress-nginx",
    name: "ingress-nginx (assumed)",
    assumptions: [
      `No controller workload is in sight, so ingress-nginx ${LAST_VERSION} with default settings is assumed.`,
    ],
    settings: settingsFrom({
      version: LAST_VERSION,
      flags: new Map([["controller-class", controllerClass]]),
      config: {},
    }),
  };
}

export function configFlag({ config }: NginxSettings, key: string, byDefault = false): boolean {
  return parseBool(entryOf(config, key)) ?? byDefault;
}

export function isNginx(controller: Controller): controller is NginxController {
  return controller.product === "ingress-nginx";
}
