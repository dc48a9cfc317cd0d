import { editDirectly, editRoute } from "@/lib/owners/edits";
import { findPort } from "@/lib/routing/backends";
import { isTraefik, schemeByPort } from "@/lib/routing/models/traefik";
import type { ServicePort } from "@/lib/snapshot/objects";
import { annotationPath, describe, refOf, valueAt } from "@/lib/snapshot/refs";
import { portsOf } from "@/lib/snapshot/services";
import { present } from "@/lib/snapshot/snapshot";
import type { Situation } from "../situation";
import { nginxAnnotationsOf } from "./annotations";
import { backendAt, reachedBackendKey, soleBackendOf } from "./backends";
import { defineSetting, type Setting, type SettingPlace, type SettingState } from "./define";
import { oneOf } from "./values";

const SERVERS_SCHEME = "traefik.ingress.kubernetes.io/service.serversscheme";

/** A controller's words for plain HTTP, TLS and gRPC, and any further ones. */
const NGINX_WORDS = ["HTTP", "HTTPS", "GRPC", "GRPCS"];
const TRAEFIK_WORDS = ["http", "https", "h2c"];

function switching(
  words: string[],
  current: string,
  name: string,
  wantsGrpc: boolean,
): Omit<SettingState, "plan"> {
  const [plain, tls, grpc, grpcTls = tls] = words;
  const pairs = wantsGrpc
    ? [
        [plain, grpc],
        [tls, grpcTls],
      ]
    : [
        [plain, tls],
        [tls, plain],
        [grpc, grpcTls],
        [grpcTls, grpc],
      ];
  return {
    name,
    current,
    proposed: pairs.find(([from]) => from === current)?.[1],
    type: oneOf("Protocol", words),
    title: (value) => `Set ${name} to ${value}`,
    consequence: `If the backend does speak ${current}, every request fails afterwards.${words === TRAEFIK_WORDS ? " With https, Traefik verifies the backend's certificate unless a ServersTransport says otherwise." : ""}`,
  };
}

function traefikScheme(written: unknown, port: ServicePort): string {
  return typeof written === "string" ? written : schemeByPort(port);
}

/** Each comes twice, since an id has to say which protocol its fix proposes. */
function protocolSettings(wantsGrpc: boolean): Setting[] {
  const suffix = wantsGrpc ? "-grpc" : "";
  return [
    defineSetting({
      slug: `backend-protocol${suffix}`,
      subjects: ["Ingress"],
      read(snapshot, ingress) {
        const annotations = nginxAnnotationsOf(snapshot, ingress);
        if (!annotations) return undefined;
        const current = annotations.get("backend-protocol")?.toUpperCase() ?? "HTTP";
        return {
          ...switching(NGINX_WORDS, current, `backend-protocol of ${describe(ingress)}`, wantsGrpc),
          plan: (value) => soleBackendOf(ingress) && annotations.set({ "backend-protocol": value }),
        };
      },
    }),
    defineSetting({
      slug: `servers-scheme${suffix}`,
      subjects: ["Service"],
      read(_snapshot, service, key) {
        const port = findPort(service, Number(key));
        if (!port) return undefined;
        const current = traefikScheme(service.metadata.annotations?.[SERVERS_SCHEME], port);
        const name = `service.serversscheme of ${describe(service)}`;
        return {
          ...switching(TRAEFIK_WORDS, current, name, wantsGrpc),
          plan: (value) =>
            portsOf(service).length === 1
              ? editDirectly(service, [{ path: annotationPath(SERVERS_SCHEME), value }])
              : undefined,
        };
      },
    }),
    defineSetting({
      slug: `scheme${suffix}`,
      subjects: ["IngressRoute"],
      read(snapshot, route, key) {
        const { service: target, field = [] } = backendAt(route, key) ?? {};
        if (!target) return undefined;
        const service = present(snapshot.get("Service", target.namespace, target.name));
        const port = service && findPort(service, target.port);
        if (!port) return undefined;
        const path = [...field, "scheme"];
        const name = `scheme of ${target.name} in ${describe(route)}`;
        return {
          ...switching(TRAEFIK_WORDS, traefikScheme(valueAt(route, path), port), name, wantsGrpc),
          plan: (value) => editRoute(snapshot, route, [{ path, value }]),
        };
      },
    }),
  ];
}

export const PROTOCOL_SETTINGS = [...protocolSettings(false), ...protocolSettings(true)];

/** What chooses the protocol on this request's way to its backend. */
export function protocolSettingOf(
  situation: Situation,
  wantsGrpc = false,
): SettingPlace | undefined {
  const { snapshot, route, controller, backend } = situation;
  const suffix = wantsGrpc ? "-grpc" : "";
  if (!route || !controller || !backend) return undefined;
  if (route.kind === "IngressRoute")
    return { slug: `scheme${suffix}`, subject: refOf(route), key: reachedBackendKey(situation) };
  if (route.kind !== "Ingress") return undefined;
  if (nginxAnnotationsOf(snapshot, route)?.controller.id === controller.id)
    return { slug: `backend-protocol${suffix}`, subject: refOf(route) };
  const key = String(backend.port?.port);
  return isTraefik(controller)
    ? { slug: `servers-scheme${suffix}`, subject: refOf(backend.service), key }
    : undefined;
}
