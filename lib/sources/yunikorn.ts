import { gunzipSync } from "node:zlib";
import { entryOf, isRecord, unique } from "@/lib/shared/collections";
import { messageOf, UserError } from "@/lib/shared/errors";
import { updateTo } from "@/lib/snapshot/changes";
import type { KubeObject, ObjectOf, QueueVerdict } from "@/lib/snapshot/objects";
import { namespaceOf } from "@/lib/snapshot/refs";
import { defineIndex, present, type Snapshot, type Update } from "@/lib/snapshot/snapshot";
import { YUNIKORN_CONFIG_MAPS } from "@/lib/snapshot/trim";

type ConfigMap = ObjectOf<"ConfigMap">;

/** Well inside the API server's 10 s for a webhook, even when the old queues are asked about too. */
const TIMEOUT_MS = 3_000;
const MAX_QUEUE_BYTES = 16 * 1024 * 1024;
const MAX_REASON_LENGTH = 1_000;

export function isQueueConfigMap(object: KubeObject): object is ConfigMap {
  return object.kind === "ConfigMap" && YUNIKORN_CONFIG_MAPS.includes(object.metadata.name);
}

/** Takes a URL, or `host:port` as YuniKorn's own setting has it. */
export function schedulerUrl(address: string | undefined): string | undefined {
  if (!address) return undefined;
  const url = address.includes("://") ? address : `http://${address}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return url.replace(/\/+$/, "");
  throw new UserError(
    "bad-request",
    "The YuniKorn address must look like http://yunikorn-service:9080.",
  );
}

const queueConfigMaps = defineIndex({
  id: "configmap-yunikorn",
  kind: "ConfigMap",
  keys: (configMap) => (isQueueConfigMap(configMap) ? [""] : []),
  selections: () => YUNIKORN_CONFIG_MAPS.map((name) => ({ name })),
});

/** To find them in every namespace, the API server must go through all its ConfigMaps. */
export function allQueueConfigMaps(snapshot: Snapshot, namespace?: string): readonly ConfigMap[] {
  return namespace
    ? YUNIKORN_CONFIG_MAPS.flatMap(
        (name) => present(snapshot.get("ConfigMap", namespace, name)) ?? [],
      )
    : snapshot.find(queueConfigMaps, "").items;
}

/** The ConfigMaps that hold queues, with the scheduler's verdict noted on them. */
export function validateAllQueues(
  snapshot: Snapshot,
  url: string | undefined,
  namespace?: string,
): Promise<Update[]> {
  return validateQueues(snapshot, allQueueConfigMaps(snapshot, namespace), url);
}

/** The same for the namespaces of these objects, which must be in the snapshot. */
export function validateQueues(
  snapshot: Snapshot,
  objects: readonly KubeObject[],
  url: string | undefined,
): Promise<Update[]> {
  const changed = objects.filter(isQueueConfigMap);
  const verdicts = unique(changed.map(namespaceOf)).flatMap((namespace) => {
    const queues = mergedQueues(snapshot, namespace);
    if (!queues) return [];
    const subject = changed.includes(queues.holder)
      ? queues.holder
      : (changed.find((configMap) => namespaceOf(configMap) === namespace) as ConfigMap);
    return ask(url, queues.read).then((queueVerdict) =>
      updateTo({ ...subject, notes: { ...subject.notes, queueVerdict } }),
    );
  });
  return Promise.all(verdicts);
}

/** As the scheduler flattens them: the later ConfigMap wins, and within one the gzipped key. */
function mergedQueues(
  snapshot: Snapshot,
  namespace: string,
): { holder: ConfigMap; read: () => string } | undefined {
  const winnersFirst = allQueueConfigMaps(snapshot, namespace).toReversed();
  const group = winnersFirst
    .map(({ data }) => data?.["service.policyGroup"])
    .find((name) => name !== undefined);
  const key = `${group || "queues"}.yaml`;
  for (const holder of winnersFirst) {
    const [packed, plain] = [entryOf(holder.binaryData, `${key}.gz`), entryOf(holder.data, key)];
    if (packed !== undefined) {
      const read = (): string =>
        gunzipSync(Buffer.from(packed, "base64"), { maxOutputLength: MAX_QUEUE_BYTES }).toString();
      return { holder, read };
    }
    if (plain !== undefined) return { holder, read: () => plain };
  }
  return undefined;
}

async function ask(url: string | undefined, readQueues: () => string): Promise<QueueVerdict> {
  const unchecked = (why: string): QueueVerdict => ({
    state: "unchecked",
    reason: `YuniKorn's queues were not checked: ${why}.`,
  });
  if (!url) return unchecked("no scheduler address is set (--yunikorn-url)");

  let body: string;
  try {
    body = readQueues();
  } catch (error) {
    return unchecked(`their gzipped text cannot be unpacked (${messageOf(error)})`);
  }
  try {
    const response = await fetch(`${url}/ws/v1/validate-conf`, {
      method: "POST",
      // The body is YAML. This is the type that YuniKorn's own admission controller sends with it.
      headers: { "content-type": "application/json" },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await response.text();
    if (!response.ok) return unchecked(`the scheduler answered with status ${response.status}`);
    const reply: unknown = JSON.parse(text);
    if (!isRecord(reply) || typeof reply.allowed !== "boolean") throw new SyntaxError();
    if (reply.allowed) return { state: "allowed" };
    const reason =
      typeof reply.reason === "string" && reply.reason ? reply.reason : "no reason given";
    return { state: "refused", reason: reason.slice(0, MAX_REASON_LENGTH) };
  } catch (error) {
    const { name } = error as Error;
    if (name === "SyntaxError") return unchecked("the scheduler's reply could not be read");
    if (name === "TimeoutError")
      return unchecked(`the scheduler did not answer within ${TIMEOUT_MS / 1000} s`);
    return unchecked("the scheduler could not be reached");
  }
}
