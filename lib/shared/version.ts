import { compareVersions } from "compare-versions";

/** "v1.14.5-hardened1" gives "1.14.5". Vendor suffixes are builds, not pre-releases. */
export function parseVersion(text: string | undefined): string | undefined {
  return text?.match(/^v?(\d+\.\d+(?:\.\d+)?)/)?.[1];
}

export function atLeast(version: string, minimum: string): boolean {
  return compareVersions(version, minimum) >= 0;
}

/** For a change backported to several release lines: give its first release in each, ascending. */
export function hasChange(version: string, firstReleases: readonly string[]): boolean {
  const line = (release: string): string => release.split(".").slice(0, 2).join(".");
  const first = firstReleases.find((release) => line(release) === line(version));
  return atLeast(version, first ?? firstReleases.at(-1) ?? version);
}

export interface Image {
  repository: string;
  version?: string;
}

export function parseImage(image = ""): Image {
  const [, repository = "", tag] = /^(.*?)(?::([^:/@]*))?(?:@.*)?$/s.exec(image) ?? [];
  return { repository, version: parseVersion(tag) };
}
