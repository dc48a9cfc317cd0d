import { entryOf, perObject } from "@/lib/shared/collections";
import { annotationPath, refOf } from "@/lib/snapshot/refs";
import { limit, parseSize, type Limit, type LimitKind } from "../../limits";
import type { ParsedIngress } from "./load";
import type { NginxSettings } from "./settings";

type Parse = (text: string | undefined) => number | undefined;

const parseCount: Parse = (text) => (/^\d+$/.test(text ?? "") ? Number(text) : undefined);
const parsePerMinute: Parse = (text) => (parseCount(text) ?? 0) / 60;
/** "4 8k": no header line may be longer than one buffer. */
const parseBuffers: Parse = (text) => parseSize(text?.trim().split(/\s+/)[1]);

/** An annotation sets each, or else the ConfigMap key of the same name. */
const WITH_DEFAULTS: [kind: LimitKind, setting: string, parse: Parse, byDefault: number][] = [
  ["body-size", "proxy-body-size", parseSize, 1024 ** 2],
  ["connect-timeout", "proxy-connect-timeout", parseCount, 5],
  ["read-timeout", "proxy-read-timeout", parseCount, 60],
  ["send-timeout", "proxy-send-timeout", parseCount, 60],
  ["response-header-size", "proxy-buffer-size", parseSize, 4 * 1024],
  ["request-header-size", "large-client-header-buffers", parseBuffers, 8 * 1024],
];

const ANNOTATIONS_ONLY: [kind: LimitKind, setting: string, parse: Parse][] = [
  ["rate", "limit-rps", parseCount],
  ["rate", "limit-rpm", parsePerMinute],
  ["connections", "limit-connections", parseCount],
];

const controllerLimits = perObject(({ config, configMap }: NginxSettings): Limit[] =>
  WITH_DEFAULTS.map(([kind, setting, parse, byDefault]) => {
    const amount = parse(entryOf(config, setting));
    return configMap && amount !== undefined
      ? limit(kind, setting, amount, { object: configMap, field: ["data", setting] })
      : limit(kind, setting, byDefault);
  }),
);

const ingressLimits = perObject((settings: NginxSettings) =>
  perObject(({ ingress, values, problems }: ParsedIngress): Limit[] => {
    const isLeftOut = (setting: string): boolean =>
      problems.some(({ name, effect }) => name === setting && effect === "omitted");
    const own = [...WITH_DEFAULTS, ...ANNOTATIONS_ONLY].flatMap(([kind, setting, parse]) => {
      const text = isLeftOut(setting) ? "1m" : values.get(setting);
      const amount = text === undefined ? undefined : parse(text);
      if (amount === undefined) return [];
      const field = annotationPath(`${settings.prefix}/${setting}`);
      return [limit(kind, setting, amount, { object: refOf(ingress), field })];
    });
    const shared = controllerLimits(settings);
    if (own.length === 0) return shared;
    return [...own, ...shared.filter(({ kind }) => !own.some((each) => each.kind === kind))];
  }),
);

/** The limits of a location that takes this Ingress's annotations. */
export function limitsOf(settings: NginxSettings, owner: ParsedIngress | undefined): Limit[] {
  return owner?.written.length ? ingressLimits(settings)(owner) : controllerLimits(settings);
}

/** To nginx a timeout of 0 is not "none". It waits to send only when the backend is slow to read. */
export function expiresAtOnce({ kind, amount }: Limit): boolean {
  return amount === 0 && (kind === "connect-timeout" || kind === "read-timeout");
}
