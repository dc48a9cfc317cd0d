import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { afterEach, describe, expect, it } from "vitest";
import { parseRequest } from "@/lib/routing/request";
import { trace } from "@/lib/routing/trace";
import { app, ingress, ingressClass, nginx } from "@/lib/sources/sample/builders";
import { snapshotOf } from "@/tests/support/checks";
import { freePort, run, tempDir } from "@/tests/support/process";
import { probe } from "./probe";

const HOST = "shop.example.test";
const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close()));

async function listen(server) {
  servers.push(server.listen(0, "127.0.0.1"));
  await once(server, "listening");
  return server.address().port;
}

/** A server that notes what it is asked. */
async function answering(reply, tls) {
  const asked = [];
  const handle = (request, response) => {
    asked.push({ method: request.method, url: request.url, ...request.headers });
    reply(response);
  };
  return {
    asked,
    port: await listen(tls ? https.createServer(tls, handle) : http.createServer(handle)),
  };
}

/** The cluster publishes 127.0.0.1, and the resolver knows only `dns`. */
function ask(url, { dns = ["127.0.0.1"], headers, method, annotations, ...options } = {}) {
  const snapshot = snapshotOf([
    ingressClass("nginx", "k8s.io/ingress-nginx"),
    app("shop/shop"),
    ingress("shop/shop", { host: HOST, address: "127.0.0.1", annotations }),
  ]);
  const request = parseRequest(url, headers, method);
  const resolve = async (host) =>
    net.isIP(host)
      ? { addresses: [host] }
      : { addresses: dns, problem: dns.length ? undefined : "it has no record" };
  return probe(snapshot, request, trace(snapshot, request), { resolve, ...options });
}

describe("a probe", () => {
  it("sends one request as written, and keeps no body or cookie", async () => {
    const { asked, port } = await answering((response) => {
      response.writeHead(200, { "set-cookie": "session=hunter2", server: "nginx" });
      response.write("hunter2, and a body that never ends");
    });
    const result = await ask(`http://${HOST}:${port}/a/../b?x=1`);
    expect(asked).toEqual([
      expect.objectContaining({ method: "GET", url: "/a/../b?x=1", host: `${HOST}:${port}` }),
    ]);
    expect(result).toMatchObject({
      status: 200,
      server: "nginx",
      agrees: true,
      dns: { matches: true },
    });
    expect(JSON.stringify(result)).not.toContain("hunter2");
  });

  it("follows no redirect, and compares it with the predicted one", async () => {
    const { asked, port } = await answering((response) =>
      response.writeHead(301, { location: `http://${HOST}/new` }).end(),
    );
    const predicting = (to) =>
      ask(`http://${HOST}:${port}/`, { annotations: nginx({ "permanent-redirect": to }) });
    expect((await predicting(`http://${HOST}/new`)).agrees).toBe(true);
    expect((await predicting(`http://${HOST}/other`)).agrees).toBe(false);
    expect(asked).toHaveLength(2);
  });

  it("tells DNS from routing", async () => {
    const { port } = await answering((response) => response.end());
    const url = `http://${HOST}:${port}/`;
    const wrong = await ask(url, { dns: ["127.0.0.2"] });
    expect(wrong).toMatchObject({
      connection: { address: "127.0.0.2", state: "refused" },
      agrees: false,
    });
    expect(wrong.summary).toContain("resolves to 127.0.0.2, while the cluster publishes 127.0.0.1");
    for (const options of [{ dns: ["127.0.0.2"], direct: true }, { dns: [] }])
      expect(await ask(url, options)).toMatchObject({
        connection: { via: "published" },
        status: 200,
      });
  });

  it("names each way of getting no reply", async () => {
    const at = async (port, scheme = "http") => ask(`${scheme}://${HOST}:${port}/`, { seconds: 1 });
    const raw = (act) =>
      listen(
        net.createServer((socket) => socket.on("error", () => {}).once("data", () => act(socket))),
      );
    expect((await at(await freePort())).connection.state).toBe("refused");
    expect((await at(await raw(() => {}))).failure).toBe("timeout");
    const patient = async (act, scheme = "http") =>
      (await ask(`${scheme}://${HOST}:${await raw(act)}/`)).failure;
    expect(await patient((socket) => socket.destroy())).toBe("closed");
    expect(await patient((socket) => socket.end("SSH-2.0\r\n"))).toBe("not-http");
    expect(await patient((socket) => socket.end("HTTP/1.1 400 No\r\n\r\n"), "https")).toBe("tls");
  });

  it("reports a bad certificate, and sends no credential past it", async () => {
    const [key, cert] = ["key", "crt"].map((name) => `${tempDir()}/${name}`);
    const flags = "req -x509 -nodes -subj /CN=fake -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    await run("openssl", [
      ...flags.split(" "),
      "-addext",
      "subjectAltName=DNS:ingress.local",
      "-out",
      cert,
      "-keyout",
      key,
    ]);
    const { asked, port } = await answering((response) => response.end(), {
      key: readFileSync(key),
      cert: readFileSync(cert),
    });
    const url = `https://${HOST}:${port}/`;
    expect(await ask(url)).toMatchObject({
      status: 200,
      certificate: {
        subject: "fake",
        names: ["ingress.local"],
        faults: ["name", "untrusted"],
        problem: expect.stringMatching(/not for shop.*not trusted/),
      },
    });
    expect((await ask(url, { headers: { Authorization: "Bearer x" } })).failure).toBe("tls");
    expect(asked).toHaveLength(1);
  });

  it("sends no stand-in for a credential that was left out", async () => {
    const { asked, port } = await answering((response) => response.end());
    const headers = { Authorization: "REDACTED", Cookie: "sid=REDACTED; beta=always" };
    await ask(`http://${HOST}:${port}/`, { headers });
    expect(asked).toMatchObject([{ cookie: "beta=always" }]);
    expect(JSON.stringify(asked)).not.toContain("REDACTED");
  });

  it("sends nothing but GET and HEAD, and when confined nothing off the published route", async () => {
    const { asked, port } = await answering((response) => response.end());
    await expect(ask(`http://${HOST}:${port}/`, { method: "DELETE" })).rejects.toThrow(
      "only GET or HEAD",
    );
    await expect(ask(`http://${HOST}:${port}/`, { confined: true })).rejects.toThrow(
      `does not publish port ${port}`,
    );
    await expect(ask(`http://other.test:${port}/`, { confined: true })).rejects.toThrow(
      "no route that you may read",
    );
    expect(asked).toEqual([]);
  });
});
