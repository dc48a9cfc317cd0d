import type { Json } from "../support/cluster";
import type { Random } from "./random";
import { urlNear } from "./urls";

export const NAMESPACES = ["one", "two"];

/** These have endpoints. Ingresses also name `empty`, which has none, and `missing`. */
export const SERVICES = ["red", "green", "blue", "grey"];

export function backendIn(random: Random): Json {
  const name = random.chance(92) ? random.pick(SERVICES) : random.pick(["empty", "missing"]);
  return { service: { name, port: { name: "web" } } };
}

export function object(apiVersion: string, kind: string, metadata: Json, rest: Json): Json {
  return { apiVersion, kind, metadata, ...rest };
}

export function ingressClass(name: string, controller: string): Json {
  return object("networking.k8s.io/v1", "IngressClass", { name }, { spec: { controller } });
}

export function controllerWorkload(container: Json): Json {
  const template = {
    metadata: { labels: { app: "proxy" } },
    spec: { containers: [{ name: "proxy", ...container }] },
  };
  return object(
    "apps/v1",
    "Deployment",
    { namespace: "proxy", name: "proxy" },
    { spec: { template } },
  );
}

export function urlsFor(random: Random, ingresses: Json[], count: number): string[] {
  const rules = ingresses
    .flatMap(({ spec }) => spec.rules ?? [])
    .flatMap(({ host, http }) => (http?.paths ?? [{}]).map(({ path }: Json) => ({ host, path })));
  return random.times(count, count, () => urlNear(random, rules));
}

export function oneRuleIngress(
  className: string,
  host: string,
  path: string,
  annotations: Record<string, string> = {},
): Json {
  const paths = [
    {
      path,
      pathType: "ImplementationSpecific",
      backend: { service: { name: "red", port: { name: "web" } } },
    },
  ];
  const metadata = {
    namespace: "one",
    name: host.replace("*.", ""),
    creationTimestamp: "2025-01-01T00:00:00Z",
    annotations,
  };
  return object("networking.k8s.io/v1", "Ingress", metadata, {
    spec: { ingressClassName: className, rules: [{ host, http: { paths } }] },
  });
}
