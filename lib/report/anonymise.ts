import ipaddr from "ipaddr.js";
import { groupBy, isRecord, uniqueBy } from "@/lib/shared/collections";
import type { Report } from "./format";
import { mapStrings } from "./strings";

const HOST_FIELDS =
  /^(hosts?|hostname|externalName|dnsNames|names|address|nodeName|.*\/server-alias)$/;

/** Parts of API groups, images and controller names, which a report needs in order to work. */
const PUBLIC_DOMAIN =
  /(^|\.)(k8s\.io|kubernetes\.io|(traefik|cattle|ray|argoproj|fluxcd|metallb|cert-manager)\.io|helm\.sh|invalid|localhost)$/;

const KEPT_ADDRESS = /^(0\.0\.0\.0|127\..*|::1?)$/;

/** A dot may be escaped, as in a Middleware's pattern. */
const DOTTED_NAME = /[a-z\d-]+(?:\\?\.[a-z\d-]+){0,127}/gi;
const ADDRESS =
  /(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|(?<![\w:])[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?![\w:])/gi;

/** Numbers each distinct name under its parent, so that what shared a parent still does. */
class Numbering {
  private readonly children = new Map<string, Map<string, number>>();

  of(parent: string, name: string): number {
    const numbers = this.children.get(parent) ?? new Map<string, number>();
    this.children.set(parent, numbers);
    if (!numbers.has(name)) numbers.set(name, numbers.size + 1);
    return numbers.get(name) as number;
  }
}

function hostsIn(value: unknown, key: string, found: Set<string>): Set<string> {
  if (typeof value === "string") {
    const inUrls = [...value.matchAll(/\bhttps?:\/\/((?:[a-z\d-]|\\?\.)+)/gi)].map(
      ([, host]) => host ?? "",
    );
    for (const host of [...inUrls, ...((HOST_FIELDS.test(key) && value.match(DOTTED_NAME)) || [])])
      if (!ipaddr.isValid(host)) found.add(host.replaceAll("\\", "").toLowerCase());
  } else if (Array.isArray(value)) for (const item of value) hostsIn(item, key, found);
  else if (isRecord(value))
    for (const [name, inner] of Object.entries(value)) hostsIn(inner, name, found);
  return found;
}

/**
 * Replaces host names and addresses so that routing stays the same: a wildcard still covers its
 * hosts, `www.` stays, and an address stays in its /24 and keeps its last number.
 */
export function anonymiserFor(report: Report): (text: string) => string {
  const hosts = hostsIn([report.objects, report.scope], "", new Set());
  const domains = [...hosts]
    .filter((host) => host.includes(".") && !PUBLIC_DOMAIN.test(host))
    .map((host) => host.split(".").slice(-2));
  const endingsByName = groupBy(uniqueBy(domains, String), ([name]) => name);
  const numbering = new Numbering();

  /** A domain may also stand inside another name, as in the Secret shop.example.com-tls. */
  function replaceHost(written: string): string {
    const labels = written.replaceAll("\\", "").toLowerCase().split(".");
    for (let at = labels.length - 2; at >= 0; at--) {
      const [label = "", next = "", ...rest] = labels.slice(at);
      const [, ending] =
        endingsByName.get(label)?.find(([, known = ""]) => next.startsWith(known)) ?? [];
      if (ending === undefined) continue;
      let parent = `${label}.${ending}`;
      const replaced = [
        `domain${numbering.of("", parent)}`,
        `example${next.slice(ending.length)}`,
        ...rest,
      ];
      for (const child of labels.slice(0, at).reverse()) {
        replaced.unshift(child === "www" ? child : `host${numbering.of(parent, child)}`);
        parent = `${child}.${parent}`;
      }
      return replaced.join(written.includes("\\") ? "\\." : ".");
    }
    return written;
  }

  function replaceAddress(written: string): string {
    if (KEPT_ADDRESS.test(written) || !ipaddr.isValid(written)) return written;
    const address = ipaddr.parse(written);
    if (address instanceof ipaddr.IPv6) {
      const network = numbering.of("v6", address.parts.slice(0, 7).join()).toString(16);
      return `2001:db8:${network}::${(address.parts[7] ?? 0).toString(16)}`;
    }
    const [a, b, c, last] = address.octets;
    // 240.0.0.0/4 is reserved, so these can be nobody's; past that many networks the numbers wrap.
    return [
      (239 + numbering.of("v4", `${a}`)) % 256,
      numbering.of(`v4 ${a}`, `${b}`) - 1,
      numbering.of(`v4 ${a}.${b}`, `${c}`) - 1,
      last,
    ].join(".");
  }

  return (text) => text.replace(DOTTED_NAME, replaceHost).replace(ADDRESS, replaceAddress);
}

export function anonymise(report: Report, replace: (text: string) => string): Report {
  const { hosts, objects, absent, complete, scope, gaps } = report;
  // Keys too, since a label's often starts with the company's domain.
  const replaced = mapStrings({ hosts, objects, absent, complete, scope, gaps }, replace, replace);
  return {
    ...report,
    ...replaced,

    // A context's name often holds an account number or the API server's host.
    cluster: "a cluster",
    anonymised: true,
  };
}
