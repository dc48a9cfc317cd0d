import {
  CILIUM_GATEWAY_CONTROLLER,
  ENVOY_GATEWAY_CONTROLLER,
  ISTIO_GATEWAY_CONTROLLER,
  KGATEWAY_CONTROLLER,
  NGINX_GATEWAY_CONTROLLER,
} from "@/lib/routing/gateway-api";
import { entryOf } from "@/lib/shared/collections";
import type { PolicyKind } from "@/lib/snapshot/shapes/gateway-policies";

/** What the specification leaves to an implementation. */
export interface Dialect {
  name: string;
  /** `re2` must match the whole text. `pcre` is anchored at the start of a path only. */
  regex: "re2" | "pcre";
  regexRank: "before-prefixes" | "last";
  ignoresRegexLength?: true;
  /** The method counts as one more header, and on a draw more exact values beat patterns. */
  ranksMethodAsHeader?: true;
  servesExternalNames?: true;
  /** The releases in which one invalid backend, of any weight, fails all of its rule. */
  failsWholeRule?: string;
  /** The seconds that a whole exchange may take when the rule does not say. */
  requestTimeout?: number;
  policies: readonly PolicyKind[];
  /** What else may refuse a request, and is not read. */
  unread?: string;
}

/** By the default `controllerName`. */
const DIALECTS: Record<string, Dialect> = {
  [ENVOY_GATEWAY_CONTROLLER]: {
    name: "Envoy Gateway",
    regex: "re2",
    regexRank: "before-prefixes",
    ranksMethodAsHeader: true,
    failsWholeRule: "before 1.4.6, 1.5.5 and 1.6.1",
    requestTimeout: 15,
    policies: [
      "EnvoyPatchPolicy",
      "EnvoyExtensionPolicy",
      "SecurityPolicy",
      "BackendTrafficPolicy",
      "ClientTrafficPolicy",
    ],
  },
  [ISTIO_GATEWAY_CONTROLLER]: {
    name: "Istio",
    regex: "re2",
    regexRank: "last",
    servesExternalNames: true,
    policies: [
      "EnvoyFilter",
      "WasmPlugin",
      "TrafficExtension",
      "AuthorizationPolicy",
      "RequestAuthentication",
    ],
  },
  [CILIUM_GATEWAY_CONTROLLER]: {
    name: "Cilium",
    regex: "re2",
    regexRank: "before-prefixes",
    policies: ["CiliumEnvoyConfig"],
    unread: "Cilium's network policies may refuse this request, and we do not read them.",
  },
  [KGATEWAY_CONTROLLER]: {
    name: "kgateway",
    regex: "re2",
    regexRank: "before-prefixes",
    ignoresRegexLength: true,
    policies: ["TrafficPolicy", "ListenerPolicy", "HTTPListenerPolicy"],
  },
  [NGINX_GATEWAY_CONTROLLER]: {
    name: "NGINX Gateway Fabric",
    regex: "pcre",
    regexRank: "before-prefixes",
    policies: ["SnippetsPolicy", "RateLimitPolicy", "WAFPolicy"],
  },
};

/** Undefined where only the specification is known. */
export function dialectOf(controllerName: string | undefined): Dialect | undefined {
  return controllerName === undefined ? undefined : entryOf(DIALECTS, controllerName);
}
