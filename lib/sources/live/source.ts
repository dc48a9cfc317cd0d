import { dequal } from "dequal";
import { UserError } from "@/lib/shared/errors";
import { withSharedParts } from "@/lib/shared/shared-parts";
import { BaseSnapshot } from "@/lib/snapshot/base-snapshot";
import { unseenEverywhere } from "@/lib/snapshot/coverage";
import { Demand, type Selection } from "@/lib/snapshot/demand";
import { KINDS, WORKLOAD_KINDS, type Kind } from "@/lib/snapshot/kinds";
import { refOf, type ObjectRef } from "@/lib/snapshot/refs";
import { type Focus, type Snapshot, type Update } from "@/lib/snapshot/snapshot";
import { answerOnDemand } from "@/lib/sources/on-demand";
import type { Source, SourceStatus, Writer } from "@/lib/sources/types";
import { asUserError } from "./api-errors";
import type { SecretFacts } from "./certificates";
import { ApiClient, type Identity } from "./client";
import { referencesToRecheck } from "./references-to-recheck";
import { STILL_LOADING } from "./kind-reader";
import type { ClusterContext } from "./kubeconfig";
import { checkServer, requireStarted } from "./server-health";
import { WatchSession } from "./watch-session";
import { backoffMs, TIMING, type Timing } from "./timing";
import { createWriter } from "./writer";

export interface LiveOptions {
  /** Read in place of the context's own where listing all namespaces is forbidden. */
  namespace?: string;
  /** False lists once, and records no reads. */
  watch?: boolean;
  /**
   * Without `watch`: built-in kinds to read only as far as `answer` needs them, unless one has no
   * more objects than `mostUnasked`.
   */
  onDemand?: readonly Kind[];
  mostUnasked?: number;
  secrets?: boolean;
  timing?: Partial<Timing>;
}

export interface LiveSource extends Source {
  readonly client: ApiClient;
  readonly writer: Writer;
  writerAs(identity: Identity): Writer;
}

export function openLiveSource(context: ClusterContext, options: LiveOptions = {}): LiveSource {
  return new ClusterSource(context, options);
}

/** Long enough for the events of one `kubectl apply` to arrive together. */
const COALESCE_MS = 40;
const CLOCK_TICK_MS = 1_000;
const CONNECT_TIMEOUT_MS = 5_000;
/** A server can serve for days with one readiness check failing, so stop waiting for it. */
const STARTUP_PATIENCE_MS = 30_000;
/** So few objects cost less than asking for some of them later. */
const MOST_UNASKED = 20;

/** The bulky kinds that routes and the first findings can do without. */
const LATER_KINDS: Kind[] = [
  ...WORKLOAD_KINDS,
  "EndpointSlice",
  "Secret",
  "Pod",
  "ConfigMap",
  "Job",
  "Event",
];

/** Publishes what is read as a snapshot, but only while all kinds are equally fresh. */
class ClusterSource implements LiveSource {
  readonly type = "live";
  readonly name: string;
  readonly server: string;
  readonly client: ApiClient;
  readonly writer: Writer;
  readonly snapshot: BaseSnapshot;

  private readonly watching: boolean;
  private readonly timing: Timing;
  private readonly closing = new AbortController();
  private readonly listeners = new Set<() => void>();
  private readonly pending = new Map<Kind, Set<string>>();
  private readonly remembered = new Map<string, SecretFacts>();
  private readonly ticker?: NodeJS.Timeout;
  private flushTimer?: NodeJS.Timeout;
  private retryTimer?: NodeJS.Timeout;
  private session?: WatchSession;
  /** Whether the snapshot comes from the present session. */
  private isPublished = false;
  private serverVersion?: string;
  private outage?: { problem: UserError; failures: number; answeringSince?: number };
  private currentAt?: number;
  private heldSince?: number;
  /** True while the server is asked about the references to recheck. */
  private isConfirming = false;
  private announced?: SourceStatus;
  private readonly demand?: Demand;
  /** True while `answer` waits for what a question has asked for. */
  private isExtending = false;
  private readonly openedAt = Date.now();
  /** Whether the snapshot holds the early part of a first load. */
  private isPartial = false;

