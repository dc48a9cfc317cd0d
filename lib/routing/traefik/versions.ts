import { atLeast, hasChange } from "@/lib/shared/version";

/** The release that the model was compared with. */
export const CHECKED_VERSION = "3.7.1";

/** The behaviour that differs between releases. */
export interface Release {
  /** `*.x` is a plain `Host` rule, not a longer `HostRegexp`. */
  wildcardHosts: boolean;
  /** Rule values are quoted as Go strings, where a backslash counts twice, not with backticks. */
  goQuoting: boolean;
  v3Syntax: boolean;
  /** `//`, `.` and `..` are resolved before matching. */
  sanitisesPaths: boolean;
  /** Escapes are normalised, and `%2F` is not a separator. */
  keepsReservedEscapes: boolean;
  refusesEncodedCharacters: boolean;
  /** These answer 400 when their result holds `//`, `.` or `..`. */
  refusesUncleanAfter: { strip: boolean; replace: boolean; rewrite: boolean };
  middlewareGroups: string[];
  /** It may know annotations that we do not. */
  isNewer: boolean;
}

export function releaseOf(known?: string): Release {
  const tag = known ?? CHECKED_VERSION;
  // A tag such as v3.6 follows the newest patch of its line.
  const version = tag.split(".").length === 2 ? `${tag}.999` : tag;
  const between = (first: string, after: string): boolean =>
    atLeast(version, first) && !atLeast(version, after);
  return {
    wildcardHosts: atLeast(version, "3.7.0"),
    goQuoting: atLeast(version, "3.7.0"),
    v3Syntax: atLeast(version, "3.0.0"),
    sanitisesPaths: hasChange(version, ["2.11.24", "3.3.6"]),
    keepsReservedEscapes: hasChange(version, ["2.11.25", "3.4.1"]),
    refusesEncodedCharacters: between("2.11.32", "2.11.35") || between("3.6.4", "3.6.7"),
    refusesUncleanAfter: {
      strip: hasChange(version, ["2.11.48", "3.6.19", "3.7.2"]),
      replace: hasChange(version, ["3.6.23", "3.7.7"]),
      rewrite: atLeast(version, "3.7.8"),
    },
    isNewer: atLeast(version, "3.8.0"),
    middlewareGroups: [
      ...(atLeast(version, "2.10.0") ? ["traefik.io"] : []),
      ...(known && atLeast(version, "3.0.0") ? [] : ["traefik.containo.us"]),
    ],
  };
}
