import { readFileSync } from "node:fs";
import path from "node:path";
import type { Cluster, User } from "@kubernetes/client-node/dist/config_types.js";
import { CORE_SCHEMA, load, YAMLException } from "js-yaml";
import * as z from "zod/mini";
import { messageOf, UserError } from "@/lib/shared/errors";
import { describeField, type FieldPath } from "@/lib/snapshot/refs";

const text = z.nullish(z.string());
const flag = z.nullish(z.boolean());

const cluster = z.object({
  server: text,
  "certificate-authority": text,
  "certificate-authority-data": text,
  "insecure-skip-tls-verify": flag,
  "tls-server-name": text,
  "proxy-url": text,
  "disable-compression": flag,
  extensions: z.nullish(z.array(z.object({ name: text, extension: z.unknown() }))),
});

const user = z.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  as: text,
  "as-groups": z.nullish(z.array(z.string())),
  "client-certificate": text,
  "client-certificate-data": text,
  "client-key": text,
  "client-key-data": text,
  "auth-provider": z.optional(z.unknown()),
  exec: z.nullish(
    z.object({
      apiVersion: text,
      command: z.string(),
      args: z.nullish(z.array(z.string())),
      env: z.nullish(z.array(z.object({ name: z.string(), value: z.string() }))),
      provideClusterInfo: flag,
    }),
  ),
});

const context = z.object({ cluster: text, user: text, namespace: text });

const kubeconfigFile = z.object({
  "current-context": text,
  clusters: z.nullish(z.array(z.object({ name: z.string(), cluster: z.nullish(cluster) }))),
  users: z.nullish(z.array(z.object({ name: z.string(), user: z.nullish(user) }))),
  contexts: z.nullish(z.array(z.object({ name: z.string(), context: z.nullish(context) }))),
});

export type KubeconfigFile = z.infer<typeof kubeconfigFile>;
export type ClusterEntry = z.infer<typeof cluster>;
export type UserEntry = z.infer<typeof user>;

/** Relative paths in the result are resolved against the file's folder. */
export function readKubeconfigFile(file: string): KubeconfigFile {
  const unreadable = (cause: string): UserError =>
    new UserError(
      "bad-kubeconfig",
      `Cannot read the kubeconfig ${file}: ${cause}. Correct it, or name another with --kubeconfig.`,
    );

  let content: unknown;
  try {
    content = load(readFileSync(file, "utf8"), { schema: CORE_SCHEMA, json: true });
  } catch (error) {
    // The parser's own message quotes nearby lines, which may hold credentials.
    throw unreadable(
      error instanceof YAMLException
        ? `it is not valid YAML${error.mark ? ` at line ${error.mark.line + 1}` : ""}`
        : messageOf(error),
    );
  }
  const parsed = kubeconfigFile.safeParse(content ?? {});
  if (!parsed.success) {
    const field = describeField((parsed.error.issues[0]?.path ?? []) as FieldPath);
    throw unreadable(field ? `${field} is missing or of the wrong type` : "it is not a YAML map");
  }

  const resolve = (name: string | null | undefined): string | undefined =>
    name ? path.resolve(path.dirname(file), name) : undefined;
  for (const { cluster } of parsed.data.clusters ?? []) {
    if (cluster) cluster["certificate-authority"] = resolve(cluster["certificate-authority"]);
  }
  for (const { user } of parsed.data.users ?? []) {
    if (!user) continue;
    for (const key of ["client-certificate", "client-key", "tokenFile"] as const)
      user[key] = resolve(user[key]);
    // A bare command is looked up on PATH.
    if (user.exec && /[\\/]/.test(user.exec.command))
      user.exec.command = resolve(user.exec.command) ?? "";
  }
  return parsed.data;
}

export function libraryCluster(server: string, entry: ClusterEntry): Cluster {
  return {
    name: "cluster",
    server,
    caFile: entry["certificate-authority"] ?? undefined,
    caData: entry["certificate-authority-data"] ?? undefined,
    // The library takes this as the permission for plain HTTP, as served by `kubectl proxy`.
    skipTLSVerify: entry["insecure-skip-tls-verify"] === true || server.startsWith("http:"),
    tlsServerName: entry["tls-server-name"] ?? undefined,
    proxyUrl: entry["proxy-url"] ?? undefined,
  };
}

export function libraryUser(entry: UserEntry, cluster: ClusterEntry): User {
  return {
    name: "user",
    // The library looks for this file under a key that kubectl does not use.
    token: entry.tokenFile
      ? readFileSync(entry.tokenFile, "utf8").trim()
      : (entry.token ?? undefined),
    username: entry.username ?? undefined,
    password: entry.password ?? undefined,
    certFile: entry["client-certificate"] ?? undefined,
    certData: entry["client-certificate-data"] ?? undefined,
    keyFile: entry["client-key"] ?? undefined,
    keyData: entry["client-key-data"] ?? undefined,
    authProvider: entry["auth-provider"],
    exec: entry.exec && {
      command: entry.exec.command,
      args: entry.exec.args ?? [],
      env: [
        ...(entry.exec.env ?? []),
        { name: "KUBERNETES_EXEC_INFO", value: execInfo(entry.exec, cluster) },
      ],
    },
  };
}

/** What kubectl tells a credential plugin. The library leaves it out, and some plugins need it. */
function execInfo(
  exec: NonNullable<UserEntry["exec"]>,
  { extensions, ...cluster }: ClusterEntry,
): string {
  const config = extensions?.find(
    ({ name }) => name === "client.authentication.k8s.io/exec",
  )?.extension;
  return JSON.stringify({
    apiVersion: exec.apiVersion,
    kind: "ExecCredential",
    spec: {
      interactive: false,
      cluster: exec.provideClusterInfo ? { ...cluster, config } : undefined,
    },
  });
}
