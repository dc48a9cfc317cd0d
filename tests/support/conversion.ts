import { expect } from "vitest";
import { migrate } from "@/lib/migrate";
import { predicted } from "@/lib/migrate/proof";
import { chooseTarget } from "@/lib/migrate/target";
import { isNginx } from "@/lib/routing/models/nginx";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { viaChoices } from "@/lib/routing/trace/via";
import { invalidFieldsOf } from "@/lib/snapshot/validation";
import { app, ingress, nginx } from "@/lib/sources/sample/builders";
import { nginxController, traefikController } from "@/lib/sources/sample/controllers";
import { snapshotOf } from "./checks";
import { gatewayClass } from "./gateway-objects";

const TRAEFIK_ARGS = [
  "--providers.kubernetesgateway",
  "--providers.kubernetescrd.allowEmptyServices=true",
];

const TARGET_OBJECTS = [
  gatewayClass("eg"),
  gatewayClass("traefik", "traefik.io/gateway-controller"),
  gatewayClass("istio", "istio.io/gateway-controller"),
  gatewayClass("plain", "example.test/gateway"),
  traefikController({ args: TRAEFIK_ARGS }),
];

export const TARGETS = {
  envoy: { gatewayClass: "eg" },
  "traefik gateway": { gatewayClass: "traefik" },
  traefik: { to: "traefik" },
  istio: { gatewayClass: "istio" },
  standard: { gatewayClass: "plain" },
};

export const EVERY_TARGET = Object.keys(TARGETS);
export const WITH_EXTENSIONS = ["envoy", "traefik gateway", "traefik"];

/** An Ingress of shop.test, in front of a Service of the same name. */
export const served = (
  name,
  path = "/",
  annotations = {},
  { id = `shop/${name}`, ...options } = {},
) => [
  ingress(id, { host: "shop.test", path, annotations: nginx(annotations), ...options }),
  app(`${id.split("/")[0]}/${options.service ?? name}`),
];

export const clusterWith = (objects, controller = {}, options = {}) =>
  snapshotOf([nginxController(controller), TARGET_OBJECTS, objects], options);

/** The plan, and a way to ask the new side alone. */
export function planOn(snapshot, options) {
  const plan = migrate(snapshot, options);
  const after = predicted({ snapshot, target: chooseTarget(snapshot, options) }, plan.objects);
  const ask = (url, headers = undefined) => {
    const request = parseRequest(url, headers);
    const controller = viaChoices(after, request.host).filter((each) => !isNginx(each));
    return trace(after, request, { controller });
  };
  return {
    ...plan,
    after,
    ask,
    /** "shop/cart /x", "301 https://…", or the status. */
    where(url, headers = undefined) {
      const { outcome, service, upstream, status, location } = ask(url, headers);
      if (outcome === "proxy") return `${service} ${upstream}`;
      return outcome === "redirect" ? `${status} ${location}` : String(status ?? outcome);
    },
    host: (name = "shop.test") => plan.hosts.find(({ host }) => host === name),
    all: (kind) => plan.objects.filter((object) => object.kind === kind),
  };
}

export function migrated(objects, target, { controller = {}, ...options } = {}) {
  const plan = planOn(clusterWith(objects, controller), { ...TARGETS[target], ...options });
  for (const object of plan.objects) expect(invalidFieldsOf(object, object.kind)).toEqual([]);
  return plan;
}

export const EXACT = { state: "exact", reasons: [] };

export const because = (state, words) => ({
  state,
  reasons: expect.arrayContaining([expect.stringMatching(words)]),
});
