import { isRecord } from "@/lib/shared/collections";
import { UserError } from "@/lib/shared/errors";
import type { Kind } from "@/lib/snapshot/kinds";
import type { RawObject } from "@/lib/snapshot/objects";
import { ApiError, NetworkError } from "./api-errors";
import { parseJson, type ApiClient, type ApiRequest } from "./client";
import { resourcePath } from "./discovery";

/** One kind at one version, in one namespace or in all. */
export interface Collection {
  kind: Kind;
  apiVersion: string;
  namespace?: string;
}

export type Item = RawObject & {
  metadata: { name: string; namespace?: string; resourceVersion: string };
};

export interface WatchEvent {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  object: Item;
}

interface Page {
  metadata?: { resourceVersion?: string; continue?: string };
  items?: Item[] | null;
}

const PAGE_SIZE = 500;

function requestFor(
  { kind, apiVersion, namespace }: Collection,
  shape: string,
  query: ApiRequest["query"],
): ApiRequest {
  return {
    path: resourcePath(kind, apiVersion, namespace),
    query: { fieldSelector: kind === "Event" ? "type=Warning" : undefined, ...query },
    accept: kind === "Secret" ? `application/json;as=${shape};g=meta.k8s.io;v=v1` : undefined,
  };
}

/** Returns the resource version to watch from. */
export async function list(
  client: ApiClient,
  collection: Collection,
  {
    signal,
    paged,
    onItems,
  }: { signal: AbortSignal; paged: boolean; onItems: (items: Item[]) => void },
): Promise<string> {
  let token: string | undefined;
  for (;;) {
    const query = { limit: paged ? PAGE_SIZE : undefined, continue: token };
    const page = await client.json<Page>({
      ...requestFor(collection, "PartialObjectMetadataList", query),
      signal,
    });
    // Taking some other JSON for an empty list would report every object as missing.
    if (page.items === undefined || page.metadata?.resourceVersion === undefined)
      throw new UserError("api-error", `${client.context.server} did not answer with a list.`);
    onItems(page.items ?? []);
    token = page.metadata.continue;
    if (!token) return page.metadata.resourceVersion;
  }
}

/** Asks as a list, which needs no further right and keeps a Secret's data out of the reply. */
export async function lookUp(
  client: ApiClient,
  collection: Collection,
  name: string,
  options: Pick<ApiRequest, "signal" | "timeoutMs">,
): Promise<Item | undefined> {
  const query = { fieldSelector: `metadata.name=${name}` };
  const request = requestFor(collection, "PartialObjectMetadataList", query);
  return (await client.json<Page>({ ...request, ...options })).items?.[0];
}

export interface WatchOptions {
  signal: AbortSignal;
  resourceVersion: string;
  seconds: number;
  /** How long after its term a watch counts as dead. */
  graceMs: number;
  onOpen(): void;
  onEvent(event: WatchEvent): void;
}

/** Resolves when the server ends the watch. An event that was cut short is never delivered. */
export async function watch(
  client: ApiClient,
  collection: Collection,
  options: WatchOptions,
): Promise<void> {
  const { signal, resourceVersion, seconds, graceMs } = options;
  const query = {
    watch: true,
    resourceVersion,
    allowWatchBookmarks: true,
    timeoutSeconds: seconds,
  };
  const timeoutMs = seconds * 1000 + graceMs;
  const body = await client.stream({
    ...requestFor(collection, "PartialObjectMetadata", query),
    signal,
    timeoutMs,
  });
  const overdue = setTimeout(() => body.destroy(new Error("a watch went silent")), timeoutMs);
  options.onOpen();

  let unfinished = "";
  try {
    for await (const chunk of body.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (line) options.onEvent(parseEvent(client, line));
    }
    if (unfinished) throw new Error("a watch ended inside an event");
  } catch (error) {
    throw error instanceof ApiError ? error : new NetworkError(client.context, error, true);
  } finally {
    clearTimeout(overdue);
  }
}

function parseEvent(client: ApiClient, line: string): WatchEvent {
  const event = parseJson(line);
  if (isRecord(event) && isRecord(event.object)) {
    if (event.type === "ERROR")
      throw new ApiError(client.context, Number(event.object.code), event.object);
    if (isRecord(event.object.metadata)) return event as unknown as WatchEvent;
  }
  throw new Error("a watch sent something that is not an event");
}
