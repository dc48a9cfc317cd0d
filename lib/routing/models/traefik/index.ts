/** What code outside this folder and its own checks may use. */
export { claimByNginxProvider } from "./claim";
export { usualArrivalsOf } from "./config/entry-points";
export { CHART_FLAGS, isTraefik, type Traefik } from "./config/settings";
export { CHECKED_VERSION } from "./config/versions";
export { schemeByPort } from "./forwarding";
export { middlewareGuardKinds } from "./guards";
export { middlewaresOf, type NamedMiddleware } from "./middlewares/of-rule";
export { NGINX_PREFIX, UNDERSTOOD_ANNOTATIONS } from "./providers/nginx/annotations";
export { SNIPPETS } from "./providers/nginx/ingresses";
export { isServedByIngressProvider } from "./table";
