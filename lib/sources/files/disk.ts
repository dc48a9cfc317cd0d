import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join, normalize, relative, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import picomatch from "picomatch";
import { isUserError, messageOf, UserError } from "@/lib/shared/errors";
import { compareText } from "@/lib/shared/text";
import type { ManifestFile } from "./documents";
import { checkPieceSize, checkTotalSize, MEGABYTE } from "./limits";
import { PART_LENGTH, partsOf } from "./parts";

export const STANDARD_INPUT = "<stdin>";

/** Past this much text in all, files are held in parts, which is slower and takes far less memory. */
const MOST_HELD_WHOLE = 256 * MEGABYTE;

const MANIFEST_NAME = /\.(ya?ml|json)$/i;

/** Whether a path is excluded, as it is shown or from the folder that it was found in. */
type Exclusion = (path: string, folder?: string) => boolean;

function exclusionOf(globs: readonly string[]): Exclusion {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/\/+$/, "");
    if (bare === "" || bare.startsWith("!"))
      throw new UserError("bad-request", `--exclude takes a glob of what to skip, not "${glob}".`);
    return [bare, `${bare}/**`];
  });
  const matcher = (wanted: string[]): ((path: string) => boolean) => {
    const matches = picomatch(wanted, { dot: true });
    return (path) => matches(path.replaceAll(sep, "/"));
  };
  const isName = (glob: string): boolean => !glob.includes("/");
  const [byName, byPath] = [matcher(patterns.filter(isName)), matcher(patterns)];
  return (path, folder) =>
    byName(basename(path)) ||
    byPath(normalize(path)) ||
    (folder !== undefined && byPath(relative(folder, path)));
}

/** Reads files, folders at any depth, and `-` for standard input. Only a file that is held whole can be edited. */
export async function loadFiles(
  paths: readonly string[],
  exclude: readonly string[] = [],
  mostHeldWhole = MOST_HELD_WHOLE,
): Promise<ManifestFile[]> {
  const isExcluded = exclusionOf(exclude);
  const files = new Map<string, ManifestFile>();
  let total = 0;

  async function* piecesOf(name: string): AsyncGenerator<string> {
    const isInput = name === STANDARD_INPUT;
    const stream = isInput ? process.stdin : createReadStream(name, { highWaterMark: PART_LENGTH });
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      // Pipes have no size, so the limit is also kept while reading.
      checkTotalSize((total += chunk.length), name);
      decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8");
      yield decoder.decode(chunk, { stream: true });
    }
    if (decoder) yield decoder.decode();
  }

  async function load(name: string, discovered: boolean): Promise<void> {
    if (files.has(name)) return;
    const expected = total + (name === STANDARD_INPUT ? 0 : (await stat(name)).size);
    checkTotalSize(expected, name);
    const pieces = piecesOf(name);
    const held: string[] = [];
    let length = 0;
    for await (const piece of pieces) {
      held.push(piece);
      checkPieceSize((length += piece.length), name);
      if (Math.max(total, expected) <= mostHeldWhole || length < PART_LENGTH) continue;
      const parts = await partsOf(name, held, pieces);
      return void files.set(name, { name, text: parts[0]?.text ?? "", parts, discovered });
    }
    files.set(name, { name, text: held.join(""), discovered });
  }

  for (const path of paths) {
    try {
      if (path === "-") await load(STANDARD_INPUT, false);
      else if ((await stat(path)).isDirectory()) {
        for (const name of await manifestsUnder(path, (inner) => isExcluded(inner, path)))
          await load(name, true);
      } else if (!isExcluded(path)) await load(path, false);
    } catch (error) {
      throw isUserError(error) ? error : fileError("read", path, error);
    }
  }
  return [...files.values()];
}

export function fileError(verb: string, path: string, error: unknown): UserError {
  const { errno = 0, path: failed = path } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
  return new UserError("bad-request", `Cannot ${verb} ${failed}: ${cause}.`);
}

async function manifestsUnder(folder: string, isExcluded: Exclusion): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const found: string[][] = [];
  for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const path = join(folder, entry.name);
    if (isExcluded(path)) continue;
    if (entry.isDirectory()) found.push(await manifestsUnder(path, isExcluded));
    else if (MANIFEST_NAME.test(entry.name) || entry.name === "Kustomization") found.push([path]);
  }
  return found.flat();
}
