import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { start, tempDir, type Running } from "@/tests/support/process";
import { assertIsolated, upstreamPath } from "../support/programs";
import { PROGRAM } from "./backdrop";

export const FILES = `${PROGRAM}-files`;

/** Stands in for the controller's image, whose programs have fixed paths. */
export interface Container {
  /** Seen inside as /etc and /tmp/nginx. */
  etc: string;
  tmp: string;
  nginx: string;
  /** Its children end with it. */
  start(command: string, args: string[]): Running;
}

export function makeContainer(): Container {
  assertIsolated();
  const files = upstreamPath(FILES);
  const [etc, tmp] = [tempDir(), tempDir()];
  cpSync(path.join(files, "etc"), etc, { recursive: true });
  mkdirSync(path.join(etc, "ingress-controller/telemetry"), { recursive: true });
  // A user namespace has no user but root.
  writeFileSync(path.join(etc, "passwd"), "www-data:x:0:0::/:/bin/false\n");
  writeFileSync(path.join(etc, "group"), "www-data:x:0:\n");
  writeFileSync(path.join(etc, "resolv.conf"), "nameserver 127.0.0.1\n");

  const lualib = path.join(files, "lualib");
  const nginx = path.join(files, "nginx");
  const env = {
    NGINX_BINARY: nginx,
    LUA_PATH: `${lualib}/?.lua`,
    LUA_CPATH: `${lualib}/?.so`,
    POD_NAMESPACE: "proxy",
    POD_NAME: "proxy",
  };
  const namespaces = ["--mount", "--pid", "--fork", "--kill-child"];
  const enter =
    'mount --bind "$1" /etc && mkdir -p /tmp/nginx && mount --bind "$2" /tmp/nginx && shift 2 && exec "$@"';
  return {
    etc,
    tmp,
    nginx,
    start: (command, args) =>
      start("unshare", [...namespaces, "sh", "-c", enter, "sh", etc, tmp, command, ...args], {
        env,
      }),
  };
}
