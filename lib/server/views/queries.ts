import * as z from "zod/mini";
import { pageQuery } from "../http/paging";
import { LISTED_KINDS } from "./facts";

export const optionalText = z.optional(z.string());

export const scopeQuery = z.object({ namespace: optionalText });

export const listQuery = z.extend(scopeQuery, { q: optionalText, ...pageQuery });

export const objectQuery = z.extend(scopeQuery, { kind: z.enum(LISTED_KINDS), name: z.string() });

export type ListQuery = z.infer<typeof listQuery>;
