import { expect } from "vitest";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import {
  app,
  ingress,
  manifest,
  nginx,
  service,
  workload,
  pod,
} from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { testCheck, warningEvent, withStatus, without } from "@/tests/support/checks";

const controller = nginxController();
const cart = (options = {}) => ingress("shop/cart", options);
const site = (options = {}, rule = {}) => [controller, app("shop/cart", options), cart(rule)];
const onTraefik = (options = {}, rule = {}) => [
  traefikController(),
  app("shop/cart", options),
  cart({ className: "traefik", ...rule }),
];
const reachesApp = (snapshot) =>
  expect(trace(snapshot, parseRequest("http://cart.example.test/")).outcome).toBe("proxy");
const withBackend = (backend) => {
  const object = cart();
  object.spec.rules[0].http.paths[0].backend = backend;
  return [controller, app("shop/cart"), object];
};
const webhook = (failurePolicy, name = "cart") =>
  manifest("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "policy", {
    webhooks: [
      {
        name: "check.example.test",
        failurePolicy,
        clientConfig: { service: { namespace: "shop", name, port: 80 } },
      },
    ],
  });

testCheck("backend-service-missing", {
  healthy: {
    "a redirect that needs no Service": [
      controller,
      cart({ annotations: nginx({ "permanent-redirect": "https://example.test/" }) }),
    ],
  },
  notChecked: { "hidden Services": { objects: site(), hide: ["Service"] } },
  faulty: {
    "a missing suffix": {
      objects: [controller, app("shop/cart-svc"), cart()],
      says: /has cart-svc/,
      safe: true,
      after: reachesApp,
    },
    "a name that may be another app": {
      objects: [controller, app("shop/cart-admin"), cart()],
      says: /has cart-admin/,
      safe: false,
    },
    "another stage, one letter away": {
      objects: [controller, app("shop/api-prod"), cart({ service: "api-pprod" })],
      says: /api-prod/,
      safe: false,
    },
    "a sibling in another region": {
      objects: [controller, app("shop/orders-us"), cart({ service: "orders-eu" })],
      says: /orders-us/,
      safe: false,
    },
    "another version": {
      objects: [controller, app("shop/basket-v2"), cart({ service: "basket-v1" })],
      says: /basket-v2/,
      safe: false,
    },
    "a namesake elsewhere": {
      objects: [controller, app("web/cart"), cart()],
      says: /another namespace \(web\)/,
      fixes: [],
    },
    "one that Traefik drops the route for": {
      objects: [traefikController(), cart({ className: "traefik" })],
      says: /does not exist/,
    },
  },
});

testCheck("backend-port-missing", {
  healthy: {
    "a named port": site({}, { port: "http" }),
    "a targetPort on ingress-nginx": site({}, { port: 8080 }),
  },
  faulty: {
    "a wrong number": {
      objects: site({}, { port: 81 }),
      says: /no port 81/,
      safe: true,
      after: reachesApp,
    },
    "a wrong number in front of a login that is misspelt": {
      objects: site(
        {},
        { port: 81, annotations: nginx({ "auth-ur": "https://sso.example.test/" }) },
      ),
      says: /no port 81/,
      safe: false,
      alongside: true,
    },
    "a targetPort on Traefik": {
      objects: onTraefik({}, { port: 8080 }),
      says: /is a targetPort/,
      safe: true,
    },
    "a database's port": {
      objects: site({ service: { ports: [{ name: "postgres", port: 5432, targetPort: 8080 }] } }),
      says: /5432/,
      safe: false,
    },
    "a choice of ports": {
      objects: site(
        {
          service: {
            ports: [
              { name: "http", port: 80, targetPort: 8080 },
              { name: "admin", port: 90 },
            ],
          },
        },
        { port: 81 },
      ),
      says: /80 \(http\) and 90/,
      safe: false,
    },
  },
});

testCheck("backend-invalid", {
  healthy: { "a Service and a port": site() },
  faulty: {
    "the v1beta1 form under v1": {
      objects: withBackend({ serviceName: "cart", servicePort: 80 }),
      says: /serviceName/,
      safe: true,
      after: reachesApp,
    },
    "no port": { objects: withBackend({ service: { name: "cart" } }), says: /exactly one/ },
    "a resource": {
      objects: withBackend({ resource: { kind: "Bucket", name: "assets" } }),
      says: /is a resource/,
    },
  },
});

const listening = (port, containerPort = port.targetPort) => ({
  container: { ports: [{ containerPort }] },
  service: { ports: [port] },
});
const tls = listening({ name: "https", port: 443, targetPort: 8443 });
const grpc = listening({ name: "grpc", port: 80, targetPort: 9000 });