  constructor(
    context: ClusterContext,
    private readonly options: LiveOptions,
  ) {
    ({ name: this.name, server: this.server } = context);
    this.watching = options.watch ?? true;
    this.timing = { ...TIMING, ...options.timing };
    this.client = new ApiClient(context);
    this.writer = this.writerFor(this.client);
    const coverage = unseenEverywhere(STILL_LOADING);
    if (!this.watching && options.onDemand) this.demand = new Demand(options.onDemand);
    this.snapshot = new BaseSnapshot([], {
      now: Date.now(),
      coverage,
      tracking: this.watching,
      demand: this.demand,
    });
    if (this.watching) this.ticker = setInterval(() => this.flush(), CLOCK_TICK_MS);
    void this.connect();
  }

  writerAs(identity: Identity): Writer {
    return this.writerFor(this.client.as(identity));
  }

  status(): SourceStatus {
    const { currentAt, heldSince } = this;
    const error = this.problem();
    const problem = error && { code: error.code, message: error.message };
    if (currentAt === undefined) {
      const partial = (this.isPartial && !problem) || undefined;
      return { connection: "loading", problem, progress: this.session?.progress(), partial };
    }
    if (this.isExtending)
      return { connection: "live", currentAt, progress: this.session?.progress() };
    const isLate = heldSince !== undefined && Date.now() - heldSince > this.timing.graceMs;
    if (this.isPublished && !problem && !isLate) return { connection: "live", currentAt };
    const message = `Catching up with the API server of "${this.name}". Wait a moment.`;
    return { connection: "stale", currentAt, problem: problem ?? { code: "unreachable", message } };
  }

  ready({ partial }: Pick<SourceStatus, "partial"> = {}): Promise<void> {
    return new Promise((resolve, reject) => {
      const settle = (): void => {
        const problem = this.problem();
        if (this.currentAt !== undefined || (partial && this.status().partial)) resolve();
        else if (problem) reject(problem);
        else return;
        unsubscribe();
      };
      const unsubscribe = this.subscribe(settle);
      settle();
    });
  }

  async answer<T>(question: (snapshot: Snapshot) => T, focus?: Focus): Promise<T> {
    const { snapshot, demand } = this;
    return demand
      ? answerOnDemand(
          { snapshot, demand, supply: (wanted) => this.supply(wanted) },
          question,
          focus,
        )
      : question(snapshot);
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): void {
    if (this.closing.signal.aborted) return;
    this.closing.abort();
    clearInterval(this.ticker);
    clearTimeout(this.retryTimer);
    clearTimeout(this.flushTimer);
    this.lose(new UserError("unreachable", `The connection to "${this.name}" was closed.`));
    this.client.close();
  }

  private async supply(wanted: [Kind, Selection[]][]): Promise<void> {
    this.isExtending = true;
    const reads = wanted.map(async ([kind, selections]) => {
      for (const read of (await this.session?.extend(kind, selections)) ?? [])
        this.demand?.noteRead(kind, read);
    });
    await Promise.allSettled(reads);
    this.isExtending = false;
    // A lost connection also cuts the reads short, and is the cause to report.
    const problem = this.problem();
    if (problem) throw problem;
    await Promise.all(reads);
    this.flush();
  }

  private writerFor(client: ApiClient): Writer {
    const apiVersionOf = (ref: ObjectRef): string | undefined =>
      this.snapshot.held(ref)?.apiVersion ?? this.session?.apiVersionOf(ref.kind);
    return createWriter(
      client,
      (ref) => apiVersionOf(ref) ?? KINDS[ref.kind].apiVersions[0] ?? "v1",
    );
  }

  private problem(): UserError | undefined {
    return this.session ? this.session.fatalProblem : this.outage?.problem;
  }

  private async connect(): Promise<void> {
    const { client, outage } = this;
    const { signal } = this.closing;
    let answeringSince: number | undefined;
    try {
      this.serverVersion = await checkServer(client, signal, CONNECT_TIMEOUT_MS);
      answeringSince = outage?.answeringSince ?? Date.now();
      if (outage && Date.now() - answeringSince < STARTUP_PATIENCE_MS)
        await requireStarted(client, signal, CONNECT_TIMEOUT_MS);
      signal.throwIfAborted();
    } catch (error) {
      if (!signal.aborted) this.lose(asUserError(error), answeringSince);
      return;
    }
    this.session = new WatchSession({
      client,
      timing: this.timing,
      watching: this.watching,
      secrets: this.options.secrets ?? true,
      namespace: this.options.namespace,
      later: this.watching && this.currentAt === undefined ? LATER_KINDS : [],
      mostUnasked: (kind) =>
        this.demand?.isPartial(kind) ? (this.options.mostUnasked ?? MOST_UNASKED) : undefined,
      remembered: this.remembered,
      intern: (object) => {
        const held = this.currentAt === undefined ? undefined : this.snapshot.held(refOf(object));
        if (held && dequal(held, object)) return held;
        // A command ends before the memory that this saves is worth its time.
        return this.watching ? withSharedParts(object) : object;
      },
      objectChanged: (kind, name) => {
        if (signal.aborted) return;
        this.pending.set(kind, (this.pending.get(kind) ?? new Set<string>()).add(name));
        this.scheduleFlush();
      },
      changed: () => this.scheduleFlush(),
      lost: (problem) => this.lose(problem),
    });
  }

