import { refOf } from "@/lib/snapshot/refs";
import { targetPortOf } from "@/lib/snapshot/services";
import type { Snapshot } from "@/lib/snapshot/snapshot";
import { answer } from "../answers";
import { portOf, withQuery } from "../request";
import type { Answer, Controller, Request, TraceStep } from "../types";
import { hopsOf, loneProxySide, wrongTransport } from "./hops";
import type { BalancerHop } from "./types";

function stepOf(
  hop: BalancerHop,
  state: TraceStep["state"],
  label: string,
  does: string,
): TraceStep {
  const text = `On port ${hop.port.port}, ${hop.name} ${does}.`;
  return { hop: "listener", state, label, text, object: refOf(hop.service) };
}

/** What a client gets when the request never reaches the controller's rules. */
function stoppedAt(hop: BalancerHop, request: Request): Answer | undefined {
  const isHttps = request.scheme === "https";
  const fails = (label: string, does: string, status?: number): Answer =>
    answer(status ? "error" : "unavailable", [stepOf(hop, "broken", label, does)], { status });
  if (!isHttps && hop.redirectsToHttps) {
    const location = `https://${request.host}${withQuery(request.path, request.query)}`;
    const step = stepOf(hop, "ok", "Redirect", "redirects to HTTPS");
    return answer("redirect", [step], { status: hop.provider === "hcloud" ? 301 : 307, location });
  }
  if (hop.provider && hop.listens !== "tcp" && hop.endsTls !== isHttps)
    return fails("Wrong protocol", `expects ${hop.endsTls ? "TLS" : "plain HTTP"}`);

  const side = hop.proxyProtocolCaveat ? undefined : loneProxySide(hop);
  if (side === "controller")
    return fails("PROXY protocol", "sends no PROXY header, so the controller drops the connection");
  if (side === "balancer")
    return fails(
      "PROXY protocol",
      "sends a PROXY header, which the controller takes for a bad request",
      isHttps && !hop.endsTls ? undefined : 400,
    );
  const wrong = wrongTransport(hop);
  if (wrong === "plain")
    return fails(
      "Plain HTTP",
      "ends TLS and sends plain HTTP to the controller's TLS port",
      hop.listener?.statusForPlain,
    );
  return wrong && fails("TLS", "sends TLS to the controller's plain HTTP port");
}

/**
 * Takes a request through the load balancer, and has `serve` answer what the controller receives.
 * `isDecrypted` means that HTTPS arrives as plain HTTP, and that no PROXY header makes up for it.
 */
export function throughBalancer(
  snapshot: Snapshot,
  controller: Controller,
  request: Request,
  serve: (received: Request, isDecrypted: boolean) => Answer,
): Answer {
  const hop = hopsOf(snapshot, controller).find(({ port }) => port.port === portOf(request));
  const isPlain = hop?.listens === "tcp" && !hop.sendsProxyProtocol && !loneProxySide(hop);
  if (!hop || (isPlain && !hop.redirectsToHttps)) return serve(request, false);
  const stopped = stoppedAt(hop, request);
  if (stopped) return stopped;

  const tellsPort = hop.sendsProxyProtocol && hop.listener?.readsSchemeFromProxyProtocol;
  const headers = hop.addsForwardedHeaders
    ? { ...request.headers, "x-forwarded-proto": request.scheme }
    : request.headers;
  const result = serve(
    { ...request, headers },
    hop.endsTls && !hop.encryptsAgain && !(tellsPort && hop.port.port === 443),
  );
  const does = [
    hop.endsTls && (hop.encryptsAgain ? "ends TLS and encrypts again" : "ends TLS"),
    hop.addsForwardedHeaders && "sets X-Forwarded-Proto",
    hop.sendsProxyProtocol && "sends a PROXY header",
    `leads to the controller's port ${targetPortOf(hop.port)}`,
  ].filter(Boolean);
  const isOneSided = loneProxySide(hop) !== undefined;
  const step = stepOf(
    hop,
    isOneSided ? "unknown" : "ok",
    hop.endsTls ? "TLS ends in front" : "Load balancer",
    `${hop.provider ? "" : "is assumed to be one that "}${does.join(", ")}`,
  );
  const caveat = `Only one side seems to use the PROXY protocol. ${hop.proxyProtocolCaveat}`;
  return {
    ...result,
    steps: [step, ...result.steps],
    caveats: isOneSided ? [caveat, ...result.caveats] : result.caveats,
  };
}
