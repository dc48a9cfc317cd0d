import { unique, uniqueBy } from "@/lib/shared/collections";
import { claimsOf } from "@/lib/routing/claims";
import { isNginx, type NginxController } from "@/lib/routing/models/nginx";
import { runningControllers } from "@/lib/routing/controllers";
import { exampleUrl, exampleUrls } from "@/lib/routing/examples";
import { describeGuard, type GuardKind } from "@/lib/routing/guards";
import { NGINX_CONTROLLER, TRAEFIK_CONTROLLER } from "@/lib/routing/known-controllers";
import { restrictionsLostIn, type ServedRoute } from "@/lib/routing/lost-restrictions";
import { parseRequest } from "@/lib/routing/request";
import { hostKeysOf, rulesOf } from "@/lib/route-kinds";
import { BESIDE_THE_ROUTE, sameAnswer } from "@/lib/routing/same-answer";
import { trace } from "@/lib/routing/trace";
import { CHART_FLAGS, CHECKED_VERSION } from "@/lib/routing/models/traefik";
import type { Controller, RouteChange } from "@/lib/routing/types";
import { updateTo } from "@/lib/snapshot/changes";
import { ingestTrusted } from "@/lib/snapshot/ingest";
import type { Ingress, KubeObject } from "@/lib/snapshot/objects";
import { flatMapWithProgress } from "@/lib/snapshot/progress";
import { keyOf, namespaceOf, qualifiedName, refOf, type ObjectRef } from "@/lib/snapshot/refs";
import { listAll, type Snapshot } from "@/lib/snapshot/snapshot";
import { CLASS_ANNOTATION } from "@/lib/snapshot/well-known";
import { differencesNotShown, diffSnapshots, mergeDiffs, type Diff } from "./diff";
import { lostAnnotationsOf, type LostAnnotation } from "./migration-annotations";

export const PROVIDERS = ["nginx", "ingress"] as const;

/** Traefik's ingress-nginx-compatible provider, or its own Ingress provider. */
export type Provider = (typeof PROVIDERS)[number];

export interface LostRestriction {
  object: ObjectRef;
  /** A warning when something that we do not model may take its place. */
  severity: "error" | "warning";
  kind: GuardKind;
  setting: string;
  /** Where it is set today. */
  source: ObjectRef;
  summary: string;
}

export interface Migration extends Diff {
  provider: Provider;
  target: string;
  /** How many Ingresses ingress-nginx serves today, and how many example URLs they have. */
  ingresses: number;
  urls: number;
  /** `before` is ingress-nginx. A URL that either model cannot answer is listed too. */
  routeChanges: (RouteChange & { object: ObjectRef })[];
  lostAnnotations: LostAnnotation[];
  /** Logins and address filters in force today that would not be, wherever they are set. */
  lostRestrictions: LostRestriction[];
  assumptions: string[];
}

/** Names the imagined Traefik and its class, so that it takes only what is moved to it. */
const STAND_IN = "ingress-doctor-comparison";

const ASSUMPTIONS: Record<Provider, string> = {
  nginx:
    "Traefik runs with its Helm chart's defaults and providers.kubernetesIngressNGINX, which keeps the default backend and the snippet setting of ingress-nginx.",
  ingress:
    "Traefik runs with its Helm chart's defaults. The Ingresses change class, and no Middleware is added.",
};

function providerFlags(provider: Provider, { settings }: NginxController): Record<string, string> {
  if (provider === "ingress") return { "providers.kubernetesingress.ingressclass": STAND_IN };
  const own = "providers.kubernetesingressnginx";
  return {
    "providers.kubernetesingress": "false",
    [`${own}.controllerclass`]: `${NGINX_CONTROLLER}-${STAND_IN}`,
    [`${own}.ingressclass`]: STAND_IN,
    [`${own}.allowsnippetannotations`]: String(settings.allowsSnippets),
    ...(settings.defaultBackend && {
      [`${own}.defaultbackendservice`]: qualifiedName(settings.defaultBackend),
    }),
  };
}

/** A Traefik with its chart's defaults, and these flags. */
export function standInTraefik(flags: Record<string, string>): KubeObject {
  const container = {
    image: `traefik:v${CHECKED_VERSION}`,
    args: Object.entries({ ...CHART_FLAGS, ...flags }).map(([name, value]) => `--${name}=${value}`),
    ports: [
      { containerPort: 8000, hostPort: 80 },
      { containerPort: 8443, hostPort: 443 },
    ],
  };
  const metadata = { namespace: STAND_IN, name: "traefik" };
  return ingestTrusted({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: { template: { spec: { containers: [container] } } },
  });
}

function moved(ingress: Ingress): Ingress {
  const { [CLASS_ANNOTATION]: _replaced, ...annotations } = ingress.metadata.annotations ?? {};
  return {
    ...ingress,
    metadata: { ...ingress.metadata, annotations },
    spec: { ...ingress.spec, ingressClassName: STAND_IN },
  };
}

