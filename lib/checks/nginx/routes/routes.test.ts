import { expect } from "vitest";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { ingress } from "@/lib/sources/sample/builders";
import { nginxController } from "@/lib/sources/sample/controllers";
import { nginxWebhook, testCheck, unstored, without } from "@/tests/support/checks";
import {
  apps,
  cart,
  onNginx,
  onTraefik,
  other,
  rewriting,
  TRAEFIK,
} from "@/tests/support/shop-ingresses";

const maps = (from, to) => (snapshot) =>
  expect(trace(snapshot, parseRequest(`http://cart.example.test${from}`)).upstream).toBe(to);

testCheck("rewrite-capture-missing", {
  healthy: { "enough groups": onNginx(cart("/app(/|$)(.*)", { "rewrite-target": "/$2" })) },
  faulty: {
    "a root path": {
      objects: onNginx(cart("/", { "rewrite-target": "/$1" })),
      says: /uses \$1/,
      after: maps("/a/b", "/a/b"),
    },
    "a plain prefix": {
      objects: onNginx(cart("/app", { "rewrite-target": "/v1/$1" })),
      says: /uses \$1/,
      after: maps("/app/a", "/v1/a"),
    },
    "too few groups": {
      objects: onNginx(cart("/app/(.*)", { "rewrite-target": "/$2" })),
      says: /uses \$2/,
      fixes: ["Set rewrite-target to /$1"],
      after: maps("/app/a", "/a"),
    },
    "one path of two": {
      objects: onNginx(
        cart(
          "",
          { "rewrite-target": "/$2" },
          { paths: [{ path: "/api(/|$)(.*)" }, { path: "/" }] },
        ),
      ),
      says: /path \/ does not/,
      after: maps("/main.js", "/main.js"),
    },
  },
});

testCheck("rewrite-drops-subpath", {
  healthy: {
    "the root onto itself": onNginx(cart("/", { "rewrite-target": "/" })),
    "a probe": onNginx(cart("/health", { "rewrite-target": "/actuator/health" })),
    "an anchored pattern": onNginx(cart("/old$", { "rewrite-target": "/new" })),
  },
  faulty: {
    "the pre-0.22 idiom": {
      objects: onNginx(cart("/app", { "rewrite-target": "/" })),
      says: /\/app\/a\/b arrives as \//,
      after: maps("/app/a/b", "/a/b"),
    },
    "the wrong group": {
      objects: onNginx(cart("/app(/|$)(.*)", { "rewrite-target": "/$1" })),
      says: /drops/,
      after: maps("/app/a/b", "/a/b"),
    },
  },
});

testCheck("path-regex-literal", {
  healthy: {
    "use-regex": onNginx(cart("/v[0-9]+", { "use-regex": "true" })),
    "regex mode from a neighbour": onNginx(
      cart("/v[0-9]+"),
      other("/b(/|$)(.*)", { "rewrite-target": "/$2" }),
    ),
    "GKE's wildcard": [
      apps,
      ingress("shop/cart", {
        className: null,
        path: "/*",
        annotations: { "kubernetes.io/ingress.class": "gce" },
        address: "203.0.113.9",
      }),
    ],
  },
  faulty: {
    "a pattern": {
      objects: onNginx(cart("/v[0-9]+")),
      says: /matched literally/,
      after: maps("/v2", "/v2"),
    },
    "a wildcard": {
      objects: onNginx(cart("/app/*")),
      says: /matched literally/,
      safe: true,
      after: maps("/app/a", "/app/a"),
    },
    "a pattern on Traefik": {
      objects: onTraefik(cart("/app(/|$)(.*)", {}, TRAEFIK)),
      says: /Traefik/,
      fixes: [],
    },
  },
});

const regexPrefix = cart("/app(/|$)(.*)", { "rewrite-target": "/$2" }, { pathType: "Prefix" });
const guarded = (options = {}) => [
  nginxController({ args: ["--validating-webhook=:8443"], ...options }),
  nginxWebhook(),
  apps,
];

testCheck("path-strict-validation", {
  healthy: {
    "1.11": [guarded({ version: "1.11.5" }), regexPrefix],
    "a dot, from 1.13.2": [guarded({ version: "1.13.2" }), cart("/a.b")],
  },
  faulty: {
    "a stored Ingress": {
      objects: [guarded(), regexPrefix],
      says: /^warning: .*still routes/,
      safe: true,
    },
    "a manifest": { objects: [guarded(), unstored(regexPrefix)], says: /^error/ },
    "a dot in 1.13.1": {
      objects: [guarded({ version: "1.13.1" }), cart("/a.b", {}, { pathType: "Exact" })],
      says: /a\.b/,
      safe: false,
    },
    "no webhook": { objects: onNginx(regexPrefix), says: /^info: .*without its webhook/ },
    "a webhook that is not registered": {
      objects: [without(guarded(), "ValidatingWebhookConfiguration"), regexPrefix],
      says: /^warning: .*not registered now/,
    },
  },
});

testCheck("path-regex-invalid", {
  healthy: {
    "PCRE that JavaScript lacks": onNginx(cart("/(?>a++)(?P<n>b)", { "use-regex": "true" })),
    "PCRE that we cannot run": onNginx(cart("/(a(?1)?)", { "use-regex": "true" })),
  },
  faulty: {
    "an open group": {
      objects: onNginx(cart("/app(.*", { "rewrite-target": "/$1" })),
      says: /no closing \)/,
    },
    "a Spring wildcard": {
      objects: onNginx(cart("/app/**", { "use-regex": "true" })),
      says: /nothing to repeat/,
    },
  },
});

testCheck("nginx-reload-blocked", {
  healthy: { "Exact beside Prefix": onNginx(cart("/a", {}, { pathType: "Exact" }), other("/a")) },
  faulty: {
    "a prefix with and without its slash": {
      objects: onNginx(cart("/a"), other("/a/")),
      says: /same nginx location/,
    },
    "an unknown variable": {
      objects: onNginx(cart("/a/(.*)", { "rewrite-target": "/$rest" })),
      says: /uses \$rest/,
    },
    "two regex locations whose logins become one": {
      objects: onNginx(
        cart("/a", { "auth-url": "https://sso.example.test/" }),
        other("/a/", { "auth-url": "https://sso.example.test/", "use-regex": "true" }),
      ),
      alongside: true,
      says: /same nginx location/,
    },
    "a canary's rule without paths": {
      objects: onNginx(cart("/a"), {
        ...other("/a"),
        metadata: {
          ...other("/a").metadata,
          annotations: { "nginx.ingress.kubernetes.io/canary": "true" },
        },
        spec: { ingressClassName: "nginx", rules: [{ host: "shop.example.test" }] },
      }),
      says: /crashes ingress-nginx/,
    },
  },
});

testCheck("path-regex-spread", {
  healthy: {
    "the root": onNginx(cart("/"), rewriting),
    "another host": onNginx(cart("/docs", {}, { host: "docs.example.test" }), rewriting),
  },
  faulty: {
    "an Exact path": {
      objects: onNginx(cart("/login", {}, { pathType: "Exact" }), rewriting),
      says: /Ingress shop\/other turns.*\/loginx/,
    },
  },
});
