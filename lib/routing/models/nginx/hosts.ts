import { unique } from "@/lib/shared/collections";
import { compareText } from "@/lib/shared/text";
import { certificateCovers, certificateOf } from "@/lib/snapshot/certificates";
import { namespaceOf } from "@/lib/snapshot/refs";
import { defineIndex, type Snapshot } from "@/lib/snapshot/snapshot";
import { defineControllerQuery } from "../../controller-query";
import { matchPattern } from "../../pcre/match";
import { compilePattern } from "../../pcre/parse";
import { aliasingIngresses } from "@/lib/route-kinds/ingress/lookups";
import { hostsOf } from "@/lib/route-kinds";
import { wildcardOf } from "../../rules";
import { loadAll } from "./load";
import { serverOf, type Server } from "./server";
import type { NginxController } from "./settings";

interface OtherNames {
  /** Alias to rule host. The host that sorts first keeps a contested alias. */
  aliases: Map<string, string>;
  wwwTwins: Map<string, string>;
  /** Alias, as written, to the host whose certificate it may share: the one that sorts last. */
  certificateHosts: Map<string, string>;
}

function inServerOrder(a: string, b: string): number {
  return compareText(a || "_", b || "_");
}

export const otherNames = defineControllerQuery(
  "nginx-other-names",
  () => "",
  (snapshot: Snapshot, controller: NginxController): OtherNames => {
    const names: OtherNames = {
      aliases: new Map(),
      wwwTwins: new Map(),
      certificateHosts: new Map(),
    };
    const hosts = unique(
      loadAll(snapshot, controller, aliasingIngresses(snapshot).items).flatMap(({ ingress }) =>
        hostsOf(ingress),
      ),
    );
    const servers = hosts
      .sort(inServerOrder)
      .flatMap((host) => serverOf(snapshot, controller, host) ?? []);
    for (const { host, redirectsWww } of servers)
      if (redirectsWww && host !== "")
        names.wwwTwins.set(host.startsWith("www.") ? host.slice(4) : `www.${host}`, host);

    const taken = new Set<string>();
    const exists = (name: string): boolean => serverOf(snapshot, controller, name) !== undefined;
    // nginx gives a name to the first server that has it, and the www redirects come first of all.
    const claim = (name: string, host: string): boolean => {
      const isLost = exists(name) ? inServerOrder(name, host) <= 0 : names.wwwTwins.has(name);
      if (isLost || taken.has(name)) return false;
      taken.add(name);
      return true;
    };
    for (const { host, aliases } of servers) {
      for (const written of aliases.toSorted(compareText)) {
        names.certificateHosts.set(written, host);
        const alias = written.startsWith("~") ? written : written.toLowerCase();
        // ".a.test" stands for two names, and is ignored altogether when either is taken.
        const isKept =
          !exists(written) &&
          (alias.startsWith(".")
            ? claim(alias.slice(1), host) && !names.aliases.has(`*${alias}`)
            : claim(alias, host) && !(alias.startsWith("*.") && names.aliases.has(alias.slice(1))));
        if (isKept) names.aliases.set(alias, host);
      }
    }
    return names;
  },
);

/** The controller drops an alias that is also a host, but not one with capitals or a leading dot. */
const byDisguisedAlias = defineIndex({
  id: "ingress-disguised-alias",
  kind: "Ingress",
  ignoresStatus: true,
  keys: ({ metadata }) =>
    Object.keys(metadata.annotations ?? {})
      .filter((key) => key.endsWith("/server-alias"))
      .flatMap((key) => metadata.annotations?.[key]?.split(/[\s,]+/) ?? [])
      .filter((alias) => /^\.|[A-Z]/.test(alias))
      .map((alias) => alias.replace(/^\./, "").toLowerCase()),
});

export type HostChoice =
  | { state: "server"; server: Server; via: "name" | "alias" | "wildcard" | "catch-all" }
  | { state: "www"; host: string }
  | { state: "unknown"; reason: string };

