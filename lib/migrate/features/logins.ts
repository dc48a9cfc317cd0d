import { findPort } from "@/lib/routing/backends";
import { describeGuard, type Guard } from "@/lib/routing/guards";
import { isCredentialName } from "@/lib/shared/credentials";
import { loginUrlValue } from "@/lib/snapshot/guard-values";
import { isBroad, Obstacle, type Guards, type Source } from "../site";
import { unreadKeysOf } from "./config-map";
import { listIn } from "./headers";

const SERVICE_URL =
  /^http:\/\/([a-z\d-]+)\.([a-z\d-]+)\.svc(?:\.cluster\.local)?\.?(?::(\d+))?(\/[^?#]*)?$/;

function holdsCredential(url: string): boolean {
  const names = [...url.matchAll(/[?&]([^=&]*)=/g)].map(([, name = ""]) => name);
  return /^[^/]*\/\/[^/?#]*@/.test(url) || names.some(isCredentialName);
}

function globalUrlOf({ snapshot, site }: Source, guard: Guard): string {
  const { value = "", fingerprint } = guard;
  const keys = unreadKeysOf(snapshot, site.controller);
  const isWhole = loginUrlValue(value).fingerprint === fingerprint;
  if (isWhole && keys && !keys.some((key) => key.startsWith("global-auth-"))) return value;
  throw new Obstacle(
    `It would lose ${describeGuard(guard)}, whose path and settings we do not keep, since they may hold credentials. Set the same auth-url and auth-response-headers on the Ingress.`,
  );
}

/** `auth-url`, or the ConfigMap's `global-auth-url`. */
export function loginOf(source: Source, guard: Guard): Guards["login"] {
  const { site, target, owner, annotation } = source;
  const lost = (advice: string): Obstacle =>
    new Obstacle(`It would lose ${describeGuard(guard)}. ${advice}`);
  const own = annotation("auth-url");
  const written = own ?? globalUrlOf(source, guard);
  const url = isBroad(site)
    ? written
    : written.replace(/\$(?:best_http_|http_)?host\b/g, site.host);
  if (holdsCredential(url))
    throw lost(
      "Its URL seems to hold a credential, which does not belong in these manifests. Take it out, or write this route by hand.",
    );
  if (url.includes("$")) throw lost("Its URL uses an nginx variable. Write the URL out.");
  if (annotation("auth-proxy-set-headers"))
    throw lost(
      "The headers of auth-proxy-set-headers may decide who gets in, and we do not read them. Write this route by hand.",
    );

  if (annotation("auth-signin"))
    site.changes.add(
      `The auth-signin of ${owner} is not carried over, so a caller without a session gets the login service's own answer. Use an endpoint of that service which redirects to the sign-in page.`,
    );
  site.steps.add(
    "Check that the login service can do without X-Original-URL and X-Original-Method, which only nginx sends.",
  );
  const responseHeaders = own ? listIn(annotation("auth-response-headers")) : [];
  if (target.extension !== "envoy") return { url, responseHeaders };

  const [, name, namespace, port = "80", path = "/"] = SERVICE_URL.exec(url) ?? [];
  if (!name || !namespace)
    throw lost(
      "Envoy Gateway asks a Service. Write the URL as http://NAME.NAMESPACE.svc.cluster.local:PORT/PATH, with no query.",
    );
  const service = { namespace, name, port: Number(port), path };
  const found = source.snapshot.get("Service", namespace, name);
  const isUnusable =
    found.state === "present"
      ? found.value.spec?.type === "ExternalName" || !findPort(found.value, service.port)
      : found.state === "absent";
  if (isUnusable)
    site.changes.add(
      `The login needs Service ${namespace}/${name} with port ${port}, and not an ExternalName. Until it has that, Envoy Gateway refuses the SecurityPolicy and answers 500.`,
    );
  return { url, service, responseHeaders };
}
