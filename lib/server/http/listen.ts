import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UserError } from "@/lib/shared/errors";

/**
 * A proxy that reuses a connection just as we close it answers 502, so it must be the one to close.
 * nginx and AWS keep one for 60 s, Traefik and the API server for 90 s, and Google's load balancer for 600 s.
 */
const KEEP_ALIVE_MS = 620_000;

/** Returns the port, which the system picks when given 0. */
export async function listen(
  server: Server,
  host: string,
  port: number,
  flag: string,
): Promise<number> {
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new UserError(
      "bad-request",
      (error as NodeJS.ErrnoException).code === "EADDRINUSE"
        ? `Port ${port} is already in use on ${host}. Stop what holds it, or choose another with ${flag}.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}. Check --host and ${flag}.`,
    );
  }
  return (server.address() as AddressInfo).port;
}
