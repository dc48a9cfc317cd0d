/** The objects that every run shares. Making them starts no upstream program, so the replay can too. */
import {
  controllerWorkload,
  ingressClass,
  NAMESPACES,
  object,
  SERVICES,
} from "@/tests/differential/objects";
import { issue, type Issued } from "@/tests/support/certificates";
import type { Json } from "@/tests/support/cluster";
import { tempDir } from "@/tests/support/process";

export const PROGRAM = "ingress-nginx-1.15.1";
export const PREFIX = "nginx.ingress.kubernetes.io/";

/** Each tenant has its own hosts and namespaces, so that one reload serves many sets of Ingresses. */
export const TENANTS = [0, 1, 2, 3, 4, 5, 6, 7];
export const CANARY_SERVICES = ["pink", "gold"];

/** The controller gives this address to the loopback device, with every cluster IP. */
export const POD_ADDRESS = "10.244.0.1";

/** The guards of every scenario let the first in and keep the second out. */
export const FRIEND = "127.0.0.2";
export const STRANGER = "127.0.0.3";
export const LOGIN_PORT = 8999;
export const LOGIN_URL = `http://127.0.0.1:${LOGIN_PORT}/login`;
export const PASSWORD = "sesame";

export interface Setup {
  flags: Record<string, string>;
  config: Record<string, string>;
}

const TENANT_NAMESPACES = TENANTS.flatMap((tenant) => NAMESPACES.map((name) => name + tenant));

export const BACKENDS = TENANT_NAMESPACES.flatMap((namespace) =>
  [...SERVICES, ...CANARY_SERVICES, "empty"].map((name) => ({ namespace, name })),
).map((backend, index) => ({ ...backend, port: 9000 + index }));

export function serviceWithSlice(namespace: string, name: string, port: number): Json[] {
  const ports = [{ name: "web", port }];
  return [
    object("v1", "Service", { namespace, name }, { spec: { ports } }),
    object(
      "discovery.k8s.io/v1",
      "EndpointSlice",
      { namespace, name, labels: { "kubernetes.io/service-name": name } },
      {
        addressType: "IPv4",
        ports,
        endpoints: name === "empty" ? [] : [{ addresses: [POD_ADDRESS] }],
      },
    ),
  ];
}

function secret(namespace: string, name: string, entries: Record<string, string>): Json {
  const data = Object.fromEntries(Object.entries(entries).map(([key, text]) => [key, btoa(text)]));
  const type = "tls.key" in data ? "kubernetes.io/tls" : "Opaque";
  return object("v1", "Secret", { namespace, name }, { type, data });
}

export async function makeBackdrop(): Promise<{ objects: Json[]; client: Issued }> {
  const folder = tempDir();
  const authority = await issue(folder, "authority", { isAuthority: true });
  const client = await issue(folder, "friend", { issuer: authority });
  const names = TENANTS.flatMap((tenant) =>
    ["a", "alias", "*.w", "*.alias"].map((name) => `DNS:${name}.test${tenant}`),
  );
  const site = await issue(folder, "site", { names: names.join() });
  const hash = `{PLAIN}${PASSWORD}`;

  const objects = [
    ingressClass("nginx", "k8s.io/ingress-nginx"),
    ingressClass("internal", "example.test/internal"),
    ingressClass("spare", "k8s.io/ingress-nginx"),
    ...["proxy", ...TENANT_NAMESPACES].map((name) =>
      object(
        "v1",
        "Namespace",
        { name, labels: { watched: String(!/^two[1357]/.test(name)) } },
        {},
      ),
    ),
    ...BACKENDS.flatMap(({ namespace, name, port }) => serviceWithSlice(namespace, name, port)),
    ...TENANT_NAMESPACES.flatMap((namespace) => [
      secret(namespace, "site", { "tls.crt": site.cert, "tls.key": site.key }),
      secret(namespace, "ca", { "ca.crt": authority.cert }),
      secret(namespace, "users", { auth: `friend:${hash}`, friend: hash }),
    ]),
    ...Object.entries({ listed: "X-Listed", unlisted: "X-Unlisted", file: "app.ini" }).map(
      ([name, key]) =>
        object("v1", "ConfigMap", { namespace: "one0", name }, { data: { [key]: "a" } }),
    ),
  ];
  return { objects, client };
}

export function argumentsOf({ flags }: Setup): string[] {
  return Object.entries({ "--configmap": "proxy/proxy", ...flags }).map((flag) => flag.join("="));
}

export function configMapOf(data: Setup["config"]): Json {
  return object("v1", "ConfigMap", { namespace: "proxy", name: "proxy" }, { data });
}

/** The controller as the model finds it in a cluster. */
export function controllerObjects(setup: Setup): Json[] {
  return [
    controllerWorkload({
      image: "registry.k8s.io/ingress-nginx/controller:v1.15.1",
      args: ["/nginx-ingress-controller", ...argumentsOf(setup)],
    }),
    configMapOf(setup.config),
  ];
}
