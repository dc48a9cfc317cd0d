import { rulesOf } from "@/lib/route-kinds";
import { requestMatching } from "@/lib/routing/example-matches";
import { exampleRequest } from "@/lib/routing/examples";
import { usualArrivalsOf } from "@/lib/routing/models/traefik/config/entry-points";
import { trace } from "@/lib/routing/trace";
import type { IngressRoute } from "@/lib/snapshot/objects";
import { describe } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { CAUSE } from "../causes";
import { fault, notChecked, type Fault, type NotCheckedResult } from "../define";
import { routeFix, traefikOfRoute } from "./route-facts";

const STARTS = "Its routes start answering over HTTPS.";

/** A router takes only TLS or only plain requests, so on the other kind's entry point it gets none. */
export function tlsMismatchOf(
  snapshot: Snapshot,
  route: IngressRoute,
): Fault | NotCheckedResult | undefined {
  const traefik = traefikOfRoute(snapshot, route);
  if (!traefik) return undefined;
  const { certain } = traefik.settings;
  const { http, https } = usualArrivalsOf(snapshot, traefik.settings);
  const [plain, secure] = [http?.entryPoint, https?.entryPoint];
  if (!plain || !secure || plain === secure) return undefined;
  const { tls, entryPoints: written = [] } = route.spec ?? {};
  const wrong = tls ? plain : secure;
  if (wrong.tls || !written.every((name) => name.toLowerCase() === wrong.name)) return undefined;

  const traces = rulesOf(route)
    .slice(0, 5)
    .map((rule) => {
      // The example is on whichever port reaches the route, and users dial 443.
      const { host, url } = exampleRequest(snapshot, rule);
      return requestMatching(rule, url.replace(/^https?:\/\/[^/]*/, `https://${host}`));
    })
    .map((request) => trace(snapshot, request, { brief: true }));
  const urls = traces.filter(({ outcome }) => outcome === "not-found").map(({ url }) => url);
  const unknown = traces.find(({ outcome }) => outcome === "unknown");
  if (urls.length === 0)
    return (
      unknown &&
      notChecked(`Whether another route serves ${unknown.url}`, unknown.caveats.join(" "))
    );
  const shared = { urls, symptomOf: [CAUSE.reachability(route)] };
  if (tls) {
    const path = ["spec", "entryPoints"];
    const draft = { slug: "use-entry-point", title: `Use ${secure.name}`, consequence: STARTS };
    return fault({
      ...shared,
      severity: certain ? "error" : "warning",
      at: path,
      summary: `${describe(route)} has spec.tls, but is tied to the plain entry point ${plain.name}.`,
      detail:
        `With spec.tls it takes only HTTPS, which arrives on the entry point ${secure.name}, so its URLs get 404. ${traefik.assumptions.join(" ")}`.trim(),
      fixes: [routeFix(snapshot, route, draft, [{ path, value: [secure.name] }])],
    });
  }
  const path = ["spec", "tls"];
  const consequence = `${STARTS} With no secretName, Traefik picks a certificate from its store.`;
  return fault({
    ...shared,
    severity: "warning",
    at: path,
    summary: `${describe(route)} is on the entry point ${secure.name}, but has no spec.tls.`,
    detail: `That entry point has no http.tls either, so the route takes only plain HTTP there, and HTTPS gets 404 unless something in front ends TLS.`,
    fixes: [
      routeFix(snapshot, route, { slug: "add-tls", title: "Add spec.tls", consequence }, [
        { path, value: {} },
      ]),
    ],
  });
}
