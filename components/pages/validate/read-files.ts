import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";

/** What the server accepts. `check -f` takes larger files. */
const MOST_MEGABYTES = 5;

/** The files as one stream of documents. A byte-order mark picks the encoding. */
export async function readFiles(files: readonly File[]): Promise<string> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MEGABYTES * 2 ** 20)
    throw new Error(
      `They hold more than ${MOST_MEGABYTES} MB. Use ingress-doctor check -f FILE --on-cluster.`,
    );
  const texts = files.map(async (file) => legacyHookDecode(await file.arrayBuffer()));
  return (await Promise.all(texts)).join("\n---\n");
}
