import { perObject, unique } from "@/lib/shared/collections";
import type { Ingress } from "@/lib/snapshot/objects";
import { namespaceOf } from "@/lib/snapshot/refs";
import { addressesOf } from "@/lib/snapshot/services";
import { invalidPath } from "@/lib/snapshot/validation/ingress";
import type { Reference, RouteKind } from "../types";
import { defaultRuleOf, pathRulesOf } from "./rules";

const ASKS_FOR_HTTPS =
  /\/(force-ssl-redirect|router\.tls)=true$|entrypoints=websecure$|\/listen-ports=.*"HTTPS"|\/(certificate-arn|managed-certificates|pre-shared-cert)=./is;

const asksForHttps = perObject(({ metadata: { annotations = {} } }: Ingress) =>
  Object.entries(annotations).some(([key, value]) => ASKS_FOR_HTTPS.test(`${key}=${value}`)),
);

const distinctHosts = perObject(({ spec }: Ingress) =>
  unique(spec?.rules?.map(({ host = "" }) => host) ?? []),
);

export const ingressKind: RouteKind<"Ingress"> = {
  kind: "Ingress",

  rules(ingress) {
    const fallback = defaultRuleOf(ingress);
    return fallback ? [...pathRulesOf(ingress), fallback] : pathRulesOf(ingress);
  },

  hosts(ingress) {
    const rules = ingress.spec?.rules ?? [];
    return rules.length > 1 ? distinctHosts(ingress) : rules.map(({ host = "" }) => host);
  },

  references(ingress) {
    const { tls = [], ingressClassName } = ingress.spec ?? {};
    const secrets = tls.flatMap(({ secretName: name }): Reference[] =>
      name ? [{ ref: { kind: "Secret", namespace: namespaceOf(ingress), name } }] : [],
    );
    return ingressClassName
      ? [...secrets, { ref: { kind: "IngressClass", name: ingressClassName } }]
      : secrets;
  },

  addresses: addressesOf,

  expectsHttps: (ingress) => Boolean(ingress.spec?.tls?.length) || asksForHttps(ingress),

  placement: ({ spec }) => spec?.ingressClassName,

  pathEditor: (_ingress, { field }) => ({
    types: ["Prefix", "Exact", "ImplementationSpecific"],
    edits: ({ path, pathType }) => [
      { path: [...field, "path"], value: path },
      { path: [...field, "pathType"], value: pathType },
    ],
    problem: ({ path, pathType }) => invalidPath(path, pathType)?.problem,
  }),

  editBackend: ({ field }, to) =>
    "name" in to
      ? { path: [...field, "name"], value: to.name }
      : { path: [...field, "port"], value: { number: to.port } },
};
