import { dequal } from "dequal";
import { perObject } from "@/lib/shared/collections";
import type { KubeObject, Producer } from "@/lib/snapshot/objects";
import { describe, keyOf, refKey, type FieldPath, type ObjectRef } from "@/lib/snapshot/refs";
import { Allowance } from "./allowance";
import type { ManifestFile, Written } from "./documents";
import { mirroredSlices } from "./endpoints";
import type { PassedOver } from "./passed-over";
import { readFile, type Entry, type FileContent } from "./read-file";
import { releasesIn } from "./releases";
import { excuse, notManifest } from "./strays";
import { locateField } from "./syntax-tree";
import { describePlace, type Place } from "./text-file";

export interface ManifestSet {
  objects: KubeObject[];
  /** What operators will make of the manifests, of any kind, once they are applied. */
  producers: Producer[];
  /** The first with any Kubernetes object or list, also of kinds that we do not read. */
  firstFile?: ManifestFile;
  warnings: string[];
  passedOver: PassedOver[];
  writtenAt(ref: ObjectRef): Written | undefined;
  locate(ref: ObjectRef, field?: FieldPath): Place | undefined;
}

/** `namespace` goes to objects that name none, unless their file has its own. */
export function readManifests(files: readonly ManifestFile[], namespace?: string): ManifestSet {
  const contents: (FileContent & { file: ManifestFile })[] = [];
  const strays: PassedOver[] = [];
  const allowance = new Allowance();
  for (const file of files) {
    try {
      const parts = readFile(file, file.namespace ?? namespace, allowance);
      if (parts.some(({ hasContent }) => hasContent))
        for (const part of parts) contents.push({ ...part, file });
      else if (parts.some(({ warnings }) => warnings.length > 0)) strays.push(notManifest(file));
    } catch (error) {
      strays.push(excuse(file, error));
    }
  }

  const warnings = contents.flatMap((content) => content.warnings);
  const entries = new Map<string, Entry>();
  for (const entry of contents.flatMap((content) => content.entries)) {
    const earlier = entries.get(keyOf(entry.object));
    entries.set(keyOf(entry.object), earlier ? oneOf(earlier, entry, warnings) : entry);
  }

  const writtenAt = (ref: ObjectRef): Written | undefined => entries.get(refKey(ref))?.written;
  const objects = [...entries.values()].map(({ object }) => object);
  const endpoints = contents.flatMap((content) => content.endpoints);
  return {
    objects: [...objects, ...mirroredSlices(endpoints, objects)],
    producers: contents.flatMap(({ producers }) => producers),
    firstFile: contents[0]?.file,
    warnings,
    passedOver: [...releasesIn(contents.flatMap(({ releases }) => releases)), ...strays],
    writtenAt,
    locate(ref, field = []) {
      const written = writtenAt(ref);
      if (!written) return undefined;
      const invalid = entries.get(refKey(ref))?.object.notes?.invalid?.fields ?? [];
      const atKey = invalid.some((each) => each.unknown && dequal(each.field, field));
      return locateField(written, field, { atKey });
    },
  };
}

const placeOf = perObject(({ written }: Entry) => describePlace(locateField(written, [])));

/** Which of two versions of an object counts. */
function oneOf(earlier: Entry, later: Entry, warnings: string[]): Entry {
  if (dequal(earlier.object, later.object)) return later;
  const [kept, why] = choose(earlier, later);
  const [here, there] = [later, earlier].map(placeOf);
  warnings.push(`${here}: ${describe(later.object)} is also defined at ${there}. ${why}`);
  return kept;
}

function choose(earlier: Entry, later: Entry): [Entry, string] {
  const isUnlisted = ({ written }: Entry): boolean =>
    (written.file as ManifestFile).unlisted === true;
  if (isUnlisted(earlier) !== isUnlisted(later))
    return [
      isUnlisted(earlier) ? later : earlier,
      "The one that its folder's kustomization leaves out is passed over.",
    ];
  return earlier.object.notes?.invalid?.fields.some(({ unless }) => !unless)
    ? [earlier, "That one counts, since kubectl apply fails on it."]
    : [later, "The last one counts, as in kubectl apply."];
}
