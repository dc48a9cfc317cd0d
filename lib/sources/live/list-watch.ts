import { isRecord } from "@/lib/shared/collections";
import { UserError } from "@/lib/shared/errors";
import type { Selection } from "@/lib/snapshot/demand";
import type { Kind } from "@/lib/snapshot/kinds";
import type { RawObject } from "@/lib/snapshot/objects";
import { ApiError, NetworkError } from "./api-errors";
import { parseJson, type ApiClient, type ApiRequest } from "./client";
import { resourcePath } from "./discovery";
import { withoutFieldSets } from "./managed-fields";
import { parseProtobuf, PROTOBUF, type Layout } from "./protobuf";
import { LIST_LAYOUTS, STATUS_LAYOUT } from "./protobuf-layouts";

/** One kind at one version, or a part of it. */
export interface Collection extends Selection {
  kind: Kind;
  apiVersion: string;
  /** Without it, only a Secret's metadata is asked for. */
  withData?: boolean;
}

export type Item = RawObject & {
  metadata: { name: string; namespace?: string; resourceVersion: string };
};

export interface WatchEvent {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  object: Item;
}

interface Page {
  metadata?: { resourceVersion?: string; continue?: string; remainingItemCount?: number };
  items?: Item[] | null;
}

const PAGE_SIZE = 500;

/** What no check reads stays on the server. */
const FIELD_SELECTORS: Partial<Record<Kind, string>> = {
  Event: "type=Warning",
  Secret: "type!=helm.sh/release.v1",
};

function requestFor(
  { kind, apiVersion, namespace, name, label, field, withData }: Collection,
  shape: string,
  query: ApiRequest["query"],
): ApiRequest {
  const named = name !== undefined && `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}`;
  const fieldSelector = [FIELD_SELECTORS[kind], field, named].filter(Boolean).join() || undefined;
  const isMetadata = kind === "Secret" && !withData;
  return {
    path: resourcePath(kind, apiVersion, namespace),
    query: { fieldSelector, labelSelector: label, ...query },
    accept: isMetadata ? `application/json;as=${shape};g=meta.k8s.io;v=v1` : undefined,
  };
}

interface ListOptions {
  signal: AbortSignal;
  /** 0 asks for everything at once. */
  pageSize?: number;
  /** Gives no items unless the first page holds them all. */
  firstPageOnly?: boolean;
  /** Lists the cluster as it was at this resource version. */
  asOf?: string;
  onItems(items: Item[]): void;
}

export interface Listed {
  /** To watch from. */
  resourceVersion: string;
  /** Set when more pages were left: how many objects they hold, or 0 if the server does not say. */
  remaining?: number;
}

export async function list(
  client: ApiClient,
  collection: Collection,
  { signal, pageSize = PAGE_SIZE, firstPageOnly, asOf, onItems }: ListOptions,
): Promise<Listed> {
  const layout = LIST_LAYOUTS[collection.kind];
  let start: ApiRequest["query"] = asOf
    ? { resourceVersion: asOf, resourceVersionMatch: "Exact" }
    : {};
  for (;;) {
    const query: ApiRequest["query"] = { limit: pageSize || undefined, ...start };
    const page: Page = await client.json<Page>({
      ...requestFor(collection, "PartialObjectMetadataList", query),
      ...(layout && { accept: `${PROTOBUF}, application/json` }),
      signal,
      parse: (reply, status) => parsePage(reply, status, layout),
    });
    const { items, metadata = {} } = page;
    const { resourceVersion, remainingItemCount = 0 } = metadata;
    const token: string | undefined = page.metadata?.continue;
    // Taking some other JSON for an empty list would report every object as missing.
    if (items === undefined || resourceVersion === undefined)
      throw new UserError("api-error", `${client.context.server} did not answer with a list.`);
    if (token && firstPageOnly) return { resourceVersion, remaining: remainingItemCount };
    onItems(items ?? []);
    if (!token) return { resourceVersion };
    start = { continue: token };
  }
}

function parsePage(reply: Buffer, status: number, layout: Layout | undefined): unknown {
  const decoded = layout && parseProtobuf(reply, status < 300 ? layout : STATUS_LAYOUT);
  // Protobuf has no way to write an empty list of items.
  return decoded ? { items: [], ...decoded } : parseJson(withoutFieldSets(reply).toString());
}

/** Asks as a list, which needs no further right and keeps a Secret's data out of the reply. */
export async function lookUp(
  client: ApiClient,
  collection: Collection,
  name: string,
  options: Pick<ApiRequest, "signal" | "timeoutMs">,
): Promise<Item | undefined> {
  const request = requestFor({ ...collection, name }, "PartialObjectMetadataList", {});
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
