import { pathRulesOf } from "@/lib/route-kinds/ingress/rules";
import { exampleUrl } from "@/lib/routing/examples";
import { usualArrivalsOf } from "@/lib/routing/models/traefik/config/entry-points";
import {
  annotationsOf,
  parseList,
} from "@/lib/routing/models/traefik/providers/ingress/annotations";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { listOf } from "@/lib/shared/text";
import { annotationPath, nameOf } from "@/lib/snapshot/refs";
import { CAUSE } from "../causes";
import { defineCheck, fault, notChecked } from "../define";
import { setAnnotation } from "../ingress-facts";
import { hasTls } from "../preconditions";
import { tlsMismatchOf } from "./tls-mismatch";
import { annotatedFor, annotationFix } from "./traefik-facts";

export const traefikTlsEntryPoint = defineCheck({
  id: "traefik-tls-entry-point",
  family: "TLS",
  severity: "error",
  title: "TLS host is tied to a plain entry point",
  description:
    "A host is listed under `spec.tls`, but `router.entrypoints` names only the entry point of port 80, so HTTPS gets 404. It is fine when another route serves the host over HTTPS, as beside an Ingress that only redirects, or when the load balancer ends TLS. It also finds an IngressRoute with `spec.tls` on that entry point alone, or without it on an HTTPS entry point that has no `http.tls`.",
  remedy: "Add the entry point that port 443 leads to, usually websecure.",
  subjects: ["Ingress", "IngressRoute"],
  reads: ["routing"],
  needs: ["workloads"],
  when: (subject) =>
    subject.object.kind === "Ingress"
      ? hasTls(subject)
      : Boolean(subject.object.spec?.entryPoints?.length),
  *run({ snapshot, object: route }) {
    if (route.kind === "IngressRoute") {
      const found = route.spec?.entryPoints?.length && tlsMismatchOf(snapshot, route);
      if (found) yield found;
      return;
    }
    const ingress = route;
    const { key = "", value } = annotationsOf(ingress).options.get("router.entrypoints") ?? {};
    const [subject] = value ? annotatedFor(snapshot, ingress) : [];
    if (!subject) return;
    const { traefik } = subject;
    const { certain } = traefik.settings;
    const { http, https } = usualArrivalsOf(snapshot, traefik.settings);
    const [plain, secure] = [http?.entryPoint, https?.entryPoint];
    const written = parseList(value).filter(Boolean);
    if (!plain || !secure || plain === secure) return;
    if (!written.every((name) => name.toLowerCase() === plain.name)) return;

    const secured = (ingress.spec?.tls ?? []).flatMap(({ hosts = [] }) => hosts);
    const traces = pathRulesOf(ingress)
      .filter(({ host }) => secured.includes(host))
      .map((rule) => exampleUrl(snapshot, rule))
      .map((url) => trace(snapshot, parseRequest(url), { brief: true }));
    const unknown = traces.find(({ outcome }) => outcome === "unknown");
    if (unknown)
      yield notChecked(`Whether another route serves ${unknown.url}`, unknown.caveats.join(" "));
    const urls = traces.filter(({ outcome }) => outcome === "not-found").map(({ url }) => url);
    if (urls.length === 0) return;
    // In files, the Ingress that serves HTTPS beside a redirect may be out of sight.
    const isUncertain = !certain || snapshot.coverage.Ingress !== undefined;
    if (isUncertain && annotationsOf(ingress).options.has("router.middlewares")) return;
    const corrected = [...written, secure.name].join(",");
    const draft = {
      slug: "add-entry-point",
      title: `Use ${corrected}`,
      consequence: `Its routes and Middlewares start answering on ${secure.name} too.`,
    };
    yield fault({
      severity: isUncertain ? "warning" : "error",
      at: annotationPath(key),
      summary: `Ingress ${nameOf(ingress)} has a TLS host, but is tied to the plain entry point ${plain.name}.`,
      detail: `HTTPS arrives on the entry point ${secure.name}, which router.entrypoints leaves out, so ${listOf(urls)} gets 404.`,
      urls: urls.slice(0, 5),
      fixes: [annotationFix(subject, draft, [setAnnotation(key, corrected)])],
      symptomOf: [CAUSE.reachability(ingress)],
    });
  },
});
