import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import https from "node:https";
import path from "node:path";
import { text } from "node:stream/consumers";
import { isKind, KINDS } from "@/lib/snapshot/kinds";
import { prepareApiServer, startControllers, startEtcd, tokenOf, type User } from "./control-plane";
import { eventually, freePort, run, start, tempDir, type Running } from "./process";
import { toolPath } from "./tools";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach freely into replies
export type Json = any;

export interface Rule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
}

export const READ_ALL: Rule[] = [
  { apiGroups: ["*"], resources: ["*"], verbs: ["get", "list", "watch"] },
];
export const WRITE_ALL: Rule[] = [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }];

export interface ClusterOptions {
  /** Beside admin, viewer, alice and bob. Only admin starts with rights. */
  users?: User[];
  /** More flags for kube-apiserver. */
  flags?: string[];
  /** Also run the EndpointSlice, namespace and garbage controllers. */
  controllers?: boolean;
  /** Keeps the data here, for a later run. */
  dir?: string;
}

const USERS = [
  { name: "admin", groups: ["system:masters"] },
  { name: "viewer" },
  { name: "alice" },
  { name: "bob" },
];
const RBAC = "rbac.authorization.k8s.io";

/** A throwaway etcd and kube-apiserver on loopback. */
export async function startCluster(options: ClusterOptions = {}): Promise<Cluster> {
  const dir = options.dir ?? tempDir();
  const port = await freePort();
  const { etcd, url } = await startEtcd(dir);
  const flags = prepareApiServer(dir, port, url, [...USERS, ...(options.users ?? [])]);
  const cluster = new Cluster(
    dir,
    `https://127.0.0.1:${port}`,
    [...flags, ...(options.flags ?? [])],
    [etcd],
  );
  await cluster.startApiServer();
  if (options.controllers) cluster.programs.push(startControllers(cluster.kubeconfig));
  return cluster;
}

export class Cluster {
  readonly caFile: string;
  /** The admin's, with the context "test". */
  readonly kubeconfig: string;
  readonly tokenOf = tokenOf;
  private apiServer?: Running;
  private agent?: https.Agent;
  private serial = 0;

  constructor(
    readonly dir: string,
    readonly url: string,
    private readonly flags: string[],
    readonly programs: Running[],
  ) {
    this.caFile = path.join(dir, "certs/apiserver.crt");
    this.kubeconfig = this.kubeconfigFor("admin");
  }

