import { isRecord } from "@/lib/shared/collections";
import type { RawObject } from "@/lib/snapshot/objects";
import { valueAt } from "@/lib/snapshot/refs";
import type { Allowance } from "./allowance";
import { parseJson } from "./parse-json";
import { parseYaml } from "./parse-yaml";
import {
  describePlace,
  manifestError,
  placeAt,
  type ParsedDocument,
  type Span,
  type TextFile,
} from "./text-file";

export interface Written {
  file: TextFile;
  span: Span;
  /** An item of a list, rather than a document of its own. */
  inList: boolean;
}

export interface Manifest extends Written {
  raw: RawObject;
}

export interface ManifestFile extends TextFile {
  /** All of a very large file. `text` is then only the first of them. */
  parts?: readonly TextFile[];
  /** Found in a folder rather than named, so it may well be a chart's values or a package.json. */
  discovered?: boolean;
  /** The one that its kustomization gives. */
  namespace?: string;
  /** Kustomize replaces the namespaces that it names, and the name of a Namespace. */
  moved?: boolean;
  /** Kustomize rewrites its objects, or may use it as a patch, so its values may not be final. */
  patched?: boolean;
  /** The kustomization beside it does not name it, so any other version of its objects counts. */
  unlisted?: boolean;
}

export interface Documents {
  manifests: Manifest[];
  /** False when there is not even an empty list. */
  hasContent: boolean;
}

/** Every Kubernetes object in a file, of any kind, with lists flattened. */
export function documentsIn(
  file: ManifestFile,
  warnings: string[],
  allowance?: Allowance,
): Documents {
  const manifests: Manifest[] = [];
  let hasContent = false;

  function collect(
    value: unknown,
    span: Span,
    document: ParsedDocument,
    implied?: RawObject,
  ): void {
    const raw =
      isRecord(value) && implied?.kind && value.kind === undefined
        ? { ...value, ...implied }
        : value;
    const list = listIn(raw);
    if (list) {
      hasContent = true;
      const spans = document.itemSpans(raw as object, span);
      list.items.forEach((item, index) =>
        collect(item, spans[index] ?? span, document, list.implied),
      );
    } else if (isRecord(raw) && typeof raw.kind === "string" && raw.kind !== "") {
      hasContent = true;
      manifests.push({ raw, file, span, inList: implied !== undefined });
    } else if (raw !== null && !(isRecord(raw) && Object.keys(raw).length === 0)) {
      throw manifestError(
        placeAt(file, span.start),
        "This is not a Kubernetes object: it needs apiVersion, kind and metadata.",
      );
    }
  }

  const parsed =
    parseJson(file, warnings) ?? parseYaml(file, { start: 0, end: file.text.length }, warnings);
  for (const document of parsed) {
    allowance?.spendOnAliases(file, document);
    if (file.discovered && document.value !== null && !resemblesManifest(document.value))
      warnings.push(
        `${describePlace(placeAt(file, document.span.start))}: Skipped, as it is not a Kubernetes object.`,
      );
    else collect(document.value, document.span, document);
  }
  return { manifests, hasContent };
}

function resemblesManifest(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(resemblesManifest);
  return (
    isRecord(value) && ["apiVersion", "kind", "metadata"].filter((key) => key in value).length >= 2
  );
}

/** Items of a typed list, as the API server returns it, have no kind of their own. */
function listIn(value: unknown): { items: unknown[]; implied: RawObject } | undefined {
  if (Array.isArray(value)) return { items: value, implied: {} };
  if (!isRecord(value) || typeof value.kind !== "string" || !value.kind.endsWith("List"))
    return undefined;
  if (!Array.isArray(value.items)) return undefined;
  return {
    items: value.items,
    implied: { apiVersion: value.apiVersion, kind: value.kind.slice(0, -4) },
  };
}

/** The text at a dotted path, unless it is empty. */
export function textAt(root: unknown, path: string): string | undefined {
  const value = valueAt(root, path.split("."));
  return typeof value === "string" && value !== "" ? value : undefined;
}
