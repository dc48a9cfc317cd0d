import http from "node:http";
import https from "node:https";
import { createSecureContext } from "node:tls";
import { observe, type Observed } from "@/tests/differential/compare";
import { partsOf, send, type Probe } from "@/tests/differential/wire";
import type { Issued } from "@/tests/support/certificates";
import { FRIEND, PASSWORD, STRANGER } from "./backdrop";

const PORTS = { http: 80, https: 443 };
const CREDENTIALS = ["address", "certificate", "login", "password"] as const;
export type Credential = (typeof CREDENTIALS)[number];

/** A reply that Node's HTTP parser refuses. */
export const MALFORMED: Observed = { outcome: "error", status: 0 };

export interface Callers {
  /** Finds the route as a caller with every credential, and its guards by leaving out each in turn. */
  ask(probe: Probe): Promise<Observed>;
  close(): void;
}

export function startCallers({ cert, key }: Issued): Callers {
  // Handshakes would otherwise be most of a run's work.
  const agents = new Map<string, http.Agent>();
  function agentFor(held: readonly Credential[], scheme: string): http.Agent {
    const localAddress = held.includes("address") ? FRIEND : STRANGER;
    const hasCertificate = scheme === "https" && held.includes("certificate");
    const name = [scheme, localAddress, hasCertificate].join();
    if (!agents.has(name)) {
      const secureContext = createSecureContext(hasCertificate ? { cert, key } : {});
      const options = { keepAlive: true, timeout: 30_000, localAddress, secureContext };
      agents.set(name, new (scheme === "https" ? https : http).Agent(options));
    }
    return agents.get(name)!;
  }

  async function askWith(held: readonly Credential[], probe: Probe): Promise<Observed> {
    const headers = {
      ...probe.headers,
      ...(held.includes("login") && { "x-login": "friend" }),
      ...(held.includes("password") && { authorization: `Basic ${btoa(`friend:${PASSWORD}`)}` }),
    };
    const agent = agentFor(held, partsOf(probe.url).scheme);
    return send(PORTS, { ...probe, headers }, agent).then(observe, (error) =>
      error.code?.startsWith("HPE_") ? MALFORMED : Promise.reject(error),
    );
  }

  return {
    async ask(probe) {
      const anonymous = await askWith([], probe);
      // A refusal is an error, or a 302 to a page that explains it.
      if (anonymous.outcome !== "error" && anonymous.status !== 302) return anonymous;
      const full = await askWith(CREDENTIALS, probe);
      if (full.outcome !== "proxy") return full;
      const needs: Credential[] = [];
      for (const credential of CREDENTIALS) {
        const others = CREDENTIALS.filter((each) => each !== credential);
        if ((await askWith(others, probe)).outcome !== "proxy") needs.push(credential);
      }
      return { ...full, needs };
    },
    close: () => agents.forEach((agent) => agent.destroy()),
  };
}
