import { readManifests } from "@/lib/sources/files/manifests";

export function readManifestText(
  text: string,
  { file = "manifests", namespace }: { file?: string; namespace?: string } = {},
) {
  return readManifests([{ name: file, text }], namespace).objects;
}
