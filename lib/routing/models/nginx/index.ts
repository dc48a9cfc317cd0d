/** What code outside this folder and its own checks may use. */
export { standInFor } from "./annotation-stand-ins";
export { ANNOTATIONS } from "./annotation-table";
export { canaryPlan } from "./canary";
export { annotatedForwarding } from "./forwarding";
export { guardKindOf, guardsAskedBy, guardsAt, guardValueOf } from "./guards";
export { hasCertificate, otherNames } from "./hosts";
export { limitsOf } from "./limits";
export { type ParsedIngress, failsStrictValidation, isOn, loadIngress, readIngress } from "./load";
export { type Location, rewrites } from "./locations";
export { type Side, pathsInReach } from "./reach";
export { appRootOf, fixedRedirect, httpsRedirectRule, wwwRedirect } from "./redirects";
export { type Server, serverOf } from "./server";
export { NGINX_PREFIX, type NginxController, type NginxSettings, isNginx } from "./settings";
export { isUncontested } from "./uncontested";
export { upstreamName } from "./upstreams";
