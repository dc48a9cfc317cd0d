import { CLUSTER, WRONG_PORT } from "./examples";

export const PLANTED = "hunter2";

const NGINX = "nginx.ingress.kubernetes.io";

const ANNOTATIONS = `  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"a":"${PLANTED}"}'
    example.com/${PLANTED}: ${PLANTED}
    note: ${PLANTED}
    ${NGINX}/auth-url: https://auth.example.com/check/${PLANTED}
    ${NGINX}/auth-realm: ${PLANTED}
    ${NGINX}/mirror-target: https://mirror.example.com/?key=${PLANTED}
    ${NGINX}/app-root: /start?token=${PLANTED}
    ${NGINX}/configuration-snippet: |
      proxy_set_header Authorization "Bearer ${PLANTED}";
      ${PLANTED}
    alb.ingress.kubernetes.io/auth-idp-oidc: '{"secret":"${PLANTED}"}'
    haproxy.org/request-set-header: X-Key ${PLANTED}
spec:
  tls: [{ hosts: [pay.example.com], secretName: pay }]`;

const MOVED = WRONG_PORT.replace("checkout", "moved")
  .replace("path: /", "path: /old")
  .replace(
    "spec:",
    `  annotations:\n    ${NGINX}/permanent-redirect: https://me:${PLANTED}@new.example.com/?key=${PLANTED}\nspec:`,
  );

/** The examples, with a secret in every place that a report must leave out. */
export const PLANTED_CLUSTER = [
  CLUSTER.replaceAll(
    "          ports:",
    `          env: [{ name: PASSWORD, value: ${PLANTED} }]\n          ports:`,
  )
    .replace(
      "--configmap=ingress-nginx/ingress-nginx-controller",
      `$&\n            - --maxmind-license-key=${PLANTED}`,
    )
    .replace(
      "kind: ConfigMap",
      `$&\ndata: { allow-snippet-annotations: "true", annotations-risk-level: Critical, ssl-session-ticket-key: ${PLANTED} }`,
    ),
  WRONG_PORT.replace("spec:", ANNOTATIONS),
  MOVED,
  `{ apiVersion: v1, kind: Secret, metadata: { name: pay, namespace: shop }, type: kubernetes.io/tls, stringData: { tls.crt: ${PLANTED}, tls.key: ${PLANTED} } }\n`,
].join("---\n");
