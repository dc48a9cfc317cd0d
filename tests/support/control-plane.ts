import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { freePort, start, type Running } from "./process";
import { toolPath } from "./tools";

export interface User {
  name: string;
  groups?: string[];
}

export const tokenOf = (user: string) => `${user}-token`;

const asFlags = (settings: Record<string, string | number | boolean>) =>
  Object.entries(settings).map(([name, value]) => `--${name}=${value}`);

export async function startEtcd(dir: string): Promise<{ etcd: Running; url: string }> {
  const [url, peerUrl] = [
    `http://127.0.0.1:${await freePort()}`,
    `http://127.0.0.1:${await freePort()}`,
  ];
  const flags = asFlags({
    "data-dir": path.join(dir, "etcd"),
    "unsafe-no-fsync": true,
    "listen-client-urls": url,
    "advertise-client-urls": url,
    "listen-peer-urls": peerUrl,
    "initial-advertise-peer-urls": peerUrl,
    "initial-cluster": `default=${peerUrl}`,
  });
  return { etcd: start(toolPath("etcd"), flags), url };
}

/** Writes the API server's keys and users into `dir`, and returns its flags. */
export function prepareApiServer(
  dir: string,
  port: number,
  etcdUrl: string,
  users: User[],
): string[] {
  const [keyFile, tokenFile] = [path.join(dir, "sa.key"), path.join(dir, "tokens.csv")];
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(keyFile, privateKey.export({ type: "sec1", format: "pem" }));
  const rows = users.map(
    ({ name, groups = ["users"] }) => `${tokenOf(name)},${name},${name},"${groups.join(",")}"\n`,
  );
  writeFileSync(tokenFile, rows.join(""));

  return asFlags({
    "etcd-servers": etcdUrl,
    "cert-dir": path.join(dir, "certs"),
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "secure-port": port,
    "endpoint-reconciler-type": "none",
    // A webhook's Service is then resolved through its endpoints, and its cluster IP never dialled.
    "enable-aggregator-routing": true,
    "token-auth-file": tokenFile,
    "authorization-mode": "RBAC",
    "service-account-key-file": keyFile,
    "service-account-signing-key-file": keyFile,
    "service-account-issuer": "https://127.0.0.1",
    "service-cluster-ip-range": "10.96.0.0/12",
    "disable-admission-plugins": "ServiceAccount",
  });
}

/** Derives real EndpointSlices and collects garbage. It opens no port. */
export function startControllers(kubeconfig: string, more: string[] = []): Running {
  const controllers = ["endpointslice", "garbage-collector", "namespace", ...more].map(
    (name) => `${name}-controller`,
  );
  return start(
    toolPath("kube-controller-manager"),
    asFlags({
      kubeconfig,
      "leader-elect": false,
      "secure-port": 0,
      controllers: controllers.join(","),
    }),
  );
}