/** The cluster with a Traefik that has taken over these Ingresses. */
function afterMove(
  snapshot: Snapshot,
  provider: Provider,
  nginx: NginxController,
  ingresses: Ingress[],
): { after: Snapshot; traefik?: Controller } {
  const workload = standInTraefik(providerFlags(provider, nginx));
  const ingressClass = ingestTrusted({
    apiVersion: "networking.k8s.io/v1",
    kind: "IngressClass",
    metadata: { name: STAND_IN },
    spec: {
      controller: provider === "ingress" ? TRAEFIK_CONTROLLER : `${NGINX_CONTROLLER}-${STAND_IN}`,
    },
  });
  const after = snapshot.overlay([workload, ingressClass, ...ingresses.map(moved)].map(updateTo));
  const found = runningControllers(after).items.find(({ id }) => id === keyOf(workload));
  return { after, traefik: found && { ...found, name: `Traefik ${CHECKED_VERSION}` } };
}

/** Plain HTTP too, because the two redirect to HTTPS in different cases. */
function urlsOf(snapshot: Snapshot, ingress: Ingress): string[] {
  return rulesOf(ingress).flatMap((rule) => [
    ...exampleUrls(snapshot, rule).map(({ url }) => url),
    exampleUrl(snapshot, rule).replace(/^https:/, "http:"),
  ]);
}

function lostRestrictionsOf(
  was: ServedRoute & { route: Ingress },
  after: Snapshot,
  traefik: Controller,
): LostRestriction[] {
  const { guards, unseen } = restrictionsLostIn(was, {
    snapshot: after,
    controller: traefik,
    route: moved(was.route),
  });
  return guards.map((guard) => ({
    object: refOf(was.route),
    severity: unseen ? "warning" : "error",
    kind: guard.kind,
    setting: guard.setting,
    source: guard.source.object,
    summary: `It ${unseen ? "may lose" : "loses"} ${describeGuard(guard)}.`,
  }));
}

/** What would change if the Ingresses that ingress-nginx serves moved to Traefik. */
export function compareControllers(
  snapshot: Snapshot,
  provider: Provider,
  namespace?: string,
): Migration {
  const { items, unseen } = listAll(snapshot, "Ingress");
  const served = items.flatMap((ingress) => {
    const nginx = claimsOf(snapshot, ingress).controllers.find(isNginx);
    return nginx ? [{ ingress, nginx }] : [];
  });
  const chosen = served.filter(({ ingress }) => !namespace || namespaceOf(ingress) === namespace);
  const instances = uniqueBy(
    chosen.map(({ nginx }) => nginx),
    ({ id }) => id,
  );

  let urls = 0;
  const diffs: Diff[] = [];
  const lostRestrictions: LostRestriction[] = [];
  const routeChanges = instances.flatMap((nginx) => {
    const ownOf = (all: typeof served): Ingress[] =>
      all.flatMap((each) => (each.nginx.id === nginx.id ? each.ingress : []));
    // Other namespaces move too, because their rules compete on shared hosts.
    const { after, traefik } = afterMove(snapshot, provider, nginx, ownOf(served));
    for (const ingress of ownOf(chosen)) {
      if (traefik)
        lostRestrictions.push(
          ...lostRestrictionsOf({ snapshot, controller: nginx, route: ingress }, after, traefik),
        );
    }
    const examples = uniqueBy(
      ownOf(chosen).flatMap((ingress) =>
        urlsOf(snapshot, ingress).map((url) => ({ url, object: refOf(ingress) })),
      ),
      ({ url }) => url,
    );
    urls += examples.length;
    const changes = flatMapWithProgress(snapshot, "Tracing URLs", examples, ({ url, object }) => {
      const request = parseRequest(url);
      const was = trace(snapshot, request, { controller: nginx, brief: true });
      const is = trace(after, request, { controller: traefik, brief: true });
      return was.outcome !== "unknown" && sameAnswer(was, is, BESIDE_THE_ROUTE)
        ? []
        : [{ url, object, before: was, after: is }];
    });

    const diff = diffSnapshots(snapshot, after, {
      hosts: ownOf(chosen).flatMap(hostKeysOf),
      controllers: { before: [nginx], after: traefik ? [traefik] : [] },
    });
    const isChosen = (ref: ObjectRef): boolean => !namespace || ref.namespace === namespace;
    const differences = diff.differences.filter(
      ({ objects }) => objects.length === 0 || objects.some(isChosen),
    );
    diffs.push({ ...diff, differences });
    const missed = differencesNotShown(differences, changes).flatMap(
      ({ url, objects, before, after }) =>
        objects
          .filter(isChosen)
          .slice(0, 1)
          .map((object) => ({ url, object, before, after })),
    );
    return [...changes, ...missed];
  });

  return {
    provider,
    target: `Traefik ${CHECKED_VERSION} with its ${provider === "nginx" ? "NGINX" : "Ingress"} provider`,
    ingresses: chosen.length,
    urls,
    routeChanges,
    ...mergeDiffs(diffs),
    lostAnnotations: chosen.flatMap(({ ingress, nginx }) =>
      lostAnnotationsOf(ingress, nginx.settings, provider === "nginx"),
    ),
    lostRestrictions,
    assumptions: unique([
      ASSUMPTIONS[provider],
      ...instances.flatMap(({ assumptions }) => assumptions),
      ...(instances.some(({ settings }) => Object.keys(settings.config).length > 0)
        ? ["The settings in the ConfigMap of ingress-nginx are not carried over."]
        : []),
      ...(unseen ? [`Other Ingresses may exist: ${unseen}`] : []),
    ]),
  };
}
