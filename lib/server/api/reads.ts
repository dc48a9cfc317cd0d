import * as z from "zod/mini";
import { SEVERITIES } from "@/lib/checks/types";
import type { DiagnosedTrace } from "@/lib/diagnosis/on-path";
import { diagnosePaste } from "@/lib/diagnosis/pasted-request";
import { listFindings } from "@/lib/diagnosis/select";
import type { FindingList } from "@/lib/diagnosis/types";
import { allRoutes } from "@/lib/route-kinds/lookups";
import { readPaste } from "@/lib/routing/paste";
import { curlCommand } from "@/lib/routing/request";
import { listRoutes, publicRoute } from "@/lib/routing/table";
import { UserError } from "@/lib/shared/errors";
import type { SourceStatus } from "@/lib/sources/types";
import { explainSymptom } from "@/lib/symptoms/causes";
import { parseSymptom } from "@/lib/symptoms/parse";
import type { Explanation } from "@/lib/symptoms/types";
import { briefQuery, pageOf, pageQuery } from "../http/paging";
import type { ClusterAccess } from "../cluster-access";
import { briefFinding } from "../views/brief-finding";

const MOST_URLS = 50;

const search = { namespace: z.optional(z.string()), q: z.optional(z.string()), ...pageQuery };

export const routeQuery = z.object(search);

export const findingQuery = z.extend(briefQuery, {
  ...search,
  severity: z.optional(z.enum(SEVERITIES)),
  silenced: z.optional(z.stringbool()),
});

type Page<T> = T & SourceStatus & { total: number };

export type FindingPage = Page<FindingList>;
export type RoutePage = Page<{ routes: ReturnType<typeof publicRoute>[]; unseen?: string }>;

export function findingPage(
  { snapshot, source, options }: ClusterAccess,
  query: z.infer<typeof findingQuery>,
): FindingPage {
  const { namespace = options.namespace, severity, q, silenced: showSilenced } = query;
  const filter = { namespace, severity, q, showSilenced, ignore: options.ignore };
  const list = listFindings(snapshot, filter, source.locate?.bind(source));
  const findings = pageOf(list.findings, query);
  return {
    ...list,
    findings: query.brief ? findings.map(briefFinding) : findings,
    total: list.findings.length,
    ...source.status(),
  };
}

export function routePage(
  { snapshot, source, options }: ClusterAccess,
  query: z.infer<typeof routeQuery>,
): RoutePage {
  const routes = listRoutes(snapshot, {
    namespace: query.namespace ?? options.namespace,
    q: query.q,
  });
  return {
    routes: pageOf(routes, query).map(publicRoute),
    total: routes.length,
    unseen: allRoutes(snapshot, query.namespace ?? options.namespace).unseen,
    ...source.status(),
  };
}

/** What may be long or hold credentials, and so can stay out of the address. */
export const traceBody = z.object({ url: z.optional(z.string()), saw: z.optional(z.string()) });

export function tracesOf(
  cluster: ClusterAccess,
  query: URLSearchParams,
  { url: pasted, saw = query.get("saw") || undefined }: z.infer<typeof traceBody> = {},
): (DiagnosedTrace & Partial<Explanation> & { curl: string })[] {
  const { snapshot, options } = cluster;
  const urls = [...query.getAll("url"), ...(pasted === undefined ? [] : [pasted])];
  const sent = { method: query.get("method") || undefined, headers: query.getAll("header") };
  const via = query.get("via") || undefined;
  if (urls.length === 0 || urls.length > MOST_URLS)
    throw new UserError("bad-request", `Give 1 to ${MOST_URLS} URLs to trace, each as ?url=.`);
  const { connection, problem } = cluster.source.status();
  const stale =
    connection === "stale"
      ? [`The cluster's data may be out of date. ${problem?.message ?? ""}`.trim()]
      : [];
  const traced = urls.map((url) => readPaste(url).url);
  const symptom = saw === undefined ? undefined : parseSymptom(saw, traced);
  return urls.map((url) => {
    const written = { url, via, ...sent };
    const { request, trace: answer } = diagnosePaste(snapshot, written, options.ignore);
    return {
      ...answer,
      ...(symptom && explainSymptom(snapshot, request, answer, symptom, options.ignore)),
      caveats: [...stale, ...answer.caveats],
      curl: curlCommand(request, via && answer.address),
    };
  });
}
