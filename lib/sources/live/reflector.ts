import { dequal } from "dequal";
import pLimit from "p-limit";
import { setTimeout as sleep } from "node:timers/promises";
import { ROUTE_KINDS } from "@/lib/route-kinds";
import type { UserError } from "@/lib/shared/errors";
import type { Selection } from "@/lib/snapshot/demand";
import { ingest } from "@/lib/snapshot/ingest";
import type { Kind } from "@/lib/snapshot/kinds";
import type { KubeObject } from "@/lib/snapshot/objects";
import { qualifiedName, type ObjectRef } from "@/lib/snapshot/refs";
import { asUserError, hasStatus } from "./api-errors";
import type { ApiClient } from "./client";
import { list, watch, lookUp, type Collection, type Item, type WatchEvent } from "./list-watch";
import { planReads } from "./plan-reads";
import { backoffMs, jittered, type Timing } from "./timing";

/** `behind` still holds its objects and expects to catch up. `forbidden` and `failed` hold none. */
export type ReflectorState = "loading" | "current" | "behind" | "forbidden" | "failed";

export interface ReflectorHost {
  readonly client: ApiClient;
  readonly timing: Timing;
  readonly watching: boolean;
  /** Resolves when it is this kind's turn to be listed for the first time. */
  turnOf(kind: Kind): Promise<void>;
  /** If set, a kind with more objects than this is read only as far as `extend` asks. */
  mostUnasked(kind: Kind): number | undefined;
  /** Stops the reflector if the whole server is down, which is no fault of one kind. */
  confirmConnection(): Promise<void>;
  /** Gives the equal object that is already held, if any, so that only one copy lives. */
  intern(object: KubeObject): KubeObject;
  objectChanged(kind: Kind, name: string): void;
  stateChanged(reflector: Reflector): void;
  progressed(kind: Kind, objects: number): void;
}

interface Contents {
  /** By qualified name. */
  objects: Map<string, KubeObject>;
  /** Objects that exist but that we cannot read, with the reason. */
  unreadable: Map<string, string>;
  /** Of Secrets, whose metadata does not otherwise show that their data changed. */
  versions: Map<string, string>;
}

const URGENT_KINDS: Kind[] = [
  ...ROUTE_KINDS,
  "IngressClass",
  "Gateway",
  "ListenerSet",
  "ReferenceGrant",
  "Service",
  "EndpointSlice",
  "Secret",
];

const LIST_ATTEMPTS = 3;
const LIST_PATIENCE_MS = 10_000;
const CONCURRENT_PARTS = 16;
const WATCH_ATTEMPTS = 2;
/** An expired watch opens like any other, and reports the error a moment later. */
const WATCH_SETTLE_MS = 200;

/** How long an event may trail a list that already shows its change. */
const EVENT_DELAY_MS = 500;

const noContents = (): Contents => ({
  objects: new Map(),
  unreadable: new Map(),
  versions: new Map(),
});

/** Keeps one collection current: lists it, then watches it, and recovers from either failing. */
export class Reflector {
  state: ReflectorState = "loading";
  problem?: UserError;
  contents = noContents();
  /** Set while it holds only the parts that were asked for. */
  partial?: { size: number; partsRead: number };
  private resourceVersion = "";
  private readonly stopping = new AbortController();
  /** Ends the present watch. */
  private listening = new AbortController();

  constructor(
    readonly collection: Collection,
    private readonly host: ReflectorHost,
  ) {
    this.run().catch((error: unknown) => {
      if (!this.stopping.signal.aborted) this.giveUp("failed", error);
    });
  }

  stop(): void {
    this.stopping.abort();
    this.listening.abort();
    this.replace(noContents());
  }

  /** Compares one object with the server's, and lists again if the watch has missed its change. */
  async confirm({ namespace, name }: ObjectRef): Promise<void> {
    const { client, timing } = this.host;
    const [key, heardUpTo] = [qualifiedName({ namespace, name }), this.resourceVersion];
    const options = { signal: this.stopping.signal, timeoutMs: timing.graceMs / 2 };
    const item = await lookUp(client, { ...this.collection, namespace }, name, options);
    const stored = noContents();
    if (item) this.put(stored, item);
    const isHeld = (): boolean => dequal(stored.objects.get(key), this.contents.objects.get(key));
    if (isHeld()) return;

    await this.pause(EVENT_DELAY_MS);
    if (isHeld() || this.resourceVersion !== heardUpTo) return;
    this.enter("behind");
    this.listening.abort();
  }

  /** Reads more of a kind that is partial, and returns the selections that it now holds whole. */
  async extend(wanted: readonly Selection[]): Promise<Selection[]> {
    const parts = this.partial && planReads(wanted, this.partial);
    if (this.partial && parts) {
      this.partial.partsRead += parts.length;
      const limit = pLimit(CONCURRENT_PARTS);
      const reads = await Promise.allSettled(parts.map((part) => limit(() => this.add(part))));
      if (reads.every(({ status }) => status === "fulfilled")) return parts;
    }
    // This also serves a server that refuses a selector, and it knows how to retry and give up.
    await this.load();
    return [{}];
  }

  /** As of the first list, so that an old route is never checked against newer objects. */
  private async add(part: Selection): Promise<void> {
    const { kind } = this.collection;
    const onItems = (items: Item[]): void => {
      for (const item of items) {
        this.put(this.contents, item);
        this.host.objectChanged(kind, qualifiedName(item.metadata));
      }
      this.host.progressed(kind, items.length);
    };
    const options = { signal: this.stopping.signal, asOf: this.resourceVersion, onItems };
    await list(this.host.client, { ...this.collection, ...part }, options);
  }

