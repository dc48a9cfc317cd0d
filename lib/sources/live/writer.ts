import { isRecord } from "@/lib/shared/collections";
import { messageOf } from "@/lib/shared/errors";
import type { Change } from "@/lib/snapshot/changes";
import type { RawObject } from "@/lib/snapshot/objects";
import { describeRef, valueAt, type ObjectRef } from "@/lib/snapshot/refs";
import type { Writer, WriteResult } from "@/lib/sources/types";
import { ApiError, hasStatus, NetworkError, statusMessage } from "./api-errors";
import type { ApiClient, ApiReply, ApiRequest } from "./client";
import { resourcePath } from "./discovery";
import { withAbsenceGuards } from "./patch-guards";

const STRICT = { fieldManager: "ingress-doctor", fieldValidation: "Strict" };

const WEBHOOK_REFUSAL = /admission webhook "([^"]+)" (?:denied|does not support)/;
const WEBHOOK_DOWN = /failed calling webhook "([^"]+)"/;

export function createWriter(client: ApiClient, apiVersionOf: (ref: ObjectRef) => string): Writer {
  const pathOf = (ref: ObjectRef): string =>
    resourcePath(ref.kind, apiVersionOf(ref), ref.namespace, ref.name);

  function requestFor(
    change: Change,
    { dryRun, uid }: { dryRun: boolean; uid?: string },
  ): ApiRequest {
    const ref = change.object;
    const query = { dryRun: dryRun ? "All" : undefined };
    if ("delete" in change) {
      // When a DELETE has a body, the API server takes its options from there alone.
      const body = { dryRun: dryRun ? ["All"] : undefined, preconditions: { uid } };
      return { method: "DELETE", path: pathOf(ref), query, body };
    }
    if ("create" in change) {
      const path = resourcePath(ref.kind, String(change.create.apiVersion), ref.namespace);
      return { method: "POST", path, query: { ...query, ...STRICT }, body: change.create };
    }
    return {
      method: "PATCH",
      path: pathOf(ref),
      query: { ...query, ...STRICT },
      contentType: "application/json-patch+json",
      body: withAbsenceGuards(change.patch),
    };
  }

  return {
    async read(ref) {
      try {
        return await client.json<RawObject>({ path: pathOf(ref) });
      } catch (error) {
        if (hasStatus(error, 404)) return undefined;
        throw error;
      }
    },

    /** A dry run that cannot be judged throws. A real write always says what became of it. */
    async write(change, options) {
      try {
        return resultOf(client, change, await client.request(requestFor(change, options)));
      } catch (error) {
        if (options.dryRun) throw error;
        const mayBeStored =
          error instanceof NetworkError
            ? error.mayHaveArrived
            : error instanceof ApiError && error.apiStatus >= 500;
        return { state: mayBeStored ? "unknown" : "refused", message: messageOf(error) };
      }
    },

    async whoAmI() {
      const { status, body } = await client.request({
        method: "POST",
        path: "/apis/authentication.k8s.io/v1/selfsubjectreviews",
        body: { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" },
      });
      if (status === 401) throw new ApiError(client.context, status, body);
      const name = valueAt(body, ["status", "userInfo", "username"]);
      // Servers before 1.28 have no such review.
      return typeof name === "string" ? name : `the user of context ${client.context.name}`;
    },
  };
}

function resultOf(
  client: ApiClient,
  change: Change,
  { status, body, warnings }: ApiReply,
): WriteResult {
  if (status < 300) {
    if ("delete" in change) return { state: "written", warnings };
    if (isRecord(body)) return { state: "written", object: body, warnings };
    throw new NetworkError(client.context, "its reply could not be read", true);
  }
  const message = statusMessage(status, body);
  const down = WEBHOOK_DOWN.exec(message);
  const webhook = (WEBHOOK_REFUSAL.exec(message) ?? down)?.[1];
  if (webhook) return { state: "webhook", webhook, down: down?.[1] === webhook, message };
  if (status === 401 || status >= 429) throw new ApiError(client.context, status, body);
  if (status === 403) return { state: "forbidden", message };

  const conflict = (what: string): WriteResult => ({
    state: "conflict",
    message: `${describeRef(change.object)} ${what}.`,
  });
  if ("create" in change)
    return status === 409 ? conflict("already exists") : { state: "refused", message };
  if (status === 404) return conflict("no longer exists");
  // A failed `test` is a 422 too, but unlike a validation error it lists no causes.
  if (status === 409 || (status === 422 && valueAt(body, ["details", "causes"]) === undefined))
    return conflict("has changed since it was read");
  return { state: "refused", message };
}
