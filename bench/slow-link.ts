import { once } from "node:events";
import net, { type AddressInfo, type Socket } from "node:net";
import { pipeline, Transform } from "node:stream";

export interface SlowLink {
  url: string;
  close(): void;
}

/** Holds every piece back for the same time, without limiting how many are under way. */
function delayed(ms: number): Transform {
  return new Transform({
    transform(chunk, _encoding, next) {
      setTimeout(() => this.push(chunk), ms);
      next();
    },
    flush: (done) => void setTimeout(done, ms),
  });
}

/** A TCP relay on loopback that adds a round trip of `ms`, also to TLS and to connecting. */
export async function slowLink(target: string, ms: number): Promise<SlowLink> {
  const sockets = new Set<Socket>();
  const server = net.createServer({ noDelay: true }, (client) => {
    sockets.add(client.on("error", () => {}).on("close", () => sockets.delete(client)));
    setTimeout(() => {
      const port = Number(new URL(target).port);
      const upstream = net.connect({ host: "127.0.0.1", port, noDelay: true });
      // A client that hangs up is no failure of the benchmark.
      pipeline(client, delayed(ms / 2), upstream, () => {});
      pipeline(upstream, delayed(ms / 2), client, () => {});
    }, ms);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