testCheck("backend-protocol-mismatch", {
  healthy: {
    "443 in front of a plain port": site(
      listening({ name: "https", port: 443, targetPort: 8080 }),
      { port: 443 },
    ),
    "a container that calls it http": site(
      { ...tls, container: { ports: [{ name: "http", containerPort: 8443 }] } },
      { port: 443 },
    ),
    "the right protocol": site(tls, {
      port: 443,
      annotations: nginx({ "backend-protocol": "https" }),
    }),
    "Traefik, which infers TLS": [
      onTraefik(tls, { port: 443 }),
      traefikController({ args: ["--serversTransport.insecureSkipVerify"] }),
    ],
  },
  faulty: {
    HTTPS: {
      objects: site(tls, { port: 443 }),
      says: /HTTPS port 443/,
      fixes: ["Set backend-protocol to HTTPS"],
    },
    "HTTPS with more endpoints than replicas, where the pods are read": {
      objects: site({ ...tls, service: { ...tls.service, endpoints: 2 } }, { port: 443 }),
      says: /HTTPS port 443/,
    },
    gRPC: { objects: site(grpc), says: /gRPC port/, fixes: ["Set backend-protocol to GRPC"] },
    "HTTPS by the container's name": {
      objects: site({
        container: { ports: [{ name: "https", containerPort: 5601 }] },
        service: { ports: [{ name: "https", port: 80, targetPort: 5601 }] },
      }),
      says: /HTTPS port/,
      safe: true,
    },
    "HTTPS to a plain port": {
      objects: site(listening({ name: "http", port: 80, targetPort: 80 }), {
        annotations: nginx({ "backend-protocol": "HTTPS" }),
      }),
      says: /sends HTTPS to the plain HTTP port/,
      safe: false,
    },
    "gRPC on Traefik": {
      objects: onTraefik(grpc),
      says: /h2c/,
      fixes: ["Set the Service's serversscheme to h2c"],
    },
  },
});

const policy = (rules, name = "isolate") =>
  manifest("networking.k8s.io/v1", "NetworkPolicy", `shop/${name}`, {
    spec: { podSelector: {}, policyTypes: ["Ingress"], ingress: rules },
  });
const fromController = [
  { namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "ingress-nginx" } } },
];

testCheck("backend-network-policy", {
  healthy: {
    "a second policy that admits it": [
      site(),
      policy([]),
      policy([{ from: fromController, ports: [{ port: "http" }] }], "edge"),
    ],
    "an ipBlock": [site(), policy([{ from: [{ ipBlock: { cidr: "10.0.0.0/8" } }] }])],
  },
  notChecked: { "hidden policies": { objects: site(), hide: ["NetworkPolicy"] } },
  faulty: {
    "a default deny": {
      objects: [site(), policy([])],
      says: /port 8080 from namespace ingress-nginx/,
    },
    "the Service's port in place of the pod's": {
      objects: [site(), policy([{ from: fromController, ports: [{ port: 80 }] }])],
      says: /port 8080/,
    },
  },
});

const down = app("shop/cart", { ready: false });
const crashing = down.map((object) =>
  object.kind === "Pod"
    ? withStatus(object, {
        phase: "Running",
        containerStatuses: [{ name: "app", state: { waiting: { reason: "CrashLoopBackOff" } } }],
      })
    : object,
);

testCheck("service-no-endpoints", {
  healthy: {
    "an unused Service": [controller, down],
    "ready endpoints with no Pod in sight": without(site(), "Pod"),
  },
  notChecked: {
    "hidden slices": { objects: site(), hide: ["EndpointSlice"] },
    "a running workload whose slices are not written": without(site(), "Pod", "EndpointSlice"),
  },
  faulty: {
    "crashing pods": { objects: [controller, crashing, cart()], says: /keeps crashing/ },
    "zero replicas behind a default-backend": {
      objects: [
        site({ replicas: 0 }, { annotations: nginx({ "default-backend": "sleeping" }) }),
        app("shop/sleeping"),
      ],
      says: /^info: .*answers in its place/,
    },
    "zero replicas": { objects: site({ replicas: 0 }), says: /scaled to zero/ },
    "a webhook's Service": {
      objects: [down, webhook("Fail")],
      says: /^error: .*refuses the writes/,
    },
    "an optional webhook's Service": {
      objects: [down, webhook("Ignore")],
      says: /^warning: .*skipped/,
    },
  },
});

const selecting = (selector, podLabels = { app: "cart" }) =>
  site({ podLabels, service: { selector, endpoints: 0 } });

testCheck("service-selector-no-pods", {
  healthy: {
    "endpoints, which prove a match": without(site(), "Pod", "Deployment").concat(controller),
  },
  notChecked: {
    "hidden Pods and slices": { objects: selecting({ app: "x" }), hide: ["Pod", "EndpointSlice"] },
  },
  faulty: {
    "a typo": {
      objects: selecting({ app: "cartt" }),
      says: /labelled app=cart/,
      safe: true,
      after: reachesApp,
    },
    "a sibling's pods": {
      objects: selecting({ app: "tenant-a" }, { app: "tenant-b" }),
      says: /tenant-b/,
      safe: false,
    },
    "another key": {
      objects: selecting({ app: "cart" }, { "app.kubernetes.io/name": "cart" }),
      says: /matches no pod/,
      safe: false,
      after: reachesApp,
    },
    "nothing like it": {
      objects: [
        controller,
        workload("shop/billing"),
        service("shop/cart", { selector: { app: "cart" }, ports: [{ port: 80 }], endpoints: 0 }),
        cart(),
      ],
      says: /matches no pod/,
      fixes: [],
    },
    "the controller's own Service": {
      objects: [
        controller,
        service("ingress-nginx/ingress-nginx-controller", {
          selector: { "app.kubernetes.io/name": "nginx" },
          ports: [{ name: "http", port: 80, targetPort: "http" }],
          endpoints: 0,
        }),
      ],
      says: /the way into ingress-nginx/,
      fixes: ["Select the pods of ingress-nginx-controller"],
    },
  },
});

