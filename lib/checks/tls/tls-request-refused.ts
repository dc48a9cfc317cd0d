import {
  asksCertManager,
  clashingKeysOf,
  ISSUER_KEYS,
  ISSUER_KIND,
  namesExternalIssuer,
  REQUESTING_KINDS,
  type Requester,
} from "@/lib/routing/issuer-annotations";
import { unique } from "@/lib/shared/collections";
import { listOf } from "@/lib/shared/text";
import { editRoute } from "@/lib/owners/edits";
import { hostsOf } from "@/lib/route-kinds";
import { certificateCovers } from "@/lib/snapshot/certificates";
import type { Edit } from "@/lib/snapshot/changes";
import type { Ingress } from "@/lib/snapshot/objects";
import { annotationPath, describe, namespaceOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { defineCheck, fault, type Fault, type FixDraft } from "../define";
import { setAnnotation } from "../ingress-facts";
import { hasTls } from "../preconditions";
import { badOptionsOf } from "./certificate-options";
import { certificatesFor } from "./certificates";
import { tlsEntriesOf } from "./tls-entries";

interface Refusal extends Pick<Fault, "key" | "at"> {
  reason: string;
  /** The position of the one TLS entry that is skipped. Missing when the whole Ingress is. */
  entry?: number;
  remedies: Remedy[];
}

interface Remedy extends Pick<FixDraft, "slug" | "title" | "safe"> {
  edits: Edit[];
}

function clashOf(snapshot: Snapshot, ingress: Requester): Refusal[] {
  const clashing = clashingKeysOf(ingress);
  if (!clashing[0]) return [];
  const annotations = ingress.metadata.annotations ?? {};
  const clusterIssuer = annotations[ISSUER_KEYS.ClusterIssuer];
  const issuer = annotations[ISSUER_KEYS.Issuer];
  const kind = annotations[ISSUER_KIND] || "Issuer";
  const isExternal = namesExternalIssuer(ingress);
  const stateOf = (of: string, name: string): string =>
    of === "Issuer" || of === "ClusterIssuer"
      ? snapshot.get(of, of === "Issuer" ? namespaceOf(ingress) : undefined, name).state
      : "unseen";

  const choices: (Remedy & { state: string })[] = [];
  // Only `issuer` can be combined with a kind and a group.
  const name = issuer || (isExternal && clusterIssuer);
  if (name)
    choices.push({
      slug: "use-issuer",
      title: `Use only ${ISSUER_KEYS.Issuer}: ${name}`,
      edits: [
        setAnnotation(ISSUER_KEYS.ClusterIssuer, undefined),
        setAnnotation(ISSUER_KEYS.Issuer, name),
      ],
      state: isExternal ? "unseen" : stateOf(kind, name),
    });
  if (clusterIssuer)
    choices.push({
      slug: "use-cluster-issuer",
      title: `Use only ${ISSUER_KEYS.ClusterIssuer}: ${clusterIssuer}`,
      edits: clashing.map((key) => setAnnotation(key, undefined)),
      state: stateOf("ClusterIssuer", clusterIssuer),
    });
  const possible = choices.filter(({ state }) => state !== "absent");
  return [
    {
      key: "issuer",
      at: annotationPath(clashing[0]),
      reason: `${ISSUER_KEYS.ClusterIssuer} may not be set together with ${listOf(clashing)}`,
      remedies: (possible.length > 0 ? possible : choices).map(({ state, ...remedy }) => ({
        ...remedy,
        safe: possible.length === 1 && state === "present",
      })),
    },
  ];
}

function repeatedSecretOf({ spec }: Ingress): Refusal[] {
  const tls = spec?.tls ?? [];
  const hostsBySecret = new Map<string, string[]>();
  let repeat: number | undefined;
  for (const [position, { secretName = "", hosts = [] }] of tls.entries()) {
    const listed = hostsBySecret.get(secretName);
    if (listed) repeat ??= position;
    if (listed) for (const host of hosts) listed.push(host);
    else hostsBySecret.set(secretName, [...hosts]);
  }
  if (repeat === undefined) return [];
  const name = tls[repeat]?.secretName;
  const merged = [...hostsBySecret].map(([secretName, hosts]) => ({
    ...(hosts.length > 0 && { hosts: unique(hosts) }),
    ...(secretName && { secretName }),
  }));
  return [
    {
      key: "repeated-secret",
      at: ["spec", "tls", repeat],
      reason: `several TLS entries name ${name ? `the Secret ${name}` : "no Secret"}`,
      remedies: [
        {
          slug: "merge-entries",
          title: "Merge those TLS entries",
          edits: [{ path: ["spec", "tls"], value: merged }],
        },
      ],
    },
  ];
}

function badOptionRefusalsOf(ingress: Requester): Refusal[] {
  return badOptionsOf(ingress).map(({ key, value, expected, meant }) => ({
    key,
    at: annotationPath(key),
    reason: `${key} is "${value}", and must be ${expected}`,
    remedies: meant
      ? [
          {
            slug: "correct",
            title: `Set it to ${meant}`,
            edits: [setAnnotation(key, meant)],
            safe: true,
          },
        ]
      : [],
  }));
}

function skippedEntriesOf(snapshot: Snapshot, ingress: Ingress): Refusal[] {
  const tls = ingress.spec?.tls ?? [];
  // Beside an entry that is issued, one with no Secret asks for the default certificate.
  if (tls.length === 1 && !tls[0]?.secretName)
    return [
      {
        key: "no-secret",
        at: ["spec", "tls", 0],
        entry: 0,
        reason: "its TLS entry has no secretName",
        remedies: [],
      },
    ];

  return tls.flatMap(({ secretName, hosts }, entry): Refusal[] => {
    if (!secretName || hosts?.length || isFilled(snapshot, ingress, secretName)) return [];
    const listed = tls.flatMap((each) => each.hosts ?? []);
    const rest = hostsOf(ingress).filter((host) => host && !certificateCovers(listed, host));
    const edits = [{ path: ["spec", "tls", entry, "hosts"], value: rest }];
    return [
      {
        key: `no-hosts/${secretName}`,
        at: ["spec", "tls", entry],
        entry,
        reason: `its TLS entry for the Secret ${secretName} lists no hosts`,
        remedies:
          rest.length > 0
            ? [{ slug: "add-hosts", title: `List ${listOf(rest)} in it`, edits }]
            : [],
      },
    ];
  });
}

/** Whether a Certificate, from this Ingress or from elsewhere, already keeps the Secret. */
function isFilled(snapshot: Snapshot, ingress: Requester, name: string): boolean {
  const secret = { kind: "Secret", namespace: namespaceOf(ingress), name } as const;
  return certificatesFor(snapshot, { secret }).items.length > 0;
}

export const tlsRequestRefused = defineCheck({
  id: "tls-request-refused",
  family: "TLS",
  severity: "error",
  title: "cert-manager refuses the request",
  description:
    "An Ingress, Gateway or ListenerSet asks cert-manager for a certificate in a way that it refuses: `cluster-issuer` beside `issuer`, `issuer-kind` or `issuer-group`; one Secret in two TLS entries; an entry with no hosts or no Secret; or a duration or key option that it cannot read. It is a warning unless the Secret is known to be missing. An entry with no hosts is left alone when another Certificate fills its Secret.",
  remedy: "Name the issuer in one way, and give each TLS entry its hosts and a Secret of its own.",
  subjects: REQUESTING_KINDS,
  reads: ["controllers", "certificates", "Certificate", "ClusterIssuer", "Issuer"],
  when: hasTls,
  *run({ snapshot, object: holder }) {
    if (!hasTls({ snapshot, object: holder }) || !asksCertManager(holder)) return;
    const refusals = [
      ...clashOf(snapshot, holder),
      ...(holder.kind === "Ingress" ? repeatedSecretOf(holder) : []),
      ...badOptionRefusalsOf(holder),
      ...(holder.kind === "Ingress" ? skippedEntriesOf(snapshot, holder) : []),
    ];
    const all = refusals.length > 0 ? tlsEntriesOf(snapshot, holder) : [];
    for (const { key, at, reason, entry, remedies } of refusals) {
      const entries = all.filter((each) => entry === undefined || each.at[2] === entry);
      const unissued = entries.filter(
        ({ certificate, secret }) =>
          certificate.state === "absent" && !isFilled(snapshot, holder, secret.name),
      );
      const caveat =
        entry !== undefined && entries.some((each) => certificatesFor(snapshot, each).unseen)
          ? " We cannot see whether a Certificate of its own fills the Secret."
          : "";
      const replacesNothing =
        unissued.length === (holder.kind === "Ingress" ? holder.spec?.tls : all)?.length;
      yield fault({
        key,
        at,
        severity: unissued.length > 0 && !caveat ? "error" : "warning",
        summary: `cert-manager ${entry === undefined ? "refuses" : "skips"} ${describe(holder)}: ${reason}.`,
        detail: `It makes or updates no Certificate for ${entry === undefined ? "any of its TLS entries" : "that entry"}.${unissued[0] ? ` The Secret does not exist, so ${unissued[0].listeners ? "HTTPS fails on its listeners" : "clients get the controller's default certificate"}.` : ""}${caveat}`,
        urls: entries.flatMap(({ urls }) => urls),
        fixes: remedies.map(({ edits, safe, ...remedy }) => ({
          ...remedy,
          plan: editRoute(snapshot, holder, edits),
          safe: safe && replacesNothing,
          consequence:
            safe && replacesNothing
              ? undefined
              : "cert-manager requests a certificate and writes it to the TLS Secret, replacing any that is there.",
        })),
        explains: entry === undefined ? [CAUSE.certificate(holder)] : [],
      });
    }
  },
});
