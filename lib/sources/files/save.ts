import { access, constants, readFile, stat } from "node:fs/promises";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import writeFileAtomic from "write-file-atomic";
import { isUserError, UserError } from "@/lib/shared/errors";
import { fileError, STANDARD_INPUT } from "./disk";
import type { EditedFile } from "./edit";

function encode(text: string, encoding: ReturnType<typeof getBOMEncoding>): Buffer {
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

async function bytesFor({ file, text }: EditedFile): Promise<Buffer> {
  if (file.name === STANDARD_INPUT || !(await stat(file.name)).isFile())
    throw new UserError(
      "bad-request",
      `--write edits files in place, and ${file.name} is not a file.`,
    );
  // Replacing a file needs only the right to write its folder, which would ignore a read-only mark.
  await access(file.name, constants.W_OK);
  const stored = await readFile(file.name);
  const encoding = getBOMEncoding(stored);
  if (stored.equals(encode(file.text, encoding))) return encode(text, encoding);
  throw new UserError(
    "refused",
    file.text.includes("\uFFFD")
      ? `${file.name} is not valid UTF-8, so writing it would damage its text. Save it as UTF-8 first.`
      : `${file.name} has changed since it was read. Nothing was written; run the command again.`,
  );
}

/** Checks every file first, then replaces each atomically, in the encoding that it had. */
export async function saveFiles(edits: readonly EditedFile[]): Promise<void> {
  const ready: { name: string; bytes: Buffer }[] = [];
  for (const edit of edits) {
    const bytes = await bytesFor(edit).catch((error: unknown) => {
      throw isUserError(error) ? error : fileError("write", edit.file.name, error);
    });
    ready.push({ name: edit.file.name, bytes });
  }
  for (const [index, { name, bytes }] of ready.entries()) {
    await writeFileAtomic(name, bytes).catch((error: unknown) => {
      const written = ready.slice(0, index).map((file) => file.name);
      const rest =
        written.length > 0 ? `Already written: ${written.join(", ")}.` : "Nothing was written.";
      throw new UserError("storage", `${fileError("write", name, error).message} ${rest}`);
    });
  }
}
