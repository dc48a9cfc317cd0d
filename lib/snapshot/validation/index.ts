import { isRecord, perString } from "@/lib/shared/collections";
import { ingest } from "../ingest";
import { ALL_KINDS, KINDS, type Kind } from "../kinds";
import { convertLegacyIngress, isLegacyIngress } from "../legacy-ingress";
import type { KubeObject, RawObject } from "../objects";
import type { Index, Listing, Snapshot } from "../snapshot";
import { invalidType } from "./api-versions";
import { anything, struct, type Format, type InvalidField, type Validator } from "./fields";
import { dnsLabel, dnsSubdomain, pathSegment, serviceName } from "./formats";
import { gatewaySpec, referenceGrantSpec } from "./gateway-api";
import { grpcRouteSpec, httpRouteSpec } from "./gateway-routes";
import { ingressClassSpec, ingressSpec } from "./ingress";
import { ingressRouteSpec } from "./ingress-route";
import { metadataOf } from "./metadata";
import { serviceSpec, sourceRangesAnnotation } from "./service";

interface KindRules {
  /** A DNS subdomain by default. */
  name?: Format;
  /** With it, the whole manifest is validated; without, only its type and metadata. */
  spec?: Validator;
  hasStatus?: true;
  /** Rules that span metadata and spec. */
  whole?(manifest: RawObject): InvalidField[];
}

/** What the API server demands of each kind. A differential test holds it to a real one. */
const RULES: Partial<Record<Kind, KindRules>> = {
  Ingress: { spec: ingressSpec, hasStatus: true },
  IngressClass: { spec: ingressClassSpec },
  Service: { name: serviceName, spec: serviceSpec, hasStatus: true, whole: sourceRangesAnnotation },
  Gateway: { spec: gatewaySpec, hasStatus: true },
  HTTPRoute: { spec: httpRouteSpec, hasStatus: true },
  GRPCRoute: { spec: grpcRouteSpec, hasStatus: true },
  ReferenceGrant: { spec: referenceGrantSpec },
  IngressRoute: { spec: ingressRouteSpec },
  Namespace: { name: dnsLabel },
  StatefulSet: { name: dnsLabel },
  Event: { name: pathSegment },
};

/** Those that a slip in indentation puts beside `spec`. */
const SPEC_FIELDS = `rules tls ingressClassName ports selector type controller parentRefs hostnames
  gatewayClassName listeners from to entryPoints routes`.split(/\s+/);

const validatorOf = perString((name): Validator => {
  const kind = name as Kind;
  const { name: format = dnsSubdomain, spec, hasStatus } = RULES[kind] ?? {};
  const metadata = metadataOf(format, KINDS[kind]);
  if (!spec)
    return (raw, _at, found) => metadata((raw as RawObject).metadata ?? {}, ["metadata"], found);
  return struct(
    {
      apiVersion: anything,
      kind: anything,
      metadata,
      spec,
      ...(hasStatus && { status: anything }),
    },
    {
      required: ["spec"],
      nested: {
        metadata: ["name", "namespace", "labels", "annotations"],
        spec: SPEC_FIELDS,
      },
    },
  );
});

/** What `kubectl apply` would be refused for, in a manifest of this kind. */
export function invalidFieldsOf(raw: RawObject, kind: Kind): InvalidField[] {
  const found = invalidType(raw, kind);
  // SOPS adds a field and may encrypt any value.
  if (isRecord(raw.sops)) return found;
  validatorOf(kind)(isLegacyIngress(raw) ? convertLegacyIngress(raw) : raw, [], found);
  return [...found, ...(RULES[kind]?.whole?.(raw) ?? [])];
}

export interface Invalid {
  fields: InvalidField[];
  /** These parts before trimming, so that a fix can move a field that no shape has. */
  written?: RawObject;
}

/** The note for an object that was read from `raw`; undefined when that is valid. */
export function invalidNote(raw: RawObject, kind: Kind): Invalid | undefined {
  const fields = invalidFieldsOf(raw, kind);
  if (fields.length === 0) return undefined;
  const isEditable = RULES[kind]?.spec && !isLegacyIngress(raw) && ingest(raw).state === "read";
  if (!isEditable) return { fields };
  const { status: _status, ...written } = raw;
  // The copy has no nulls, and shares no parts through YAML aliases.
  const text = JSON.stringify(written, (_key, value: unknown) => value ?? undefined);
  return { fields, written: JSON.parse(text) as RawObject };
}

const INVALID = new Map(
  ALL_KINDS.map((kind): [Kind, Index] => [
    kind,
    {
      id: `${kind}-invalid`,
      kind,
      keys: ({ notes }) => (notes?.invalid ? [""] : []),
      // A cluster holds only what its API server has accepted.
      selections: () => [],
    },
  ]),
);

export function invalidObjects(snapshot: Snapshot, kind: Kind): Listing<KubeObject> {
  return snapshot.find(INVALID.get(kind) as Index, "");
}