  /** Stopping marks every object as pending, so the next session also finds what was deleted. */
  private lose(problem: UserError, answeringSince?: number): void {
    const failures = (this.outage?.failures ?? 0) + 1;
    this.outage = { problem, failures, answeringSince };
    this.session?.stop();
    this.session = undefined;
    this.isPublished = false;
    this.isPartial = false;
    this.client.dropIdleConnections();
    if (this.watching && !this.closing.signal.aborted) {
      // A server that is starting is about to be ready, so the wait does not grow.
      this.retryTimer = setTimeout(
        () => void this.connect(),
        backoffMs(answeringSince ? 3 : failures),
      );
    }
    this.flush();
  }

  private scheduleFlush(): void {
    if (this.closing.signal.aborted) return;
    this.flushTimer ??= setTimeout(() => this.flush(), this.watching ? COALESCE_MS : 0);
  }

  private flush({ confirmed = false } = {}): void {
    clearTimeout(this.flushTimer);
    this.flushTimer = undefined;
    const { session } = this;
    const isWhole =
      session &&
      !this.isConfirming &&
      !this.isExtending &&
      !session.lagging &&
      !session.fatalProblem &&
      (this.isPublished || !session.isLoading);
    this.heldSince = isWhole ? undefined : (this.heldSince ?? Date.now());
    const updates = isWhole ? this.pendingUpdates(session) : [];
    const references =
      this.watching && this.isPublished && !confirmed
        ? referencesToRecheck(this.snapshot, updates)
        : [];
    if (session && references.length > 0) return void this.confirm(session, references);
    const changed = isWhole
      ? this.publish(session, updates)
      : session !== undefined && this.publishEarly(session);

    const status = { ...this.status(), currentAt: undefined };
    if (!changed && dequal(status, this.announced)) return;
    this.announced = status;
    for (const listener of [...this.listeners]) listener();
  }

  private async confirm(session: WatchSession, references: ObjectRef[]): Promise<void> {
    this.isConfirming = true;
    await session.confirm(references);
    this.isConfirming = false;
    if (!this.closing.signal.aborted) this.flush({ confirmed: true });
  }

  private pendingUpdates(session: WatchSession): Update[] {
    const updates: Update[] = [];
    for (const [kind, names] of this.pending) {
      for (const name of names) {
        const object = session.get(kind, name);
        const ref = object ? refOf(object) : refNamed(kind, name);
        if (object !== this.snapshot.held(ref)) updates.push({ ref, object });
      }
    }
    return updates;
  }

  /** Only once, since every change of coverage starts the diagnosis again. */
  private publishEarly(session: WatchSession): boolean {
    const isDue =
      this.watching &&
      this.currentAt === undefined &&
      !this.isPartial &&
      Date.now() - this.openedAt >= this.timing.partialMs;
    if (!isDue || !session.hasRoutes || session.lagging || session.fatalProblem) return false;
    this.isPartial = true;
    return this.write(session, this.pendingUpdates(session));
  }

  private publish(session: WatchSession, updates: Update[]): boolean {
    for (const kind of this.options.onDemand ?? [])
      if (!session.isPartial(kind)) this.demand?.noteRead(kind, {});
    this.remembered.clear();
    this.isPublished = true;
    this.outage = undefined;
    this.currentAt = session.lastContact;
    return this.write(session, updates);
  }

  private write(session: WatchSession, updates: Update[]): boolean {
    this.pending.clear();
    const coverage = session.coverage();
    if (this.currentAt === undefined)
      for (const unseen of Object.values(coverage)) unseen.isEarly = true;
    // The clock stands still while the data does: a grace period must not run out unobserved.
    return [
      this.snapshot.setCoverage(coverage, this.serverVersion),
      this.snapshot.update(updates),
      this.snapshot.advanceClock(Date.now()),
    ].includes(true);
  }
}

function refNamed(kind: Kind, qualified: string): ObjectRef {
  const [first = "", second] = qualified.split("/");
  return second === undefined ? { kind, name: first } : { kind, namespace: first, name: second };
}
