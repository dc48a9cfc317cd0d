import type { Kind } from "@/lib/snapshot/kinds";
import type { Field, Layout } from "./protobuf";

// The numbers are those of `generated.proto` in k8s.io/api, and never change. A test holds that
// every field of these kinds' shapes is here.

const one = (name: string, type: Field["type"] = "text"): Field => ({ name, type });
const many = (name: string, type: Field["type"] = "text"): Field => ({
  name,
  type,
  repeated: true,
});
const always = (name: string, type: Field["type"]): Field => ({ name, type, keepsZero: true });
const inline = (type: Layout): Field => ({ name: "", type, inline: true });

const metadata = one("metadata", {
  1: one("name"),
  3: one("namespace"),
  5: one("uid"),
  6: one("resourceVersion"),
  7: one("generation", "integer"),
  8: one("creationTimestamp", "time"),
  9: one("deletionTimestamp", "time"),
  11: one("labels", "map"),
  12: one("annotations", "map"),
  13: many("ownerReferences", {
    1: one("kind"),
    3: one("name"),
    4: one("uid"),
    6: always("controller", "flag"),
  }),
  14: many("finalizers"),
  17: many("managedFields", { 1: one("manager"), 2: one("operation"), 8: one("subresource") }),
});

const probe: Layout = {
  1: inline({
    2: one("httpGet", { 1: one("path"), 2: one("port", "port"), 4: one("scheme") }),
    3: one("tcpSocket", { 1: one("port", "port") }),
    4: one("grpc", { 1: one("port", "integer") }),
  }),
};

const container: Layout = {
  1: one("name"),
  2: one("image"),
  3: many("command"),
  4: many("args"),
  6: many("ports", {
    1: one("name"),
    2: one("hostPort", "integer"),
    3: one("containerPort", "integer"),
    4: one("protocol"),
  }),
  7: many("env", {
    1: one("name"),
    2: one("value"),
    3: one("valueFrom", {
      1: one("fieldRef", { 2: one("fieldPath") }),
      3: one("configMapKeyRef", { 1: inline({ 1: one("name") }), 2: one("key") }),
    }),
  }),
  9: many("volumeMounts", { 3: one("mountPath") }),
  10: one("livenessProbe", probe),
  11: one("readinessProbe", probe),
  19: many("envFrom", {}),
};

const podSpec = one("spec", {
  2: many("containers", container),
  10: one("nodeName"),
  11: one("hostNetwork", "flag"),
  20: many("initContainers", container),
});

const deployment: Layout = {
  1: metadata,
  2: one("spec", {
    1: always("replicas", "integer"),
    3: one("template", { 1: one("metadata", { 11: one("labels", "map") }), 2: podSpec }),
  }),
  3: one("status", {
    1: one("observedGeneration", "integer"),
    2: one("replicas", "integer"),
    3: one("updatedReplicas", "integer"),
    4: one("availableReplicas", "integer"),
    7: one("readyReplicas", "integer"),
  }),
};

const pod: Layout = {
  1: metadata,
  2: podSpec,
  3: one("status", {
    1: one("phase"),
    2: many("conditions", {
      1: one("type"),
      2: one("status"),
      5: one("reason"),
      6: one("message"),
    }),
    6: one("podIP"),
    8: many("containerStatuses", {
      1: one("name"),
      2: one("state", { 1: one("waiting", { 1: one("reason") }) }),
      4: always("ready", "flag"),
      5: always("restartCount", "integer"),
    }),
  }),
};

const listOf = (item: Layout): Layout => ({
  1: one("metadata", {
    2: one("resourceVersion"),
    3: one("continue"),
    4: one("remainingItemCount", "integer"),
  }),
  2: many("items", item),
});

/** The kinds whose JSON costs the API server and us several times as much as their protobuf. */
export const LIST_LAYOUTS: Partial<Record<Kind, Layout>> = {
  Deployment: listOf(deployment),
  Pod: listOf(pod),
};

/** A request for protobuf is also refused in protobuf. */
export const STATUS_LAYOUT: Layout = { 3: one("message") };