const web = {
  podLabels: { app: "cart", component: "web" },
  service: { selector: { app: "cart" } },
};
const worker = workload("shop/worker", {
  podLabels: { app: "cart", component: "worker" },
  container: { image: "registry.test/cart:1.0" },
});

testCheck("service-selector-spans-workloads", {
  healthy: {
    "stable and canary": [
      site(web),
      workload("shop/cart-next", {
        podLabels: { ...web.podLabels, track: "canary" },
        container: { image: "registry.test/cart:2.0", ports: [{ containerPort: 8080 }] },
      }),
    ],
  },
  faulty: {
    "a worker that does not listen": {
      objects: [site(web), worker],
      says: /^error: .*worker does not declare/,
      fixes: ["Add component=web to the selector"],
      safe: false,
    },
    "a worker whose metrics use the same number": {
      objects: [
        site({ ...web, container: { ports: [], readinessProbe: { httpGet: { port: 8080 } } } }),
        workload("shop/worker", {
          podLabels: { app: "cart", component: "worker" },
          container: { ports: [{ name: "metrics", containerPort: 8080 }] },
        }),
      ],
      says: /^error/,
      fixes: ["Add component=web to the selector"],
      alongside: true,
    },
    "the same from workloads alone": {
      objects: without([site(web), worker], "Pod"),
      says: /^error/,
    },
    "one that a named port shields": {
      objects: [
        site({ ...web, service: { ...web.service, ports: [{ port: 80, targetPort: "http" }] } }),
        worker,
      ],
      says: /^info/,
    },
  },
});

testCheck("service-target-port", {
  healthy: {
    "a controller's TCP service": [
      controller,
      service("ingress-nginx/ingress-nginx-controller", {
        selector: { "app.kubernetes.io/name": "ingress-nginx-controller" },
        ports: [{ name: "ssh", port: 22 }],
      }),
    ],
    "a stray pod beside a workload whose own are not in sight": [
      without(
        site({ service: { ports: [{ port: 80, targetPort: "http" }] } }),
        "Pod",
        "EndpointSlice",
      ),
      pod("shop/probe", { containers: [{ name: "wget" }] }, true, { labels: { app: "cart" } }),
    ],
    "pods that declare nothing": site({ container: { ports: [] } }),
    "pods that declare only metrics": site({
      container: { ports: [{ name: "metrics", containerPort: 9090 }] },
    }),
    "a port that the probe uses": site({
      container: { ports: [{ containerPort: 3000 }], readinessProbe: { httpGet: { port: 8080 } } },
    }),
  },
  faulty: {
    "another number": {
      objects: site({ container: { ports: [{ containerPort: 3000 }] } }),
      says: /^warning: .*declare 3000/,
      safe: false,
    },
    "an unknown name": {
      objects: site({ service: { ports: [{ port: 80, targetPort: "web" }], endpoints: 0 } }),
      says: /^error/,
      safe: true,
      after: reachesApp,
    },
    "an unknown name, where the only port is not for the web": {
      objects: site({
        service: { ports: [{ port: 80, targetPort: "web" }], endpoints: 0 },
        container: { ports: [{ name: "jupyter", containerPort: 8888 }] },
      }),
      says: /^error/,
      safe: false,
    },
  },
});

testCheck("webhook-service-missing", {
  healthy: { "a Service that exists": [app("shop/cart"), webhook("Fail")] },
  faulty: {
    "a leftover configuration": {
      objects: [webhook("Fail", "gone")],
      says: /^error: .*shop\/gone/,
    },
  },
});

function withExtraEndpoint(conditions) {
  const objects = site().flat();
  objects.find(({ metadata }) => metadata.name === "cart-slice").endpoints.push({ conditions });
  return objects;
}

testCheck("service-degraded", {
  healthy: {
    "an address that the API server repairs itself": [
      site(),
      warningEvent(
        app("shop/cart").find(({ kind }) => kind === "Service"),
        "ClusterIPNotAllocated",
        "not allocated; repairing",
      ),
    ],
    "a terminating endpoint": withExtraEndpoint({ ready: false, serving: true, terminating: true }),
  },
  faulty: {
    "an unready endpoint": {
      objects: withExtraEndpoint({ ready: false, serving: false }),
      says: /^info: Only 1 of the 2/,
    },
    "a warning event": {
      objects: [
        site(),
        warningEvent(
          app("shop/cart").find(({ kind }) => kind === "Service"),
          "FailedToUpdateEndpointSlices",
          "node not found",
        ),
      ],
      says: /node not found/,
    },
  },
});
