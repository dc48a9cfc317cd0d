import { setImmediate } from "node:timers/promises";
import { qualifiedName, nameOf } from "@/lib/snapshot/refs";
import type { Reference } from "@/lib/route-kinds/types";
import type { ObjectOf } from "@/lib/snapshot/objects";
import type { ApiClient } from "./client";
import { STILL_LOADING } from "./kind-reader";
import { readSecrets, type SecretContents } from "./secret-data";

type Secret = ObjectOf<"Secret">;

export interface SecretFacts extends SecretContents {
  /** Of the Secret's metadata when it was read. */
  version: string;
}

export interface CertificateHost {
  client: ApiClient;
  signal: AbortSignal;
  /** What was read before an outage, so that recovery need not fetch every Secret again. */
  remembered: Map<string, SecretFacts>;
  /** Undefined when the Secret is not in sight. */
  versionOf(name: string): string | undefined;
  changed(name: string): void;
  /** Nothing is left to read. */
  idle(): void;
}

/** Reads the certificate of each Secret that a route or a listener names, and again when it changes. */
export class Certificates {
  private readonly namedBy = new Map<string, string[]>();
  private readonly users = new Map<string, number>();
  private readonly facts = new Map<string, SecretFacts>();
  private readonly queue = new Set<string>();
  /** Set while Secrets are queued or being read. */
  reading?: Promise<void>;

  constructor(private readonly host: CertificateHost) {}

  /** `name` tells the holder from all others, also of other kinds. */
  holderChanged(name: string, references: readonly Reference[]): void {
    const before = this.namedBy.get(name) ?? [];
    const after = references.flatMap(({ ref }) =>
      ref.kind === "Secret" ? [qualifiedName(ref)] : [],
    );
    if (after.length > 0) this.namedBy.set(name, after);
    else this.namedBy.delete(name);

    for (const secret of after) this.users.set(secret, (this.users.get(secret) ?? 0) + 1);
    for (const secret of before) {
      const users = (this.users.get(secret) ?? 1) - 1;
      if (users > 0) this.users.set(secret, users);
      else this.users.delete(secret);
    }
    for (const secret of [...before, ...after]) {
      this.secretChanged(secret);
      this.host.changed(secret);
    }
  }

  secretChanged(name: string): void {
    const version = this.users.has(name) ? this.host.versionOf(name) : undefined;
    if (version === undefined) return void this.facts.delete(name);
    const known = this.facts.get(name) ?? this.host.remembered.get(name);
    if (known?.version === version) this.facts.set(name, known);
    else this.enqueue(name);
  }

  remember(): void {
    for (const [name, facts] of this.facts) this.host.remembered.set(name, facts);
  }

  retryUnseen(): void {
    for (const [name, { certificate }] of this.facts)
      if (certificate.state === "unseen") this.enqueue(name);
  }

  annotate(secret: Secret): Secret {
    const name = nameOf(secret);
    if (!this.users.has(name)) return secret;
    const { type, certificate = { state: "unseen", reason: STILL_LOADING } as const } =
      this.facts.get(name) ?? {};
    return { ...secret, ...(type && { type }), notes: { ...secret.notes, certificate } };
  }

  /** Reading starts once the present list or event has queued all that it names. */
  private enqueue(name: string): void {
    this.queue.add(name);
    this.reading ??= setImmediate().then(() => this.readQueued());
  }

  private async readQueued(): Promise<void> {
    const { client, signal } = this.host;
    while (this.queue.size > 0 && !signal.aborted) {
      const versions = new Map<string, string>();
      for (const name of this.queue) {
        const [version, last] = [this.host.versionOf(name), this.facts.get(name)];
        const isKnown = last?.version === version && last?.certificate.state !== "unseen";
        if (version !== undefined && !isKnown) versions.set(name, version);
      }
      this.queue.clear();
      const read = await readSecrets(client, [...versions.keys()], signal);
      for (const [name, contents] of read) {
        this.facts.set(name, { version: versions.get(name) ?? "", ...contents });
        this.secretChanged(name);
        this.host.changed(name);
      }
    }
    this.reading = undefined;
    this.host.idle();
  }
}
