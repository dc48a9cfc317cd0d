import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { adapterOf, isRoute, isRouteKind } from "@/lib/route-kinds";
import { secretsOfListeners } from "@/lib/route-kinds/gateway-api/secrets";
import { UserError } from "@/lib/shared/errors";
import type { Coverage } from "@/lib/snapshot/coverage";
import type { Selection } from "@/lib/snapshot/demand";
import { ALL_KINDS, KINDS, type Kind } from "@/lib/snapshot/kinds";
import type { KubeObject } from "@/lib/snapshot/objects";
import type { ObjectRef } from "@/lib/snapshot/refs";
import type { Progress } from "../types";
import { asUserError } from "./api-errors";
import { Certificates, type SecretFacts } from "./certificates";
import type { ApiClient } from "./client";
import { CUSTOM_KINDS, discover } from "./discovery";
import type { Reflector, ReflectorHost } from "./reflector";
import { KindReader } from "./kind-reader";
import { checkServer } from "./server-health";
import { jittered, type Timing } from "./timing";

export interface WatchSessionOptions {
  client: ApiClient;
  timing: Timing;
  watching: boolean;
  secrets: boolean;
  namespace?: string;
  /** These are listed once the others are in, so that routes can be shown meanwhile. */
  later: readonly Kind[];
  /** Of the kinds that are read on demand, the most objects to read without being asked. */
  mostUnasked(kind: Kind): number | undefined;
  remembered: Map<string, SecretFacts>;
  intern(object: KubeObject): KubeObject;
  objectChanged(kind: Kind, name: string): void;
  /** Anything else has changed. */
  changed(): void;
  /** The API server stopped answering. The session is over. */
  lost(problem: UserError): void;
}

/** Every kind, read for as long as the API server keeps answering. An outage starts a new one. */
export class WatchSession implements ReflectorHost {
  readonly client: ApiClient;
  readonly timing: Timing;
  readonly watching: boolean;
  lastContact = Date.now();
  private readonly readers: Map<Kind, KindReader>;
  private readonly certificates: Certificates;
  private readonly stopping = new AbortController();
  private readonly extending = new Set<Kind>();
  private heartbeat?: Promise<void>;
  private readonly objectsRead = new Map<Kind, number>();
  private startLaterKinds = (): void => {};
  private readonly laterTurn = new Promise<void>((resolve) => (this.startLaterKinds = resolve));

  constructor(private readonly options: WatchSessionOptions) {
    ({ client: this.client, timing: this.timing, watching: this.watching } = options);
    const { signal } = this.stopping;
    setMaxListeners(0, signal);
    this.certificates = new Certificates({
      client: this.client,
      signal,
      remembered: options.remembered,
      versionOf: (name) =>
        this.reflectorsOf("Secret")
          .map(({ contents }) => contents.versions.get(name))
          .find(Boolean),
      changed: (name) => options.objectChanged("Secret", name),
      idle: () => options.changed(),
    });

    const namespace = options.namespace || this.client.context.namespace;
    const kinds = ALL_KINDS.filter((kind) => kind !== "Secret" || options.secrets);
    this.readers = new Map(kinds.map((kind) => [kind, new KindReader(kind, this, namespace)]));
    for (const reader of this.readers.values()) {
      const { custom, apiVersions } = KINDS[reader.kind];
      if (!custom) reader.serve({ apiVersions: [...apiVersions] });
    }

    void this.discover();
    if (!this.watching) return;
    this.every(this.timing.heartbeatMs, () => this.confirmConnection());
    this.every(this.timing.discoveryMs, () => this.discover());
    this.every(this.timing.forbiddenMs, async () => this.certificates.retryUnseen());
  }

  get isLoading(): boolean {
    return this.certificates.reading !== undefined || this.kindsLoading.length > 0;
  }

  /** Whether all but the later kinds are in. */
  get hasRoutes(): boolean {
    return this.kindsLoading.every((kind) => this.options.later.includes(kind));
  }

  private get kindsLoading(): Kind[] {
    return [...this.readers.values()].flatMap(({ kind, isLoading }) => (isLoading ? kind : []));
  }

  /** A reflector that has missed changes which the others have seen. */
  get lagging(): Reflector | undefined {
    return ALL_KINDS.flatMap((kind) => this.reflectorsOf(kind)).find(
      ({ state }) => state === "behind",
    );
  }

  /** With no Ingresses, a diagnosis would only look healthy. */
  get fatalProblem(): UserError | undefined {
    const reflectors = this.reflectorsOf("Ingress");
    const failure = reflectors.find(({ state }) => state === "failed")?.problem;
    if (failure) return new UserError(failure.code, `Cannot list Ingresses. ${failure.message}`);
    // A dashboard shows what is forbidden and waits for the rights. A single run cannot.
    const isBlind =
      !this.watching && ![...this.readers.values()].some(({ isReadAnywhere }) => isReadAnywhere);
    const denial = isBlind && !this.isLoading ? reflectors.at(-1)?.problem : undefined;
    return denial && !this.options.namespace
      ? new UserError(
          denial.code,
          `${denial.message} If you have rights in one namespace, name it with -n.`,
        )
      : denial;
  }

