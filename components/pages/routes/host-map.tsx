import clsx from "clsx";
import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import { Anchor, useHref } from "@/components/shell/links";
import { Badge, ToneIcon } from "@/components/ui/badge";
import { Breakable } from "@/components/ui/breakable";
import { TONES, type Tone } from "@/components/ui/tones";
import { LinkTo } from "@/components/views/links";
import { pathLabel } from "@/components/views/route";
import { RuleStatusBadges } from "@/components/views/rule-status";
import { describeMatches } from "@/lib/route-kinds/describe";
import type { MapHost, MapPath } from "@/lib/server/views/route-map";
import { qualifiedName } from "@/lib/snapshot/refs";

/** Each path and Service has this much height, so the lines between them need no measuring. */
const ROW = 44;

interface Edge {
  from: number;
  to: number;
  tone?: Tone;
}

/** One host, its paths, and the Services that they lead to. */
export function HostMap({
  host: { host, severity, paths, totalPaths, services },
}: {
  host: MapHost;
}): ReactNode {
  const href = useHref();
  const serviceRows = rowsOfServices(paths, services.length);
  const toPaths = paths.map(({ severity: tone }, row) => ({ from: 0, to: row, tone }));
  const toServices = paths.flatMap(({ services: targets, severity: tone }, row) =>
    targets.map((index) => ({ from: row, to: serviceRows[index] ?? 0, tone })),
  );
  const hostPage = href("/route-map", { host });
  return (
    <li className="px-4 py-2">
      <div className={MAP_COLUMNS}>
        <Node tone={severity}>
          <Globe aria-hidden className="size-4 shrink-0 text-muted" />
          <Anchor data-row href={hostPage} className="quiet-link code py-1 font-semibold">
            {host === "*" ? "Any host" : <Breakable text={host} />}
          </Anchor>
          {severity && <ToneIcon tone={severity} className="ml-auto size-3.5" />}
        </Node>
        <Edges edges={toPaths} rows={paths.length} />
        <ul aria-label={`Paths of ${host}`} className="@max-3xl:pl-3">
          {paths.map((path, row) => (
            <li key={row}>
              <PathNode
                path={path}
                service={path.services.map((index) => services[index]?.object.name).join(" or ")}
              />
            </li>
          ))}
        </ul>
        <Edges edges={toServices} rows={Math.max(paths.length, (serviceRows.at(-1) ?? 0) + 1)} />
        <ul
          aria-label={`Services of ${host}`}
          className="@max-3xl:pl-6 @3xl:grid"
          style={{ gridAutoRows: ROW }}
        >
          {services.map(({ object, port, state }, index) => (
            <li key={index} className="min-w-0" style={{ gridRow: (serviceRows[index] ?? 0) + 1 }}>
              <Node>
                <LinkTo
                  to={{ object }}
                  title={qualifiedName(object)}
                  className={clsx(NODE_LABEL, "mr-auto")}
                >
                  <span className="text-muted">{object.namespace}/</span>
                  {object.name}
                  {port !== undefined && <span className="text-muted">:{port}</span>}
                </LinkTo>
                <Badge tone={state.tone}>{state.text}</Badge>
              </Node>
            </li>
          ))}
        </ul>
      </div>
      {totalPaths > paths.length && (
        <Anchor href={hostPage} className="link text-xs">
          {totalPaths.toLocaleString("en")} paths in all
        </Anchor>
      )}
    </li>
  );
}

/** Each Service sits beside the first path that leads to it, or just below, so that few lines cross. */
function rowsOfServices(paths: MapPath[], count: number): number[] {
  const rows: number[] = [];
  for (let index = 0; index < count; index++) {
    const firstPath = paths.findIndex(({ services }) => services.includes(index));
    rows.push(Math.max(firstPath, (rows.at(-1) ?? -1) + 1));
  }
  return rows;
}

/** Where three columns do not fit, the paths and Services are listed under their host. */
export const MAP_COLUMNS =
  "items-start @3xl:grid @3xl:grid-cols-[minmax(0,5fr)_2.5rem_minmax(0,5fr)_2.5rem_minmax(0,7fr)]";

/** Two lines fit in a row. */
const NODE_LABEL = "code min-h-6 content-center leading-4 @3xl:line-clamp-2";

function PathNode({ path, service }: { path: MapPath; service?: string }): ReactNode {
  const { rule, state, example, severity } = path;
  const label = [pathLabel(rule), ...describeMatches(rule)].join(" ");
  return (
    <Node tone={severity}>
      <LinkTo
        to={{ ...example, trace: example.url }}
        title={label}
        className={clsx(NODE_LABEL, "min-w-6 flex-1 font-medium")}
      >
        {label}
        {service && <span className="font-normal text-muted @3xl:sr-only"> to {service}</span>}
      </LinkTo>
      <RuleStatusBadges state={state} status={path} />
    </Node>
  );
}

function Node({ tone, children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className="flex items-center py-1" style={{ minHeight: ROW }}>
      <div
        className={clsx(
          "flex min-h-8 w-full items-center gap-2 rounded-md border px-2.5",
          tone ? [TONES[tone].fill, TONES[tone].line] : "border-line-strong bg-surface",
        )}
      >
        {children}
      </div>
    </div>
  );
}

function Edges({ edges, rows }: { edges: Edge[]; rows: number }): ReactNode {
  const middle = (row: number): number => (row + 0.5) * ROW;
  return (
    <svg
      aria-hidden
      className="w-full @max-3xl:hidden"
      height={rows * ROW}
      viewBox={`0 0 2 ${rows * ROW}`}
      preserveAspectRatio="none"
    >
      {edges.map(({ from, to, tone }, index) => (
        <path
          key={index}
          d={`M0 ${middle(from)}C1 ${middle(from)} 1 ${middle(to)} 2 ${middle(to)}`}
          className={clsx("fill-none stroke-current", tone ? TONES[tone].text : "text-line-strong")}
          strokeWidth={1.5}
          vectorEffect="non-scaling-stroke"
        />
      ))}
    </svg>
  );
}