  private async run(): Promise<void> {
    const { kind, namespace } = this.collection;
    await this.host.turnOf(kind);
    await this.load(namespace ? undefined : this.host.mostUnasked(kind));
    while (this.host.watching) {
      if (!(await this.follow())) {
        // The kind can be listed but not watched, so poll it.
        this.enter("current");
        await this.pause(jittered(this.host.timing.pollMs));
      }
      await this.load();
    }
  }

  /** Lists until that works; when not watching, until it is clear that it will not. */
  private async load(most?: number): Promise<void> {
    const { signal } = this.stopping;
    const began = Date.now();
    let paged = true;
    this.partial = undefined;
    for (let failures = 1; ; failures++) {
      try {
        const fresh = noContents();
        const onItems = (items: Item[]): void => {
          for (const item of items) this.put(fresh, item);
          this.host.progressed(this.collection.kind, items.length);
        };
        const { resourceVersion, remaining } = await list(this.host.client, this.collection, {
          signal,
          pageSize: paged ? most : 0,
          firstPageOnly: most !== undefined,
          onItems,
        });
        signal.throwIfAborted();
        this.resourceVersion = resourceVersion;
        if (remaining !== undefined) this.partial = { size: remaining, partsRead: 0 };
        this.replace(fresh);
        return this.enter("current");
      } catch (error) {
        signal.throwIfAborted();
        const isForbidden = hasStatus(error, 403);
        // A continue token that expired once would again, and a single page needs none.
        if (hasStatus(error, 410)) paged = false;
        if (this.state === "current") this.enter("behind", error);
        if (!isForbidden) await this.host.confirmConnection();
        signal.throwIfAborted();

        if (
          isForbidden ||
          failures >= LIST_ATTEMPTS ||
          (paged && Date.now() - began > LIST_PATIENCE_MS)
        ) {
          this.giveUp(isForbidden ? "forbidden" : "failed", error);
          if (!this.host.watching) return;
        }
        await this.pause(
          isForbidden ? jittered(this.host.timing.forbiddenMs) : backoffMs(failures),
        );
      }
    }
  }

  /** Watches until a new list is needed. Returns whether watching worked at all. */
  private async follow(): Promise<boolean> {
    const listed = { at: Date.now(), resourceVersion: this.resourceVersion };
    const hasWorked = (): boolean =>
      this.resourceVersion !== listed.resourceVersion ||
      Date.now() - listed.at > this.host.timing.graceMs;

    for (let failures = 0; failures < WATCH_ATTEMPTS;) {
      const from = this.resourceVersion;
      try {
        await this.watchOnce();
        failures = 0;
      } catch (error) {
        this.stopping.signal.throwIfAborted();
        this.enter("behind", error);
        if (this.listening.signal.aborted) return true;
        if (hasStatus(error, 410)) {
          if (!hasWorked()) await this.pause(backoffMs(3));
          return true;
        }
        if (hasStatus(error, 403)) break;
        failures = this.resourceVersion === from ? failures + 1 : 1;
        await this.host.confirmConnection();
        await this.pause(backoffMs(1));
      }
    }
    return hasWorked();
  }

  private async watchOnce(): Promise<void> {
    const { client, timing } = this.host;
    const isUrgent = URGENT_KINDS.includes(this.collection.kind);
    const began = Date.now();
    this.stopping.signal.throwIfAborted();
    this.listening = new AbortController();
    let timer = setTimeout(() => this.enter("behind"), timing.graceMs);
    try {
      await watch(client, this.collection, {
        signal: this.listening.signal,
        resourceVersion: this.resourceVersion,
        seconds: Math.ceil(jittered(isUrgent ? timing.shortWatchSeconds : timing.longWatchSeconds)),
        graceMs: timing.graceMs,
        onOpen: () => {
          clearTimeout(timer);
          timer = setTimeout(() => this.enter("current"), WATCH_SETTLE_MS);
        },
        onEvent: (event) => this.apply(event),
      });
      if (Date.now() - began < 2 * WATCH_SETTLE_MS) throw new Error("A watch ended at once.");
    } finally {
      clearTimeout(timer);
    }
  }

  private apply({ type, object }: WatchEvent): void {
    if (this.stopping.signal.aborted) return;
    this.resourceVersion = object.metadata.resourceVersion;
    if (type === "BOOKMARK") return;
    const name = qualifiedName(object.metadata);
    for (const held of Object.values(this.contents)) held.delete(name);
    if (type !== "DELETED") this.put(this.contents, object);
    this.host.objectChanged(this.collection.kind, name);
  }

  private put(contents: Contents, item: Item): void {
    const { kind, apiVersion } = this.collection;
    const name = qualifiedName(item.metadata);
    // The items of a built-in list, and metadata-only ones, do not carry their own type.
    const result = ingest(Object.assign(item, { kind, apiVersion }));
    if (result.state === "read") contents.objects.set(name, this.host.intern(result.object));
    else if (result.state === "invalid") contents.unreadable.set(name, result.problem);
    if (kind === "Secret") contents.versions.set(name, item.metadata.resourceVersion);
  }

  private replace(fresh: Contents): void {
    const old = this.contents;
    this.contents = fresh;
    for (const { objects } of [old, fresh]) {
      for (const name of objects.keys()) this.host.objectChanged(this.collection.kind, name);
    }
  }

  /** Old objects of one kind beside new ones of the others would give false findings. */
  private giveUp(state: "forbidden" | "failed", error: unknown): void {
    this.replace(noContents());
    this.enter(state, error);
  }

  private enter(state: ReflectorState, error?: unknown): void {
    if (this.stopping.signal.aborted) return;
    this.state = state;
    this.problem = error === undefined ? undefined : asUserError(error);
    this.host.stateChanged(this);
  }

  private pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.stopping.signal });
  }
}