  progress(): Progress {
    const loading = new Set(this.kindsLoading);
    if (this.certificates.reading) loading.add("Secret");
    const kinds = [...this.readers.values()]
      .map(({ kind, reflectors }) => ({
        kind,
        objects: this.objectsRead.get(kind) ?? 0,
        done: !loading.has(kind) && !this.extending.has(kind),
        isServed: reflectors.length > 0,
      }))
      .flatMap(({ isServed, ...entry }) =>
        isServed && (entry.objects || !entry.done) ? entry : [],
      );
    return {
      kindsDone: this.readers.size - loading.size,
      kindsTotal: this.readers.size,
      objects: kinds.reduce((sum, { objects }) => sum + objects, 0),
      kinds,
    };
  }

  isPartial(kind: Kind): boolean {
    return this.reflectorsOf(kind).some(({ partial }) => partial);
  }

  /** Reads more of a kind that is partial, and returns the selections that are now held whole. */
  async extend(kind: Kind, wanted: readonly Selection[]): Promise<Selection[]> {
    const [reflector] = this.reflectorsOf(kind);
    this.extending.add(kind);
    const read = await reflector?.extend(wanted);
    await this.certificates.reading;
    this.extending.delete(kind);
    return read ?? [{}];
  }

  turnOf(kind: Kind): Promise<void> {
    return this.options.later.includes(kind) ? this.laterTurn : Promise.resolve();
  }

  mostUnasked(kind: Kind): number | undefined {
    return this.options.mostUnasked(kind);
  }

  get(kind: Kind, name: string): KubeObject | undefined {
    const object = this.readers.get(kind)?.get(name);
    return object?.kind === "Secret" ? this.certificates.annotate(object) : object;
  }

  /** Never fails: an object that cannot be asked for is taken as it is held. */
  async confirm(refs: readonly ObjectRef[]): Promise<void> {
    await Promise.allSettled(
      refs.map((ref) =>
        this.reflectorsOf(ref.kind)
          .find(
            ({ state, collection: { namespace = ref.namespace } }) =>
              state === "current" && namespace === ref.namespace,
          )
          ?.confirm(ref),
      ),
    );
  }

  apiVersionOf(kind: Kind): string | undefined {
    return this.reflectorsOf(kind)[0]?.collection.apiVersion;
  }

  coverage(): Coverage {
    const namespaces = (): string[] =>
      this.reflectorsOf("Namespace").flatMap(({ contents }) => [...contents.objects.keys()]);
    const coverage: Coverage = this.options.secrets
      ? {}
      : { Secret: { reason: "reading secrets is turned off" } };
    for (const reader of this.readers.values()) {
      const unseen = reader.unseen(namespaces);
      if (unseen) coverage[reader.kind] = unseen;
    }
    return coverage;
  }

  stop(): void {
    this.stopping.abort();
    this.certificates.remember();
    for (const reader of this.readers.values()) reader.stop();
  }

  confirmConnection(): Promise<void> {
    const { signal } = this.stopping;
    return (this.heartbeat ??= checkServer(this.client, signal, this.timing.heartbeatTimeoutMs)
      .then(
        () => void (this.lastContact = Date.now()),
        (error: unknown) => (signal.aborted ? undefined : this.options.lost(asUserError(error))),
      )
      .finally(() => (this.heartbeat = undefined)));
  }

  intern(object: KubeObject): KubeObject {
    return this.options.intern(object);
  }

  objectChanged(kind: Kind, name: string): void {
    if (kind === "Secret") this.certificates.secretChanged(name);
    if (isRouteKind(kind)) {
      const route = this.get(kind, name);
      const references = isRoute(route) ? adapterOf(route).references(route) : [];
      this.certificates.holderChanged(`${kind}/${name}`, references);
    } else if (kind === "Gateway" || kind === "ListenerSet") {
      const owner = this.get(kind, name);
      this.certificates.holderChanged(
        `${kind}/${name}`,
        owner?.kind === kind ? secretsOfListeners(owner) : [],
      );
    }
    this.options.objectChanged(kind, name);
  }

  stateChanged({ collection }: Reflector): void {
    this.readers.get(collection.kind)?.adjustScopes();
    if (this.hasRoutes) this.startLaterKinds();
    this.options.changed();
  }

  progressed(kind: Kind, objects: number): void {
    this.objectsRead.set(kind, (this.objectsRead.get(kind) ?? 0) + objects);
    this.options.changed();
  }

  private reflectorsOf(kind: Kind): Reflector[] {
    return this.readers.get(kind)?.reflectors ?? [];
  }

  private async discover(): Promise<void> {
    const { signal } = this.stopping;
    let served = await discover(this.client, signal);
    if ([...served.values()].some((answer) => "problem" in answer)) {
      await this.confirmConnection();
      served = await discover(this.client, signal);
    }
    if (signal.aborted) return;
    for (const kind of CUSTOM_KINDS)
      this.readers.get(kind)?.serve(served.get(kind) ?? { apiVersions: [] });
    if (this.hasRoutes) this.startLaterKinds();
    this.options.changed();
  }

  private every(intervalMs: number, work: () => Promise<void>): void {
    sleep(jittered(intervalMs), undefined, { signal: this.stopping.signal }).then(
      () => work().then(() => this.every(intervalMs, work)),
      () => {}, // Stopped.
    );
  }
}
