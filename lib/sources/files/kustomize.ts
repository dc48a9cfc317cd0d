import { basename, dirname, join, resolve, sep } from "node:path";
import { append, isRecord, only, perString, unique } from "@/lib/shared/collections";
import { isUserError } from "@/lib/shared/errors";
import { valueAt } from "@/lib/snapshot/refs";
import { itemsOf } from "@/lib/snapshot/validation/fields";
import type { ManifestFile } from "./documents";
import { parseYaml } from "./parse-yaml";
import { asArgument, checkingOutputOf, type PassedOver } from "./passed-over";
import { UNRENDERED } from "./templates";

interface Kustomization {
  /** As the user would write it. */
  path: string;
  folder: string;
  fields: Record<string, unknown>;
  /** Files and folders, by absolute path. */
  resources: string[];
}

const RESOURCE_FIELDS = ["resources", "bases", "components"];
const PATCH_FIELDS = ["patches", "patchesStrategicMerge", "patchesJson6902"];
const REWRITING_FIELDS = [...PATCH_FIELDS, "replacements", "transformers", "vars", "components"];
/** With only these, a kustomization gives its resources as they are written. */
const PLAIN_FIELDS = ["apiVersion", "kind", "metadata", "resources", "bases", "namespace"];

export function isKustomization({ name, discovered }: ManifestFile): boolean {
  return discovered === true && /^(kustomization\.ya?ml|Kustomization)$/.test(basename(name));
}

function documentsOf(file: ManifestFile): unknown[] {
  try {
    return parseYaml(file, { start: 0, end: file.text.length }, []).map(({ value }) => value);
  } catch (error) {
    // A scaffold's kustomization or patch is itself a template.
    if (isUserError(error) && error.message.endsWith(UNRENDERED)) return [];
    throw error;
  }
}

function pathsIn(folder: string, entries: readonly unknown[]): string[] {
  return unique(entries).flatMap((entry) =>
    typeof entry === "string" ? resolve(folder, entry) : [],
  );
}

function read(file: ManifestFile): Kustomization {
  const fields = documentsOf(file).find(isRecord) ?? {};
  const folder = resolve(dirname(file.name));
  const resources = RESOURCE_FIELDS.flatMap((name) => pathsIn(folder, itemsOf(fields[name])));
  return { path: dirname(file.name), folder, fields, resources };
}

function patchesOf({ folder, fields }: Kustomization): string[] {
  const entries = PATCH_FIELDS.flatMap((name) => itemsOf(fields[name]));
  return pathsIn(
    folder,
    entries.map((entry) => valueAt(entry, ["path"]) ?? entry),
  );
}

/** Files that kustomize reads as data or settings, whatever they hold. */
function inputsOf({ folder, fields }: Kustomization): string[] {
  const under = (name: string, key: string): unknown[] =>
    itemsOf(fields[name]).flatMap((entry) => valueAt(entry, [key]));
  return pathsIn(folder, [
    ...[...under("configMapGenerator", "files"), ...under("secretGenerator", "files")].map(
      (entry) => String(entry).replace(/^[^=]*=/, ""),
    ),
    ...under("replacements", "path"),
    ...under("helmCharts", "valuesFile"),
    ...["transformers", "generators", "configurations"].flatMap((name) => itemsOf(fields[name])),
  ]);
}

/** The namespaces that Flux Kustomizations give, by the end of a folder's path: the repository's root is not known. */
function fluxNamespacesIn(files: readonly ManifestFile[]): Map<string, string[]> {
  const namespaces = new Map<string, string[]>();
  const mayHoldOne = ({ text }: ManifestFile): boolean =>
    text.includes("kustomize.toolkit.fluxcd.io/v") && text.includes("targetNamespace");
  for (const document of files.filter(mayHoldOne).flatMap(documentsOf)) {
    const [path, namespace] = ["path", "targetNamespace"].map((key) =>
      valueAt(document, ["spec", key]),
    );
    if (
      valueAt(document, ["kind"]) === "Kustomization" &&
      typeof path === "string" &&
      typeof namespace === "string"
    )
      append(namespaces, join(sep, path, "."), namespace);
  }
  return namespaces;
}

function fluxNamespaceOf(
  folder: string,
  namespaces: ReadonlyMap<string, string[]>,
): string | undefined {
  const parts = folder.split(sep);
  const endings = parts.map((_part, depth) => join(sep, ...parts.slice(depth)));
  return only(unique(endings.flatMap((ending) => namespaces.get(ending) ?? [])));
}

