import { existsSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { eventually, freePort, run, start, tempDir } from "../support/process";
import { toolPath } from "../support/tools";
import { observe, type Observed, type Recording, type Rig } from "./compare";
import { nginxConfig } from "./nginx-config";
import { buildServers, type Server } from "./nginx-controller";
import { nginxCluster, nginxScenario, type NginxScenario } from "./nginx-scenario";
import { SERVICES, urlsFor } from "./objects";
import { Random } from "./random";
import { partsOf, send, startEcho, type Reply } from "./wire";

/** Does what the controller's Lua does once nginx has chosen a location and rewritten the path. */
function afterLua(servers: Server[], url: string, reply: Reply): Observed {
  if (!reply.echo) return observe(reply);
  const [server, place] = reply.echo.name.split(".").map(Number) as [number, number];
  const location = servers[server]!.locations[place]!;
  const { scheme, authority, host, target } = partsOf(url);

  const names = [host, host.replace(/^[^.]+\./, "*.")];
  const hasCertificate = servers.some((each) => each.hasCertificate && names.includes(each.host));
  if (
    scheme === "http" &&
    (location.forceSslRedirect || (location.sslRedirect && hasCertificate))
  ) {
    const uri = location.preserveTrailingSlash ? target : target.replace(/\/$/, "");
    return observe({ status: 308, location: `https://${authority.split(":")[0]}${uri}` });
  }
  if (!location.service) return observe({ status: 404 });
  if (!SERVICES.includes(location.service.split("/")[1]!)) return observe({ status: 503 });
  return { outcome: "proxy", service: location.service, upstream: reply.echo.target };
}

export interface NginxRig extends Rig {
  replay(scenario: NginxScenario, urls: string[]): Promise<Recording | undefined>;
}

export async function startNginxRig(): Promise<NginxRig> {
  const folder = tempDir();
  const file = (name: string) => path.join(folder, name);
  const echo = await startEcho("");
  const wiring = {
    http: await freePort(),
    https: await freePort(),
    backend: echo.port,
    certificate: file("tls.crt"),
    key: file("tls.key"),
  };
  const request =
    "req -x509 -nodes -subj /CN=test -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ");
  await run(toolPath("openssl"), [...request, "-out", wiring.certificate, "-keyout", wiring.key]);

  async function replay(scenario: NginxScenario, urls: string[]) {
    const servers = buildServers(scenario.ingresses, scenario.validates);
    writeFileSync(file("nginx.conf"), nginxConfig(servers, wiring));
    rmSync(file("nginx.pid"), { force: true });
    const nginx = start(toolPath("nginx"), [
      "-p",
      folder,
      "-c",
      file("nginx.conf"),
      "-e",
      "stderr",
    ]);
    try {
      // nginx writes its pid once it listens.
      await eventually(() => existsSync(file("nginx.pid")) || nginx.child.exitCode !== null);
      if (nginx.child.exitCode !== null) {
        const { stderr } = await nginx.exited;
        if (/duplicate location|invalid server name/.test(stderr)) return undefined;
        throw new Error(`nginx did not start: ${stderr}`);
      }
      const answers = [];
      for (const url of urls)
        answers.push({ probe: { url }, real: afterLua(servers, url, await send(wiring, { url })) });
      return { objects: nginxCluster(scenario), answers };
    } finally {
      await nginx.stop();
    }
  }

  return {
    replay,
    record(seed, requests) {
      const random = new Random(seed);
      const scenario = nginxScenario(random);
      return replay(scenario, urlsFor(random, scenario.ingresses, requests));
    },
    close: async () => echo.close(),
  };
}
