import type { Request } from "@/lib/routing/types";
import type { Clue, Symptom } from "@/lib/symptoms/types";
import type { Probe } from "./types";

function cluesIn({ certificate, dns, failure }: Probe): Clue[] {
  return [
    ...(certificate?.faults ?? []).map((fault) => `certificate-${fault}` as const),
    ...(failure === "tls" && !certificate ? ["tls-to-plain-http" as const] : []),
    ...(dns.problem ? ["name-not-resolved" as const] : []),
  ];
}

function wordFor(probe: Probe): Symptom["word"] {
  const { connection, failure, certificate, status = 0 } = probe;
  if (connection?.state === "timeout" || failure === "timeout") return "timeout";
  if (connection && connection.state !== "connected") return "refused";
  if (failure === "closed") return "disconnect";
  // An error status is the worse of the two, and the probe's own summary names the certificate.
  return certificate?.problem && status < 400 ? "certificate" : undefined;
}

/** What a user who had sent this request would say that they saw. */
export function symptomOf(probe: Probe, request: Request): Symptom {
  const word = wordFor(probe);
  const clues = cluesIn(probe);
  const isError = (probe.status ?? 0) >= 400;
  return {
    status: probe.status,
    word,
    clues: [
      ...(isError ? [] : clues),
      ...(probe.connection?.state === "timeout" ? ["connect-timeout" as const] : []),
    ],
    server: probe.server,
    location: probe.location?.replace(/(?<=\?).*|#.*/s, "").replace(/\/\/[^/]*@/, "//"),
    certificateSubject: word === "certificate" ? probe.certificate?.subject : undefined,
    elapsedSeconds: probe.milliseconds && probe.milliseconds / 1000,
    bodyBytes: Number(request.headers["content-length"]) || undefined,
  };
}
