import { namespaceOf } from "@/lib/snapshot/refs";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import type { Answer } from "../../types";
import type { Location } from "./locations";
import type { NginxController } from "./settings";
import { upstreamStateOf } from "./upstream-answer";

function lists(codes: string | undefined, status: number | undefined): boolean {
  return codes?.split(",").some((code) => Number(code) === status) ?? false;
}

/** `custom-http-errors` hands nginx's own errors to a default backend, and the client gets its reply. */
export function withErrorPage(
  snapshot: Snapshot,
  controller: NginxController,
  { owner }: Location,
  result: Answer,
): Answer {
  const { outcome, status } = result;
  const { config, defaultBackend } = controller.settings;
  // The built-in backend is a server of the same nginx, which inherits the error page and cannot find it.
  const builtInStatus = lists(config["custom-http-errors"], 404) ? 500 : 404;
  if (outcome === "not-found" && builtInStatus === 500) {
    const caveat =
      "The built-in default backend answers 500, because the ConfigMap's custom-http-errors lists 404.";
    return { ...result, status: builtInStatus, caveats: [...result.caveats, caveat] };
  }
  if (outcome !== "unavailable" && outcome !== "error") return result;
  // A location with error pages of its own inherits none, and a denied one has none.
  const own = owner?.denied ? undefined : owner?.values;
  const inherited = own?.has("auth-signin") ? undefined : config["custom-http-errors"];
  const codes = own?.get("custom-http-errors") ?? inherited;
  if (!lists(codes, status)) return result;

  const name = own?.has("custom-http-errors") && own.get("default-backend");
  const page = [owner && name && { namespace: namespaceOf(owner.ingress), name }, defaultBackend]
    .flatMap((backend) => (backend ? upstreamStateOf(snapshot, controller, backend) : []))
    .find(({ state }) => state !== "down");
  const caveat = page
    ? `custom-http-errors hands this ${status} to Service ${page.service}, and the client gets its reply.`
    : `custom-http-errors hands this ${status} to the built-in default backend, so the client gets ${builtInStatus}.`;
  return { ...result, status: page ? status : builtInStatus, caveats: [...result.caveats, caveat] };
}
