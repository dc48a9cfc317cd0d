"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Link2, LogOut, Menu } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import { useState, type ReactNode } from "react";
import { request, type ApiError } from "@/components/data/api";
import { ClusterContext, type Cluster } from "@/components/data/hooks";
import { Failure } from "@/components/data/loaded";
import { useStatus } from "@/components/data/use-status";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { Loading } from "@/components/ui/empty";
import { Logo } from "@/components/ui/logo";
import type { ClusterEntry, Session } from "@/lib/server/cluster-access";
import { Banner, Connection } from "./connection";
import { JobProgress } from "./job-progress";
import { Keys } from "./keys";
import { DashboardLinks } from "./links";
import { Navigation } from "./navigation";
import { Palette } from "./palette/palette";
import { FirstLoad, UnknownCluster, WholePage } from "./states";
import { Switcher } from "./switcher";
import { ThemeButton } from "./theme-button";

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [scope] = useQueryStates({ cluster: parseAsString, namespace: parseAsString });
  const { data, error, refetch } = useQuery<[Session, ClusterEntry[]], ApiError>({
    queryKey: ["start"],
    queryFn: () =>
      Promise.all([request<Session>("/api/session"), request<ClusterEntry[]>("/api/clusters")]),
  });
  if (!data)
    return <WholePage>{error ? <Failure error={error} retry={refetch} /> : <Loading />}</WholePage>;

  const [session, clusters] = data;
  const first = clusters.find(({ current }) => current) ?? clusters[0];
  const entry = scope.cluster ? clusters.find(({ name }) => name === scope.cluster) : first;
  if (!entry) return <UnknownCluster name={scope.cluster ?? ""} fallback={first?.name} />;
  return (
    <Frame
      entry={entry}
      clusters={clusters}
      session={session}
      namespace={scope.namespace || session.namespace}
    >
      {children}
    </Frame>
  );
}

interface FrameProps extends Pick<Cluster, "session" | "namespace"> {
  entry: ClusterEntry;
  clusters: readonly ClusterEntry[];
  children: ReactNode;
}

function Frame({
  entry: { name, type },
  clusters,
  session,
  namespace,
  children,
}: FrameProps): ReactNode {
  const base = `/api/clusters/${encodeURIComponent(name)}`;
  const status = useStatus(base);
  const cluster = { name, type, base, namespace, status, session };
  return (
    <ClusterContext value={cluster}>
      <DashboardLinks>
        <div className="flex h-dvh">
          <aside
            aria-label="Sidebar"
            className="flex w-52 shrink-0 flex-col gap-3 overflow-y-auto border-r bg-surface px-2.5 pb-3 max-xl:hidden"
          >
            <a href="#content" className="link sr-only focus:not-sr-only">
              Skip to the content
            </a>
            <div className="flex h-12 shrink-0 items-center px-2">
              <Logo />
            </div>
            <Navigation />
            <Account session={session} />
          </aside>
          <div className="flex min-w-0 flex-1 flex-col">
            <header className="shrink-0">
              <TopBar cluster={cluster} clusters={clusters} />
              <Banner cluster={cluster} />
            </header>
            {/* The key drops one context's rows and choices before another's are shown. */}
            <main
              key={name}
              id="content"
              tabIndex={-1}
              className="relative min-h-0 flex-1 overflow-y-auto outline-none"
            >
              {status.connection === "loading" && !status.partial ? (
                <FirstLoad name={name} status={status} />
              ) : (
                children
              )}
            </main>
          </div>
        </div>
      </DashboardLinks>
      <JobProgress />
    </ClusterContext>
  );
}

function TopBar({
  cluster,
  clusters,
}: {
  cluster: Cluster;
  clusters: readonly ClusterEntry[];
}): ReactNode {
  const [menuOpen, setMenuOpen] = useState(false);

  function linkToView(): string {
    const url = new URL(location.href);
    // The reader's current context may be another.
    url.searchParams.set("cluster", cluster.name);
    return url.href;
  }

  return (
    <div className="flex min-h-12 flex-wrap items-center gap-x-3 gap-y-1.5 border-b bg-surface px-4 py-1.5 lg:px-6">
      <Button
        tone="ghost"
        icon={Menu}
        aria-label="Pages"
        className="-ml-2 xl:hidden"
        onClick={() => setMenuOpen(true)}
      />
      <Dialog title="Ingress Doctor" open={menuOpen} onClose={() => setMenuOpen(false)}>
        <Navigation onNavigate={() => setMenuOpen(false)} />
        <Account session={cluster.session} />
      </Dialog>
      <Switcher clusters={clusters} />
      <div className="flex flex-1 items-center gap-1 max-sm:basis-full">
        <Connection cluster={cluster} />
        <span className="flex-1" />
        <Palette />
        <Keys />
        <ThemeButton />
        <CopyButton icon={Link2} label="Copy link" text={linkToView} />
      </div>
    </div>
  );
}

function Account({ session }: { session: Session }): ReactNode {
  const signOut = useMutation({
    mutationFn: () => request("/api/session", {}, { method: "DELETE" }),
    onSuccess: () => location.reload(),
  });
  if (!session.user) return null;
  return (
    <div className="mt-auto border-t pt-2">
      <p className="truncate px-2.5 text-xs text-muted" title={session.user}>
        {session.user}
      </p>
      <Button tone="ghost" icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()}>
        Sign out
      </Button>
      {signOut.error && (
        <p role="alert" className="px-2.5 text-xs text-error">
          {signOut.error.message}
        </p>
      )}
    </div>
  );
}