  kubeconfigFor(
    user: string,
    options: { namespace?: string; server?: string; context?: string; credentials?: object } = {},
  ): string {
    const {
      namespace,
      server = this.url,
      context = "test",
      credentials = { token: tokenOf(user) },
    } = options;
    const file = path.join(this.dir, `${++this.serial}.kubeconfig`);
    const name = `${user}@${context}`;
    const config = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": context,
      clusters: [{ name: context, cluster: { server, "certificate-authority": this.caFile } }],
      users: [{ name, user: credentials }],
      contexts: [{ name: context, context: { cluster: context, user: name, namespace } }],
    };
    writeFileSync(file, JSON.stringify(config));
    return file;
  }

  async startApiServer() {
    const server = (this.apiServer = start(toolPath("kube-apiserver"), this.flags));
    const died = () => server.child.exitCode !== null;
    await eventually(async () => died() || (await this.must("GET", "/readyz")), {
      what: "the API server",
      timeoutMs: 170_000,
    });
    if (died()) throw new Error(`The API server did not start:\n${server.stderr().slice(-2000)}`);
  }

  async stopApiServer() {
    await this.apiServer?.stop("SIGKILL");
    this.agent?.destroy();
    this.agent = undefined;
  }

  async close() {
    await this.stopApiServer();
    // etcd runs without fsync, so data that is kept needs it to stop in order.
    await Promise.all(this.programs.map((program) => program.stop()));
  }

  async request(
    method: string,
    target: string,
    body?: unknown,
    {
      user = "admin",
      contentType = `application/${method === "PATCH" ? "merge-patch+json" : "json"}`,
    } = {},
  ): Promise<{ status: number; body: Json }> {
    this.agent ??= new https.Agent({ keepAlive: true, ca: readFileSync(this.caFile) });
    const payload = body === undefined ? "" : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${tokenOf(user)}`,
      "content-type": contentType,
      "content-length": Buffer.byteLength(payload),
    };
    const request = https.request(this.url + target, { method, headers, agent: this.agent });
    const [response] = await once(request.end(payload), "response");
    const reply = await text(response);
    const isJson = response.headers["content-type"]?.includes("json");
    return { status: response.statusCode, body: isJson ? JSON.parse(reply) : reply };
  }

  async must(method: string, target: string, body?: unknown): Promise<Json> {
    const reply = await this.request(method, target, body);
    if (reply.status < 300) return reply.body;
    throw new Error(`${method} ${target}: ${reply.status} ${reply.body.message ?? reply.body}`);
  }

  kubectl(args: string[], { input, user }: { input?: string; user?: string } = {}) {
    const kubeconfig = user ? this.kubeconfigFor(user) : this.kubeconfig;
    const flags = ["--kubeconfig", kubeconfig, "--cache-dir", path.join(this.dir, "kubectl")];
    return run(toolPath("kubectl"), [...flags, ...args], { input });
  }

  pathOf(kind: string, namespace?: string, name?: string, apiVersion?: string): string {
    const known = isKind(kind) ? KINDS[kind] : undefined;
    const version = apiVersion ?? known?.apiVersions[0] ?? "v1";
    const group = version === "v1" ? "/api/v1" : `/apis/${version}`;
    const plural = known?.plural ?? `${kind.toLowerCase()}s`;
    return [group, namespace && `namespaces/${namespace}`, plural, name].filter(Boolean).join("/");
  }

  async get(kind: string, namespace: string | undefined, name: string): Promise<Json> {
    const { status, body } = await this.request("GET", this.pathOf(kind, namespace, name));
    if (status !== 200 && status !== 404) throw new Error(`${status} ${body.message}`);
    return status === 200 ? body : undefined;
  }

  patch(kind: string, namespace: string | undefined, name: string, patch: object, part?: "status") {
    return this.must("PATCH", this.pathOf(kind, namespace, part ? `${name}/${part}` : name), patch);
  }

  remove(kind: string, namespace: string | undefined, name: string) {
    return this.must("DELETE", `${this.pathOf(kind, namespace, name)}?gracePeriodSeconds=0`);
  }

  /** Gives rights in one namespace, or in all. Returns the way to take them back. */
  async grant(user: string, rules: Rule[], namespace?: string): Promise<() => Promise<void>> {
    const name = `grant-${++this.serial}`;
    const kind = namespace ? "Role" : "ClusterRole";
    const collection = (of: string) => this.pathOf(of, namespace, undefined, `${RBAC}/v1`);
    // The authoriser learns of a binding a moment later. A right that only this one gives shows when.
    const marker = { apiGroups: ["grants.test"], resources: [name], verbs: ["get"] };
    const isEffective = async () => {
      const resourceAttributes = { group: "grants.test", resource: name, verb: "get", namespace };
      const reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
      return (await this.must("POST", reviews, { spec: { user, resourceAttributes } })).status
        .allowed;
    };

    await this.must("POST", collection(kind), { metadata: { name }, rules: [...rules, marker] });
    await this.must("POST", collection(`${kind}Binding`), {
      metadata: { name },
      roleRef: { apiGroup: RBAC, kind, name },
      subjects: [{ apiGroup: RBAC, kind: "User", name: user }],
    });
    await eventually(isEffective);
    return async () => {
      await this.must("DELETE", `${collection(`${kind}Binding`)}/${name}`);
      await eventually(async () => !(await isEffective()));
    };
  }
}
