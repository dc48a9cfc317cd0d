import { randomBytes } from "node:crypto";
import * as z from "zod/mini";
import { UserError } from "@/lib/shared/errors";
import type { Store } from "@/lib/store/types";
import type { Report } from "./format";
import { linkTo, MAX_LINK_LENGTH, pack, STORED_ID_LENGTH, storedFragment } from "./link";
import { subjectOf } from "./subject-title";

const COLLECTION = "reports";
const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/** In a cluster the store is a Secret, which holds a megabyte. */
const MAX_STORED_LENGTH = 900_000;

const storedReport = z.object({
  version: z.literal(1),
  packed: z.string(),
  expiresAt: z.number(),
  user: z.optional(z.string()),
  /** For its sender's list. The first release stored none. */
  title: z.optional(z.string()),
  withoutSignIn: z.optional(z.boolean()),
});

export interface SharedLink {
  link: string;
  /** Set when the report was too large to travel in the link. */
  stored?: { id: string; expiresAt: string };
}

export interface Sharer {
  baseUrl: string;
  /** Missing when nothing may be written. */
  store?: Store;
  user?: string;
  /** On a dashboard that lets in anyone on its machine. */
  withoutSignIn?: boolean;
}

export interface ListedReport {
  id: string;
  link: string;
  title: string;
  sharedAt: string;
  expiresAt: string;
}

export interface PackedReport {
  packed: string;
  title: string;
}

export function packForLink(report: Report): PackedReport {
  const title = `${report.cluster}: ${subjectOf(report)}${report.anonymised ? ", anonymised" : ""}`;
  return { packed: pack(report), title };
}

export async function shareLink(
  { packed, title }: PackedReport,
  { baseUrl, store, user, withoutSignIn }: Sharer,
): Promise<SharedLink> {
  const link = linkTo(baseUrl, packed);
  if (link.length <= MAX_LINK_LENGTH) return { link };
  if (packed.length > MAX_STORED_LENGTH)
    throw new UserError(
      "too-large",
      "This report is too large for a link. Share the HTML file, or a single finding.",
    );
  if (!store)
    throw new UserError(
      "read-only",
      "This report is too large to fit in a link, and a read-only server stores none. Share the HTML file.",
    );

  // Without - and _, which chat tools take for punctuation or emphasis.
  const id = randomBytes(48).toString("base64url").replace(/[-_]/g, "").slice(0, STORED_ID_LENGTH);
  const expiresAt = Date.now() + LIFETIME_MS;
  const record = { version: 1, packed, expiresAt, user, title, withoutSignIn };
  await store.create(COLLECTION, id, record, expiresAt);
  return {
    link: linkTo(baseUrl, storedFragment(id)),
    stored: { id, expiresAt: new Date(expiresAt).toISOString() },
  };
}

async function load(store: Store, id: string): Promise<z.infer<typeof storedReport>> {
  const { data } = storedReport.safeParse(await store.read(COLLECTION, id));
  if (data && data.expiresAt > Date.now()) return data;
  throw new UserError(
    "not-found",
    "This report has expired, was revoked, or is stored on another machine.",
  );
}

export async function readStored(
  store: Store,
  id: string,
): Promise<{ packed: string; expiresAt: string }> {
  const { packed, expiresAt } = await load(store, id);
  return { packed, expiresAt: new Date(expiresAt).toISOString() };
}

/**
 * One user's, newest first. An id opens its report, and a laptop's dashboards share one store, so
 * one that needs no sign-in lists only what was shared without one.
 */
export async function listStored(
  store: Store,
  { baseUrl, user, withoutSignIn }: Omit<Sharer, "store">,
): Promise<ListedReport[]> {
  return (await store.entries(COLLECTION))
    .flatMap(({ id, value }) => {
      const { data } = storedReport.safeParse(value);
      const isTheirs = data && data.user === user && (!withoutSignIn || data.withoutSignIn);
      return isTheirs ? [{ id, ...data }] : [];
    })
    .sort((a, b) => b.expiresAt - a.expiresAt)
    .map(({ id, title = "A report", expiresAt }) => ({
      id,
      link: linkTo(baseUrl, storedFragment(id)),
      title,
      sharedAt: new Date(expiresAt - LIFETIME_MS).toISOString(),
      expiresAt: new Date(expiresAt).toISOString(),
    }));
}

export async function revoke(store: Store, id: string, user?: string): Promise<void> {
  const { user: sender } = await load(store, id);
  if (sender !== undefined && sender !== user)
    throw new UserError("forbidden", "Only the user who shared this report may revoke it.");
  await store.remove(COLLECTION, id);
}
