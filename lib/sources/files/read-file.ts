import { dequal } from "dequal";
import { isRecord } from "@/lib/shared/collections";
import { MAX_OBJECT_BYTES } from "@/lib/shared/yaml/aliases";
import { groupOf, isKind, KINDS, recogniseKind, type Kind } from "@/lib/snapshot/kinds";
import type { KubeObject, Producer, RawObject } from "@/lib/snapshot/objects";
import { describeField, valueAt, type FieldPath } from "@/lib/snapshot/refs";
import { invalidFieldsOf, invalidNote, type Invalid } from "@/lib/snapshot/validation";
import { kindMeantBy } from "@/lib/snapshot/validation/api-versions";
import { dnsLabel } from "@/lib/snapshot/validation/formats";
import type { Allowance } from "./allowance";
import { documentsIn, textAt, type Manifest, type ManifestFile, type Written } from "./documents";
import { isEndpoints } from "./endpoints";
import { TOO_LARGE } from "./limits";
import { producerIn } from "./producers";
import { bearsOnReleases } from "./releases";
import { certificateOf } from "./secrets";
import { ingestManifest } from "./substitution";
import { locateField } from "./syntax-tree";
import { templatedField, UNRENDERED } from "./templates";
import { manifestError, placeAt, type TextFile } from "./text-file";

export interface Entry {
  object: KubeObject;
  written: Written;
}

export interface FileContent {
  entries: Entry[];
  endpoints: RawObject[];
  producers: Producer[];
  /** Releases of Helm charts, and their sources. */
  releases: Manifest[];
  hasContent: boolean;
  warnings: string[];
}

/** `helm template` prints these, and a release does not install them. */
function isHelmTest(raw: RawObject): boolean {
  const hooks = valueAt(raw, ["metadata", "annotations", "helm.sh/hook"]);
  return (
    typeof hooks === "string" && hooks.split(",").every((hook) => hook.trim().startsWith("test"))
  );
}

/** `namespace` goes to objects that name none. Throws when any part cannot be read. */
export function readFile(
  file: ManifestFile,
  namespace: string | undefined,
  allowance: Allowance,
): FileContent[] {
  if (!file.parts) return [readText(file, namespace, allowance)];
  return file.parts.map((part) => {
    const content = readText(asPartOf(file, part), namespace, allowance);
    // The YAML parser's strings are slices, each of which would keep the whole text in memory.
    for (const entry of content.entries) entry.object = structuredClone(entry.object);
    return content;
  });
}

function asPartOf(file: ManifestFile, part: TextFile): ManifestFile {
  return {
    ...file,
    linesBefore: part.linesBefore,
    get text() {
      return part.text;
    },
  };
}

function readText(
  file: ManifestFile,
  namespace: string | undefined,
  allowance: Allowance,
): FileContent {
  const warnings: string[] = [];
  allowance.earn(file);
  const { manifests, hasContent } = documentsIn(file, warnings, allowance);
  const mayBeTemplate = file.text.includes("{{");
  const entries: Entry[] = [];
  const producers: Producer[] = [];

  for (const manifest of manifests) {
    if (isHelmTest(manifest.raw)) continue;
    const producer = producerIn(manifest.raw, namespace);
    if (producer) producers.push(producer);
    const object = objectIn(manifest, namespace);
    if (!object) continue;
    // A stand-in such as `_`, which kustomize renames, is not a namespace of the cluster.
    if (file.moved && object.kind === "Namespace" && dnsLabel(object.metadata.name)) continue;
    const written = { file, span: manifest.span, inList: manifest.inList };
    const templated = mayBeTemplate && templatedField(object);
    if (templated) throw manifestError(locateField(written, templated), UNRENDERED);

    const invalid = invalidIn(file, manifest.raw, object.kind);
    if (invalid) object.notes = { ...object.notes, invalid };
    allowance.spendOnRules(object);
    entries.push({ object, written });
  }
  const endpoints = manifests
    .filter(({ raw }) => isEndpoints(raw))
    .map(({ raw }) => ({ ...raw, metadata: { namespace, ...(raw.metadata as RawObject) } }));
  const releases = manifests.filter(({ raw }) => bearsOnReleases(raw));
  return { entries, endpoints, producers, releases, hasContent, warnings };
}