/** nginx's order: the exact name, the longest wildcard, the first regex, the catch-all. */
export function selectServer(
  snapshot: Snapshot,
  controller: NginxController,
  host: string,
): HostChoice {
  const choose = (
    name: string | undefined,
    via: "name" | "alias" | "wildcard" | "catch-all",
  ): HostChoice | undefined => {
    const server = name === undefined ? undefined : serverOf(snapshot, controller, name);
    return server && { state: "server", server, via };
  };
  const named = choose(host, "name");
  if (named && snapshot.find(byDisguisedAlias, host).items.length === 0) return named;

  const { aliases, wwwTwins } = otherNames(snapshot, controller);
  if (named) return choose(aliases.get(host) ?? aliases.get(`.${host}`), "alias") ?? named;
  const twin = wwwTwins.get(host);
  if (twin !== undefined) return { state: "www", host: twin };

  const labels = host.split(".");
  const leading = labels.flatMap((_, index) => [
    ...(index > 0 ? [`*.${labels.slice(index).join(".")}`] : []),
    `.${labels.slice(index).join(".")}`,
  ]);
  const trailing = labels.slice(1).map((_, index) => `${labels.slice(0, -1 - index).join(".")}.*`);
  const aliased = choose(
    aliases.get([host, ...leading, ...trailing].find((name) => aliases.has(name)) ?? ""),
    "alias",
  );
  if (aliased) return aliased;

  // An Ingress wildcard is a regex too, and "*" sorts before every other host.
  const wildcard = choose(wildcardOf(host), "wildcard");
  if (wildcard) return wildcard;
  for (const [alias, owner] of aliases) {
    if (!alias.startsWith("~")) continue;
    const match = matchPattern(compilePattern(alias.slice(1)), host);
    if (match.state === "unknown")
      return { state: "unknown", reason: `The alias ${alias} cannot be run: ${match.reason}.` };
    const chosen = match.state === "matched" && choose(owner, "alias");
    if (chosen) return chosen;
  }
  return (
    choose("", "catch-all") ?? {
      state: "unknown",
      reason: "The controller has no catch-all server.",
    }
  );
}

/** Whether the controller holds a certificate for the request's host. Undefined when we cannot tell. */
export function hasCertificate(
  snapshot: Snapshot,
  controller: NginxController,
  server: Server,
  host: string,
): boolean | undefined {
  if (server.host === host && server.hasTls) return true;
  // The controller files a certificate under a host or an alias, and looks up these two names.
  const found = [host, wildcardOf(host) ?? host].map((name) => {
    const named = serverOf(snapshot, controller, name);
    if (named) return named.hasTls;
    const lender = otherNames(snapshot, controller).certificateHosts.get(name);
    const shared = lender === undefined ? undefined : serverOf(snapshot, controller, lender);
    return shared ? coversAlias(snapshot, controller, shared, name) : false;
  });
  return found.includes(true) || (found.includes(undefined) ? undefined : false);
}

/** An alias has a certificate only if the host's real one names it. */
function coversAlias(
  snapshot: Snapshot,
  { settings }: NginxController,
  server: Server,
  alias: string,
): boolean | undefined {
  if (!server.hasTls && server.host !== "") return false;
  const owner = server.hasTls
    ? server.ingresses.find(({ ingress }) => ingress.spec?.tls?.length)?.ingress
    : undefined;
  const entry =
    owner?.spec?.tls?.find(({ hosts }) => hosts?.includes(server.host)) ?? owner?.spec?.tls?.[0];
  const certificate =
    owner && entry?.secretName
      ? certificateOf(snapshot, namespaceOf(owner), entry.secretName)
      : undefined;
  if (certificate?.state === "unseen") return undefined;
  if (certificate?.state === "valid" && certificateCovers(certificate.names, server.host))
    return certificateCovers(certificate.names, alias);
  return settings.hasDefaultCertificate ? undefined : false;
}
