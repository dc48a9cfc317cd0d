import type { Ingress } from "@/lib/snapshot/objects";
import { defineIndex, type Snapshot } from "@/lib/snapshot/snapshot";
import { rulesOf } from "@/lib/route-kinds";
import { ingressesUsing } from "@/lib/route-kinds/ingress/lookups";
import type { Backend } from "@/lib/route-kinds/types";
import { defineControllerQuery } from "../../controller-query";
import { isOn, loadAll, type ParsedIngress } from "./load";
import type { NginxController } from "./settings";

export function upstreamName({ namespace, name, port }: Backend): string {
  return `${namespace}-${name}-${port}`;
}

function mayBeCanary(ingress: Ingress): boolean {
  return Object.keys(ingress.metadata.annotations ?? {}).some((key) => key.endsWith("/canary"));
}

const canaryIndex = defineIndex({
  id: "ingress-canary",
  kind: "Ingress",
  ignoresStatus: true,
  keys: (ingress) =>
    mayBeCanary(ingress)
      ? ["", ...rulesOf(ingress).flatMap(({ backend }) => (backend ? [upstreamName(backend)] : []))]
      : [],
});

export function canaryIngresses(snapshot: Snapshot, controller: NginxController): ParsedIngress[] {
  return loadAll(snapshot, controller, snapshot.find(canaryIndex, "").items).filter((loaded) =>
    isOn(loaded, "canary"),
  );
}

/** The Ingress whose annotations an upstream takes: the oldest that names it, or the last as a default. */
export const upstreamOwner = defineControllerQuery(
  "nginx-upstream-owner",
  ({ namespace, name, port }: Backend) => `${namespace}/${name}:${port}`,
  (snapshot: Snapshot, controller: NginxController, backend: Backend) => {
    const users = ingressesUsing(snapshot, backend.namespace, backend.name).items;
    let owner: ParsedIngress | undefined;
    for (const loaded of loadAll(snapshot, controller, users)) {
      for (const rule of rulesOf(loaded.ingress)) {
        if (
          (rule.isDefault || !owner) &&
          rule.backend &&
          upstreamName(rule.backend) === upstreamName(backend)
        )
          owner = loaded;
      }
    }
    return owner;
  },
);

/** The canary Ingress that owns this upstream, if one does. No location is made for such an upstream. */
export function canaryOwner(
  snapshot: Snapshot,
  controller: NginxController,
  backend: Backend,
): ParsedIngress | undefined {
  if (snapshot.find(canaryIndex, upstreamName(backend)).items.length === 0) return undefined;
  const owner = upstreamOwner(snapshot, controller, backend);
  return isOn(owner, "canary") ? owner : undefined;
}
