import yaml from "js-yaml";
import { GATEWAY_GROUP } from "@/lib/route-kinds/gateway-api/route";
import { append } from "@/lib/shared/collections";
import { hashOf } from "@/lib/shared/hash";
import { withSharedParts } from "@/lib/shared/shared-parts";
import { isKind } from "@/lib/snapshot/kinds";
import type { KubeObject, Labels, RawObject } from "@/lib/snapshot/objects";
import { present, type Snapshot } from "@/lib/snapshot/snapshot";
import type { Home, WrittenSite } from "./site";
import type { Manifest } from "./types";

const ORIGIN = "ingress-doctor/migrated-from";

const ENVOY = "gateway.envoyproxy.io/v1alpha1";
const TRAEFIK = "traefik.io/v1alpha1";

/** In the order to apply them, so that no route is ever served without its guard. */
const API_VERSIONS = {
  ReferenceGrant: `${GATEWAY_GROUP}/v1beta1`,
  Middleware: TRAEFIK,
  TLSOption: TRAEFIK,
  ServersTransport: TRAEFIK,
  HTTPRouteFilter: ENVOY,
  SecurityPolicy: ENVOY,
  ClientTrafficPolicy: ENVOY,
  BackendTrafficPolicy: ENVOY,
  Gateway: `${GATEWAY_GROUP}/v1`,
  HTTPRoute: `${GATEWAY_GROUP}/v1`,
  GRPCRoute: `${GATEWAY_GROUP}/v1`,
  TLSRoute: `${GATEWAY_GROUP}/v1`,
  IngressRoute: TRAEFIK,
  IngressRouteTCP: TRAEFIK,
};

export type OutputKind = keyof typeof API_VERSIONS;

const LONGEST_NAME = 200;
const DUMPS_PER_BATCH = 100;

/** What a migration made this object from. Undefined for any other object. */
export function originOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[ORIGIN];
}

/** A name without dots, which Traefik does not find again. */
export function nameFrom(...parts: string[]): string {
  const words = parts.join("-").toLowerCase().replaceAll("*", "wildcard");
  const name = words.replace(/[^a-z\d]+/g, "-").replace(/^-|-$/g, "");
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}x${hashOf(name, 8)}` : name;
}

/** Gathers manifests under names that overwrite nothing but their own earlier versions. */
export class Output {
  private readonly byKind = new Map<string, Manifest[]>();
  private readonly byContent = new Map<string, Manifest>();
  private readonly taken = new Set<string>();
  private readonly serials = new Map<string, number>();
  private readonly bySite = new Map<WrittenSite, Set<Manifest>>();

  constructor(private readonly snapshot: Snapshot) {}

  /** Gives the manifest's name. The same one asked for twice is written once. */
  add(
    sites: readonly WrittenSite[],
    kind: OutputKind,
    home: Home,
    purpose: string,
    spec: RawObject,
    annotations?: Labels,
  ): string {
    const text = JSON.stringify(spec);
    const content = `${kind} ${home.namespace} ${home.name} ${text}`;
    let manifest = this.byContent.get(content);
    if (!manifest) {
      manifest = {
        apiVersion: API_VERSIONS[kind],
        kind,
        metadata: {
          name: this.freeName(kind, home, purpose),
          namespace: home.namespace,
          annotations: { ...annotations, [ORIGIN]: home.origin },
        },
        // The copy has no undefined fields.
        spec: withSharedParts(JSON.parse(text) as RawObject),
      };
      this.byContent.set(content, manifest);
      append(this.byKind, kind, manifest);
    }
    for (const site of sites)
      this.bySite.set(site, (this.bySite.get(site) ?? new Set<Manifest>()).add(manifest));
    return manifest.metadata.name;
  }

  private freeName(kind: OutputKind, { namespace, name, origin }: Home, purpose: string): string {
    const stem = purpose ? `${name}-${purpose}` : name;
    const scope = `${kind} ${namespace} `;
    for (let serial = this.serials.get(scope + stem) ?? 1; ; serial++) {
      const candidate = serial === 1 ? stem : `${stem}-${serial}`;
      const stored = isKind(kind) && present(this.snapshot.get(kind, namespace, candidate));
      if (this.taken.has(scope + candidate) || (stored && originOf(stored) !== origin)) continue;
      this.taken.add(scope + candidate);
      this.serials.set(scope + stem, serial + 1);
      return candidate;
    }
  }

  /** Nothing may be added after this. */
  finish(): Manifest[] {
    for (const held of [this.byContent, this.taken, this.serials]) held.clear();
    return Object.keys(API_VERSIONS).flatMap((kind) => this.byKind.get(kind) ?? []);
  }

  neededBy(site: WrittenSite): Manifest[] {
    return [...(this.bySite.get(site) ?? [])];
  }
}

export function toYaml(objects: readonly Manifest[]): string {
  const batches: string[] = [];
  // Until it is joined, a dump is a tree of small strings, several times the size of its text.
  for (let at = 0; at < objects.length; at += DUMPS_PER_BATCH) {
    const batch = objects.slice(at, at + DUMPS_PER_BATCH);
    batches.push(
      batch.map((each) => yaml.dump(each, { lineWidth: -1, noRefs: true })).join("---\n"),
    );
  }
  return batches.join("---\n");
}
