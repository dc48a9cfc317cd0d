import { app, ingress, manifest, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { rayCluster } from "@/lib/sources/sample/operators";
import { testCheck } from "@/tests/support/checks";

const site = (annotations, controller = {}, rule = {}) => [
  nginxController(controller),
  app("shop/cart"),
  ingress("shop/cart", { annotations, ...rule }),
];
const onTraefik = (annotations, args = [], className = "traefik") => [
  traefikController({ args }),
  app("shop/cart"),
  ingress("shop/cart", { annotations, className }),
];
const replaceWith = (name) => [`Replace it with nginx.ingress.kubernetes.io/${name}`];

testCheck("annotation-misspelt", {
  healthy: { "a known name": site(nginx({ "proxy-body-size": "8m" })) },
  faulty: {
    "a typo": {
      objects: site(nginx({ "proxy-bodysize": "8m" })),
      says: /proxy-body-size/,
      safe: true,
    },
    "swapped words": {
      objects: site(nginx({ "read-proxy-timeout": "60" })),
      says: /meant/,
      fixes: replaceWith("proxy-read-timeout"),
    },
    "a mistyped prefix": {
      objects: site({ "nginx.ingress.kubernetes.oi/proxy-body-size": "8m" }),
      says: /meant/,
      fixes: replaceWith("proxy-body-size"),
    },
    "one that would lock people out": {
      objects: site(nginx({ "whitelist-source-ranges": "192.0.2.0/24" })),
      says: /meant/,
      safe: false,
    },
    "one that would let people skip a login": {
      objects: site(nginx({ satisy: "any", "auth-url": "https://sso.example.test/" })),
      says: /satisfy/,
      safe: false,
    },
    "one that lowers a limit": {
      objects: site(nginx({ "proxy-bodysize": "1k" })),
      says: /meant/,
      safe: false,
    },
    "one that lowers the controller's own limit": {
      objects: site(nginx({ "proxy-bodysize": "8m" }), { config: { "proxy-body-size": "0" } }),
      says: /meant/,
      safe: false,
    },
    "a copy that is stricter than the one in effect": {
      objects: site(
        nginx({ "whitelist-source-range": "0.0.0.0/0", "whitelist-source-ranges": "10.0.0.0/8" }),
      ),
      says: /meant/,
      safe: false,
    },
    "a rewrite, with its literal regex folded in": {
      objects: site(nginx({ "rewrite-targt": "/$2" }), {}, { path: "/a(/|$)(.*)" }),
      says: /^error: .*rewrite-target/,
    },
    "a ConfigMap setting": { objects: site(nginx({ hsts: "true" })), says: /ConfigMap/, fixes: [] },
  },
});

testCheck("annotation-removed", {
  healthy: {
    "a version that still has it": site(nginx({ "enable-opentracing": "true" }), {
      version: "1.9.6",
    }),
  },
  faulty: {
    "one with a replacement": {
      objects: site(nginx({ "grpc-backend": "true" })),
      says: /backend-protocol: GRPC/,
      fixes: replaceWith("backend-protocol"),
    },
    "one with none": {
      objects: site(nginx({ "add-base-url": "true" })),
      says: /^warning: .*Nothing replaces/,
      safe: false,
    },
    "one that is off": {
      objects: site(nginx({ "secure-backends": "false" })),
      says: /^info/,
      safe: true,
    },
  },
});

testCheck("annotation-old-prefix", {
  healthy: {
    "a controller set to that prefix": site(
      { "ingress.kubernetes.io/proxy-body-size": "8m" },
      { args: ["--annotations-prefix=ingress.kubernetes.io"] },
    ),
  },
  faulty: {
    "the old prefix": {
      objects: site({ "ingress.kubernetes.io/proxy-body-size": "8m" }),
      says: /^warning/,
      fixes: replaceWith("proxy-body-size"),
    },
  },
});

testCheck("annotation-other-controller", {
  healthy: {
    "Traefik's NGINX provider": [
      onTraefik(
        nginx({ "proxy-body-size": "8m" }),
        ["--providers.kubernetesingressnginx"],
        "nginx",
      ),
      manifest("networking.k8s.io/v1", "IngressClass", "nginx", {
        spec: { controller: "k8s.io/ingress-nginx" },
      }),
    ],
  },
  faulty: {
    "a source range that Traefik ignores": {
      objects: onTraefik(nginx({ "whitelist-source-range": "192.0.2.0/24" })),
      says: /^error: .*not in force/,
      fixes: [],
    },
    "Traefik 1's authentication": {
      objects: onTraefik({ "ingress.kubernetes.io/auth-type": "basic" }),
      says: /^error: .*not in force/,
    },
    "a chart's limits under Traefik": {
      objects: onTraefik(nginx({ "proxy-body-size": "0" })),
      says: /^info/,
    },
    "F5's name for a setting": {
      objects: site({ "nginx.org/client-max-body-size": "8m" }),
      says: /F5/,
      fixes: replaceWith("proxy-body-size"),
    },
    "a chart that ships both": {
      objects: site({
        "nginx.org/client-max-body-size": "8m",
        ...nginx({ "proxy-body-size": "8m" }),
      }),
      says: /^info/,
    },
  },
});

const variable = nginx({ "permanent-redirect": "https://example.test$request_uri" });

testCheck("annotation-invalid-value", {
  healthy: {
    "a variable before validation": site(variable, { version: "1.11.5" }),
    "spaces in a list": site(nginx({ "whitelist-source-range": "192.0.2.0/24, ::1" })),
  },
  faulty: {
    "a unit on a timeout": {
      objects: site(nginx({ "proxy-read-timeout": "2m" })),
      says: /^warning/,
      fixes: ['Set it to "120"'],
      safe: true,
    },
    "a Kubernetes size": {
      objects: site(nginx({ "proxy-body-size": "10Mi" })),
      says: /size/,
      fixes: ['Set it to "10m"'],
    },
    "yes for true": {
      objects: site(nginx({ "enable-cors": "yes" })),
      says: /"true" or "false"/,
      fixes: ['Set it to "true"'],
    },
    "a variable that drops the Ingress": {
      objects: site(variable),
      says: /^error: .*ignores the whole Ingress/,
    },
    "one that keeps a Ray dashboard closed": {
      objects: [
        nginxController(),
        rayCluster("ml/a", { annotations: {}, generated: null }),
        ingress("ml/a", {
          service: "a-head-svc",
          port: 8265,
          annotations: nginx({ "client-body-buffer-size": "1MB" }),
        }),
      ],
      says: /^error/,
      safe: false,
    },
    "a bad range": {
      objects: site(nginx({ "whitelist-source-range": "192.0.2.0/33" })),
      says: /^error: .*503/,
    },
  },
});

const snippet = nginx({ "configuration-snippet": 'more_set_headers "X-A: b";' });

testCheck("annotation-refused", {
  healthy: {
    "both settings": site(snippet, {
      config: { "allow-snippet-annotations": "true", "annotations-risk-level": "Critical" },
    }),
    "1.8": site(snippet, { version: "1.8.4" }),
  },
  notChecked: { "a hidden ConfigMap": { objects: site(snippet), hide: ["ConfigMap"] } },
  faulty: {
    "snippets allowed but too risky": {
      objects: site(snippet, { config: { "allow-snippet-annotations": "true" } }),
      says: /^error: .*annotations-risk-level/,
    },
    "1.11, which only removes it": {
      objects: site(snippet, { version: "1.11.5" }),
      says: /^warning: .*serves the rest/,
    },
  },
});

const basicAuth = site(nginx({ "auth-type": "basic", "auth-secret": "users" }));

testCheck("annotation-reference-broken", {
  healthy: {
    "a Secret that exists": [basicAuth, manifest("v1", "Secret", "shop/users")],
    "hidden Secrets": { objects: basicAuth, hide: ["Secret"] },
  },
  faulty: {
    "a missing auth Secret": { objects: basicAuth, says: /shop\/users, which does not exist.*503/ },
  },
});

const passthrough = nginx({ "ssl-passthrough": "true" });

testCheck("annotation-ineffective", {
  healthy: {
    "passthrough with its flag": site(passthrough, { args: ["--enable-ssl-passthrough"] }),
  },
  faulty: {
    "passthrough without its flag": {
      objects: site(passthrough),
      says: /--enable-ssl-passthrough/,
    },
    "a weight with no canary mark": {
      objects: [
        site({}),
        app("shop/next"),
        ingress("shop/next", {
          host: "cart.example.test",
          created: "2026-02-01T00:00:00Z",
          annotations: nginx({ "canary-weight": "10" }),
        }),
      ],
      says: /not marked as a canary/,
      fixes: ['Set canary to "true"'],
    },
  },
});

testCheck("annotation-snippet-satisfy", {
  healthy: { "the annotation": site(nginx({ satisfy: "any" })) },
  faulty: {
    "the directive": {
      objects: site(nginx({ "configuration-snippet": "satisfy any;" }), { version: "1.8.4" }),
      says: /^info: .*satisfy: any/,
    },
  },
});

testCheck("annotation-invalid-value", {
  partial: true,
  healthy: {
    "a size that nginx takes, unvalidated": [
      nginxController({ version: "1.11.5" }),
      app("shop/cart"),
      ingress("shop/cart", {
        annotations: nginx({ "proxy-body-size": "2G", "proxy-buffer-size": "16k" }),
      }),
    ],
  },
  faulty: Object.fromEntries(
    [
      ["proxy-body-size", "50MB", /^warning.*nginx's own default/, "50m"],
      ["proxy-buffer-size", "16KB", /^error.*refuses the whole configuration/, "16k"],
    ].map(([name, value, says, better]) => [
      `an unvalidated ${name}`,
      {
        objects: [
          nginxController({ version: "1.11.5" }),
          app("shop/cart"),
          ingress("shop/cart", { annotations: nginx({ [name]: value }) }),
        ],
        says,
        fixes: [`Set it to "${better}"`],
      },
    ]),
  ),
});