/** A kustomize base often holds a stand-in, or leaves a field out, for its overlays to set. */
function invalidIn(file: ManifestFile, raw: RawObject, kind: Kind): Invalid | undefined {
  const invalid = invalidNote(raw, kind);
  if (!invalid) return undefined;
  const fields = invalid.fields
    .filter(({ field }) => !(file.moved && dequal(field, ["metadata", "namespace"])))
    .map((each) =>
      !file.patched || each.unknown || each.field.length === 1
        ? each
        : { unless: "a kustomize overlay changes it", ...each },
    );
  return fields.length > 0 ? { ...invalid, fields } : undefined;
}

/** One from a cluster is there, whatever its size. JSON takes at most a few times what YAML does. */
function isTooLarge({ raw, span }: Manifest): boolean {
  return (
    span.end - span.start > MAX_OBJECT_BYTES / 4 &&
    !textAt(raw, "metadata.uid") &&
    JSON.stringify(raw).length > MAX_OBJECT_BYTES
  );
}

function objectIn(manifest: Manifest, namespace: string | undefined): KubeObject | undefined {
  let raw = withName(manifest.raw);
  const refuse = (field: FieldPath, problem: string): never => {
    const name = valueAt(raw, ["metadata", "name"]);
    const subject = typeof name === "string" ? `${String(raw.kind)} ${name}` : String(raw.kind);
    throw manifestError(locateField(manifest, field), `${subject}: ${problem}.`);
  };

  const { apiVersion } = raw;
  const meant = kindMeantBy(raw);
  const kind = meant ?? String(raw.kind);
  if (!isKind(kind)) return undefined;
  if (isTooLarge(manifest))
    throw manifestError(placeAt(manifest.file, manifest.span.start), TOO_LARGE, "too-large");
  // Only built-in kinds have no group, so this cannot be another API's kind of the same name.
  if (
    typeof apiVersion !== "string" ||
    (groupOf(apiVersion) === "" && !recogniseKind(apiVersion, kind))
  )
    refuse(["apiVersion"], `apiVersion must be ${KINDS[kind].apiVersions[0]}`);
  // Read as what it was meant to be, so that the slip is reported and the rest is checked.
  if (meant) raw = { ...raw, kind, apiVersion: KINDS[kind].apiVersions[0] };

  const result = ingestManifest(raw, namespace);
  if (result.state === "unrelated") return undefined;
  if (result.state === "invalid") return refuse(...causeOf(result, raw, kind));
  const { object } = result;
  if (object.kind === "Secret") object.notes = { ...object.notes, certificate: certificateOf(raw) };
  return object;
}

/** A required field that is missing is most often there, and misspelt. */
function causeOf(
  { field, problem }: { field: FieldPath; problem: string },
  raw: RawObject,
  kind: Kind,
): [FieldPath, string] {
  const slip = invalidFieldsOf(raw, kind).find(({ likelyField }) =>
    dequal(likelyField?.slice(0, field.length), field),
  );
  return slip?.likelyField
    ? [
        slip.field,
        `${describeField(slip.field)} ${slip.problem}; write ${describeField(slip.likelyField)}`,
      ]
    : [field, problem];
}

/** The API server makes a name from `generateName`; the prefix stands in for it. */
function withName(raw: RawObject): RawObject {
  const { metadata } = raw;
  return isRecord(metadata) && !metadata.name && metadata.generateName
    ? { ...raw, metadata: { ...metadata, name: metadata.generateName } }
    : raw;
}