/** What building one kustomization takes in. */
interface Build {
  root: Kustomization;
  parts: Set<Kustomization>;
  /** The namespace that each resource gets, which the outermost kustomization decides. */
  namespaces: Map<string, string | undefined>;
}

function buildOf(
  root: Kustomization,
  all: ReadonlyMap<string, Kustomization>,
  target: string | undefined,
): Build {
  const build: Build = { root, parts: new Set(), namespaces: new Map() };
  const visit = (part: Kustomization, outer: string | undefined): void => {
    if (build.parts.has(part)) return;
    build.parts.add(part);
    const own = part.fields.namespace;
    const namespace = outer ?? (typeof own === "string" && own !== "" ? own : undefined);
    for (const path of part.resources) {
      const inner = all.get(path);
      if (inner) visit(inner, namespace);
      else build.namespaces.set(path, namespace);
    }
  };
  visit(root, target);
  return build;
}

function uses({ parts }: Build, isWanted: (field: string) => boolean): boolean {
  return [...parts].some(({ fields }) => Object.keys(fields).some(isWanted));
}

/**
 * Takes kustomizations and their patches out of the files found in folders, since a patch read as a
 * manifest would replace its base. Resources stay, with what their kustomizations say about them.
 */
export function withoutOverlays(files: readonly ManifestFile[]): {
  files: ManifestFile[];
  passedOver: PassedOver[];
} {
  const kustomizations = files.filter(isKustomization).map(read);
  const all = new Map(kustomizations.map((each) => [each.folder, each]));
  const listed = new Set(kustomizations.flatMap(({ resources }) => resources));
  const patches = new Set(kustomizations.flatMap(patchesOf));
  const inputs = new Set(kustomizations.flatMap(inputsOf));
  const targets = fluxNamespacesIn(files);
  const builds = kustomizations
    .filter(({ folder }) => !listed.has(folder))
    .map((root) => buildOf(root, all, fluxNamespaceOf(root.folder, targets)));

  const buildsOf = new Map<string, Build[]>();
  for (const build of builds)
    for (const path of build.namespaces.keys()) append(buildsOf, path, build);
  const namespacesOf = perString((path): (string | undefined)[] =>
    unique((buildsOf.get(path) ?? []).map(({ namespaces }) => namespaces.get(path))),
  );
  // A base that goes to several namespaces gets none, and what is built with it must stay beside it.
  const ambiguous = new Set(
    builds.filter(({ namespaces }) =>
      [...namespaces.keys()].some((path) => namespacesOf(path).length > 1),
    ),
  );
  const rewriting = new Set(
    builds.filter((build) => uses(build, (field) => REWRITING_FIELDS.includes(field))),
  );

  const kept = files.flatMap((file): ManifestFile[] => {
    const path = resolve(file.name);
    if (!file.discovered) return [file];
    if (listed.has(path)) {
      const takers = buildsOf.get(path) ?? [];
      const isClear = !takers.some((build) => ambiguous.has(build));
      const namespace = isClear ? only(namespacesOf(path)) : undefined;
      const patched = takers.some((build) => rewriting.has(build));
      // A component is built only as part of a kustomization, which may not be among the files.
      const moved =
        namespacesOf(path).some(Boolean) ||
        takers.some(({ root }) => root.fields.kind === "Component");
      return [{ ...file, namespace, patched, moved }];
    }
    // Only to throw: a patch with a syntax error is a broken manifest.
    if (patches.has(path)) documentsOf(file);
    if (patches.has(path) || inputs.has(path) || isKustomization(file)) return [];
    return [all.has(dirname(path)) ? { ...file, unlisted: true, patched: true } : file];
  });

  const present = new Set(files.map(({ name }) => resolve(name)));
  const isChanging = (build: Build): boolean =>
    ambiguous.has(build) ||
    uses(build, (field) => !PLAIN_FIELDS.includes(field)) ||
    [...build.namespaces.keys()].some((path) => !present.has(path));
  return {
    files: kept,
    passedOver: builds.filter(isChanging).map((build) => ({
      type: "overlay",
      path: build.root.path,
      reason: "a kustomize overlay, whose changes are not applied",
      command: checkingOutputOf([
        "kubectl",
        "kustomize",
        asArgument(build.root.path),
        ...(uses(build, (field) => field === "helmCharts") ? ["--enable-helm"] : []),
      ]),
    })),
  };
}
