import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import { deflateSync, Inflate, strToU8 } from "fflate";
import { isUserError, UserError } from "@/lib/shared/errors";
import { hashOf } from "@/lib/shared/hash";
import { DICTIONARY_V1 } from "./dictionary";
import {
  damagedReport,
  MAX_REPORT_BYTES,
  newerReport,
  parseReport,
  REPORT_VERSION,
  reportTooLarge,
  type Report,
} from "./format";

/** Chat tools and ticket systems carry a link of this length whole. */
export const MAX_LINK_LENGTH = 4_000;

export const STORED_ID_LENGTH = 22;

const dictionary = strToU8(DICTIONARY_V1);

const STORED_PREFIX = "id.";

/** One piece inflates to about a megabyte at most, so the limit is noticed early. */
const PIECE_BYTES = 1_024;

/** `v1.<length>.<checksum>.<base64url of deflated JSON>`. The length tells a cut link from a changed one. */
export function pack(report: Report): string {
  const data = toBase64url(deflateSync(strToU8(JSON.stringify(report)), { level: 9, dictionary }));
  return [`v${REPORT_VERSION}`, data.length, hashOf(data, 6), data].join(".");
}

export function unpack(fragment: string): Report {
  const [version = "", length, checksum, rest] = fragment.split(".");
  if (/^v\d+$/.test(version) && Number(version.slice(1)) > REPORT_VERSION) throw newerReport();
  if (!`v${REPORT_VERSION}`.startsWith(version))
    throw damagedReport("the link does not hold a report");
  if (rest === undefined || rest.length < Number(length)) throw cutShort();
  // A sentence's punctuation often sticks to the end of a link.
  const data = rest.slice(0, Number(length));
  if (hashOf(data, 6) !== checksum) throw damagedReport("the link was changed on its way");
  return parseReport(inflated(data));
}

function inflated(data: string): string {
  const decoder = new TextDecoder();
  let [json, size] = ["", 0];
  const inflater = new Inflate({ dictionary }, (bytes, isLast) => {
    if ((size += bytes.length) > MAX_REPORT_BYTES) throw reportTooLarge();
    json += decoder.decode(bytes, { stream: !isLast });
  });
  try {
    const bytes = fromBase64url(data);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      inflater.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
  } catch (error) {
    throw isUserError(error) ? error : damagedReport("it cannot be decompressed");
  }
  return json;
}

function cutShort(): UserError {
  return new UserError(
    "bad-report",
    "This link was cut short, as chat tools and mail programs sometimes do. Ask its sender for the whole link, or for the HTML file.",
  );
}

export function linkTo(baseUrl: string, fragment: string): string {
  return `${baseUrl.replace(/\/+$/, "")}/report#${fragment}`;
}

export function storedFragment(id: string): string {
  return STORED_PREFIX + id;
}

/** Undefined when the fragment holds the report itself. */
export function storedIdIn(fragment: string): string | undefined {
  if (!fragment.startsWith(STORED_PREFIX)) return undefined;
  const id = /^[\w-]*/.exec(fragment.slice(STORED_PREFIX.length))?.[0] ?? "";
  if (id.length < STORED_ID_LENGTH) throw cutShort();
  return id;
}
