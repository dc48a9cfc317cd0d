"use client";

import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { createContext, useContext, useEffect, useState } from "react";
import { searchTextOf } from "@/lib/routing/paste";
import type { Session } from "@/lib/server/cluster-access";
import type { Source, SourceStatus } from "@/lib/sources/types";
import { request, withParams, type ApiError, type Params } from "./api";

/** What every page works on. */
export interface Cluster {
  name: string;
  type: Source["type"];
  /** Where its API routes are. */
  base: string;
  namespace?: string;
  status: SourceStatus;
  session: Session;
}

export const ClusterContext = createContext<Cluster | undefined>(undefined);

export function useCluster(): Cluster {
  const cluster = useContext(ClusterContext);
  if (!cluster) throw new Error("useCluster needs the shell around it.");
  return cluster;
}

export type Query<T> = UseQueryResult<T, ApiError>;

/** Queries under this key are read again whenever the cluster changes. */
export function liveKey(base: string): readonly string[] {
  return ["live", base];
}

interface AccessOptions {
  enabled?: boolean;
  /** Show the last result until the next arrives, as while a filter is typed. */
  keepPrevious?: boolean;
  /** False for what is too costly to read again on every change. */
  live?: boolean;
}

export function useView<T>(
  path: string,
  params: Params = {},
  { enabled, keepPrevious, live = true }: AccessOptions = {},
): Query<T> {
  const { base } = useCluster();
  const url = withParams(base + path, params);
  return useQuery<T, ApiError>({
    queryKey: live ? [...liveKey(base), url] : ["once", url],
    queryFn: ({ signal }) => request<T>(url, undefined, { signal }),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchOnWindowFocus: live,
    enabled,
  });
}

export function useDebounced<T>(value: T, delayMs = 150): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}

export interface ListState {
  q: string;
  setQ: (q: string) => void;
  pager: { page: number; size: number; onPage: (page: number) => void };
  /** What to ask the server for. */
  params: { namespace?: string; q: string; offset: number; limit: number };
}

const LIST_PARAMS = { q: parseAsString.withDefault(""), page: parseAsInteger.withDefault(1) };

/** Keeps the offset within what the server accepts. */
const LAST_PAGE = 1_000_000;

/** A list's search and page, kept in the address. */
export function useListState(size = 50): ListState {
  const { namespace } = useCluster();
  const [state, setState] = useQueryStates(LIST_PARAMS);
  const page = Math.min(Math.max(1, state.page), LAST_PAGE);
  return {
    q: state.q,
    setQ: (q) => void setState({ q: searchTextOf(q), page: null }),
    pager: { page, size, onPage: (next) => void setState({ page: next }, { history: "push" }) },
    params: { namespace, q: useDebounced(state.q), offset: (page - 1) * size, limit: size },
  };
}
