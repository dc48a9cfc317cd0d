import http from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity, type TLSSocket } from "node:tls";
import { withQuery } from "@/lib/routing/request";
import type { Request } from "@/lib/routing/types";
import { isCredentialName } from "@/lib/shared/credentials";
import type { CertificateFault, ConnectionResult, Exchange, ServedCertificate } from "./types";

const CONNECT_MS = 5_000;
const LONGEST_VALUE = 2_000;

/** Sends the request once to this very address, and hangs up when the reply's head has come. */
export function send(
  request: Request,
  target: Omit<ConnectionResult, "state">,
  signal: AbortSignal,
): Promise<Exchange> {
  const started = performance.now();
  const isTls = request.scheme === "https";
  const outgoing = (isTls ? https : http).request({
    host: target.address,
    port: target.port,
    method: request.method,
    path: withQuery(request.path, request.query),
    headers: {
      "user-agent": "ingress-doctor",
      accept: "*/*",
      ...request.headers,
      host: request.authority,
    },
    servername: isIP(request.host) || request.host.startsWith("[") ? "" : request.host,
    // A bad certificate is a result. Where the user's headers are at stake, the probe stops at it.
    rejectUnauthorized: false,
    agent: false,
    signal,
  });

  return new Promise((resolve) => {
    let isConnected = false;
    let certificate: ServedCertificate | undefined;
    const finish = (
      rest: Partial<Exchange>,
      state: ConnectionResult["state"] = "connected",
    ): void => {
      clearTimeout(connecting);
      outgoing.destroy();
      const milliseconds = Math.round(performance.now() - started);
      resolve({ connection: { ...target, state }, certificate, ...rest, milliseconds });
    };
    const connecting = setTimeout(() => isConnected || finish({}, "timeout"), CONNECT_MS);
    const answered = ({ statusCode, headers }: http.IncomingMessage): void =>
      finish({
        status: statusCode,
        location: headers.location?.slice(0, LONGEST_VALUE),
        server: headers.server?.toString().slice(0, LONGEST_VALUE),
      });

    outgoing.on("socket", (socket) => {
      socket.once("connect", () => {
        isConnected = true;
        if (!isTls) outgoing.end();
      });
      socket.once("secureConnect", () => {
        certificate = certificateOn(socket as TLSSocket, request.host);
        if (certificate.problem && holdsCredentials(request)) finish({ failure: "tls" });
        else outgoing.end();
      });
    });
    outgoing.on("response", answered).on("upgrade", (reply, socket) => {
      socket.destroy();
      answered(reply);
    });
    outgoing.on("error", ({ code = "" }: NodeJS.ErrnoException) => {
      if (!isConnected)
        finish(
          {},
          code === "ECONNREFUSED" ? "refused" : signal.aborted ? "timeout" : "unreachable",
        );
      else if (signal.aborted) finish({ failure: "timeout" });
      else if (code.startsWith("HPE_")) finish({ failure: "not-http" });
      else finish({ failure: isTls && !certificate ? "tls" : "closed" });
    });
  });
}

function holdsCredentials({ headers }: Request): boolean {
  return Object.keys(headers).some(isCredentialName);
}

function certificateOn(socket: TLSSocket, host: string): ServedCertificate {
  const peer = socket.getPeerCertificate();
  const nameOf = (party: typeof peer.subject | undefined): string =>
    String(party?.CN ?? party?.O ?? "");
  const expiry = new Date(peer.valid_to);
  const code = String(socket.authorizationError ?? "");
  const problems = new Map<CertificateFault, string>();
  if (checkServerIdentity(host.replace(/^\[|\]$/g, ""), peer))
    problems.set("name", `is not for ${host}`);
  if (expiry.getTime() < Date.now()) problems.set("expired", "has expired");
  if (code && !/ALTNAME|HAS_EXPIRED/.test(code))
    problems.set("untrusted", `is not trusted here (${code})`);
  return {
    subject: nameOf(peer.subject),
    issuer: nameOf(peer.issuer),
    names: [...(peer.subjectaltname ?? "").matchAll(/(?:^|, )DNS:([^,]+)/g)].flatMap(
      ([, name]) => name ?? [],
    ),
    notAfter: expiry.toJSON(),
    faults: [...problems.keys()],
    problem: [...problems.values()].join(", and ") || undefined,
  };
}
