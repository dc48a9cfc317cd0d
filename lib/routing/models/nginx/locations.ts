import { flatMap, groupBy } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import { hasChange } from "@/lib/shared/version";
import { HIDDEN_VALUE } from "@/lib/snapshot/trim";
import { toBytes } from "../../bytes";
import { parseBool } from "../../flags";
import { compilePattern } from "../../pcre/parse";
import { describeRule } from "../../rules";
import type { Rule } from "@/lib/route-kinds/types";
import { isOn, type ParsedIngress } from "./load";
import type { NginxSettings } from "./settings";
import { unknownVariablesIn } from "./variables";

export interface Location {
  /** Bytes, as nginx reads them. */
  path: string;
  exact: boolean;
  /** Whose annotations apply. */
  owner?: ParsedIngress;
  /** Missing for the controller's own default backend. */
  rule?: Rule;
  target?: string;
  /** The root that every server starts with, until a rule replaces it. */
  implicit?: true;
  /** The owner's rewrite and redirect annotations do not apply. */
  bare?: true;
}

/** A location that makes nginx refuse the whole configuration. */
export interface Breakage {
  cause: "pattern" | "variable" | "duplicate" | "www" | "annotation";
  rule: Rule;
  other?: Rule;
  reason: string;
}

export interface Arrangement {
  /** In the order that nginx tries them in regex mode. */
  locations: Location[];
  /** The location that put the whole server into regex mode. */
  regexCause?: Location;
  breakages: Breakage[];
}

/** Up to this many, a scan is quicker than building an index. */
export const FEW_LOCATIONS = 30;

/** Older releases wrote paths unescaped, so nginx's own parser consumed one level of backslashes. */
export function pathAsCompiled({ version }: NginxSettings, path: string): string {
  const bytes = toBytes(path || "/");
  return bytes.includes("\\") && !hasChange(version, ["1.13.7", "1.14.3"])
    ? bytes.replace(/\\([\\"'])/g, "$1")
    : bytes;
}

export function rewrites({ target, path }: Location): boolean {
  return target !== undefined && toBytes(target) !== path;
}

export function wantsRegex(location: Location): boolean {
  return rewrites(location) || (!location.bare && isOn(location.owner, "use-regex"));
}

/** Each location with an external login brings a second one, which is never a regex. */
function hasExternalLogin({ config }: NginxSettings, { owner }: Location): boolean {
  if (!owner) return false;
  const usesGlobal = parseBool(owner.values.get("enable-global-auth")) !== false;
  return owner.values.has("auth-url") || (usesGlobal && config["global-auth-url"] === HIDDEN_VALUE);
}

export function arrangeLocations(
  settings: NginxSettings,
  declared: readonly Location[],
): Arrangement {
  const sorted = declared.toSorted(
    (a, b) => b.path.length - a.path.length || compareText(b.path, a.path),
  );
  const exactPaths = new Set(sorted.filter(({ exact }) => exact).map(({ path }) => path));
  const locations = flatMap(sorted, (location): Location[] => {
    const { path } = location;
    if (path === "/" || location.exact || wantsRegex(location)) return [location];
    const below = { ...location, path: path.endsWith("/") ? path : `${path}/` };
    return exactPaths.has(path) ? [below] : [below, { ...location, exact: true }];
  });

  const regexCause = locations.find(wantsRegex);
  const breakages = regexCause
    ? [
        ...flatMap(locations, regexBreakage),
        ...duplicates(locations.filter((location) => hasExternalLogin(settings, location))),
      ]
    : duplicates(locations);
  return { locations, regexCause, breakages };
}

function duplicates(locations: readonly Location[]): Breakage[] {
  const breakages: Breakage[] = [];
  for (const [other, twin] of byPlainKey(locations).values()) {
    const [first, rule] = [other?.rule, twin?.rule];
    if (!first || !rule) continue;
    const reason = `${describeRule(rule)} and ${describeRule(first)} become the same nginx location`;
    breakages.push({ cause: "duplicate", rule, other: first, reason });
  }
  return breakages;
}

/** By "=" + path for an exact location, and by " " + path for a prefix. */
export function byPlainKey(locations: readonly Location[]): Map<string, Location[]> {
  return groupBy(locations, ({ path, exact }) => (exact ? `=${path}` : ` ${path}`));
}

export function regexBreakage(location: Location): Breakage[] {
  const { rule, path, target = "", owner } = location;
  if (!rule) return [];
  const pattern = /[()[*+?{\\]/.test(path) ? compilePattern(`^${path}`) : undefined;
  if (pattern?.state === "invalid")
    return [
      {
        cause: "pattern",
        rule,
        reason: `${describeRule(rule)} is not a valid regular expression: ${pattern.reason}`,
      },
    ];

  // A snippet or a named group can define a variable.
  const defines = (name: string): boolean =>
    name !== "" &&
    (path.includes(`<${name}>`) ||
      Boolean(owner?.values.has("configuration-snippet") || owner?.values.has("server-snippet")));
  const unknown = rewrites(location)
    ? unknownVariablesIn(target).find((name) => !defines(name))
    : undefined;
  return unknown === undefined
    ? []
    : [
        {
          cause: "variable",
          rule,
          reason: `the rewrite-target of ${describeRule(rule)} uses $${unknown}, which nginx does not define`,
        },
      ];
}
