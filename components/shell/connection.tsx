import clsx from "clsx";
import { FileCode, FlaskConical, Unplug, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Cluster } from "@/components/data/hooks";
import { Age } from "@/components/ui/age";
import { Badge } from "@/components/ui/badge";
import { PartialBanner } from "./load-progress";

export function Connection({
  cluster: { status, type, session },
}: {
  cluster: Cluster;
}): ReactNode {
  const { connection, problem } = status;
  return (
    <div role="status" aria-label="Connection" className="flex items-center gap-1.5">
      {connection === "live" &&
        (type === "live" ? (
          <Badge tone="ok">Live</Badge>
        ) : (
          <Badge>{type === "files" ? "Files" : "Sample"}</Badge>
        ))}
      {connection === "stale" && <Badge tone="warning">Stale</Badge>}
      {connection === "loading" &&
        (problem ? (
          <Badge tone="error">Not connected</Badge>
        ) : (
          <Badge tone="neutral">{status.partial ? "Partial" : "Loading"}</Badge>
        ))}
      {session.readOnly && <Badge>Read-only</Badge>}
    </div>
  );
}

export function Banner({ cluster: { status, type } }: { cluster: Cluster }): ReactNode {
  if (status.partial) return <PartialBanner progress={status.progress} />;
  if (status.connection === "stale")
    return (
      <Strip icon={Unplug} className="bg-warning-soft text-warning">
        <b className="font-semibold">
          Disconnected.
          {status.currentAt && (
            <>
              {" "}
              This data was current <Age at={status.currentAt} />.
            </>
          )}
        </b>{" "}
        {status.problem?.message} Repairs wait until it is back.
      </Strip>
    );
  if (type === "sample")
    return (
      <Strip icon={FlaskConical} className="bg-accent-soft text-accent">
        <b className="font-semibold">Sample cluster.</b> Its faults are made up and its fixes apply
        in memory. Start with a kubeconfig to see your own.
      </Strip>
    );
  if (type === "files")
    return (
      <Strip icon={FileCode} className="bg-sunken text-muted">
        <b className="font-semibold">Manifest files.</b> Fixes can be previewed here, and written
        with <code className="code">ingress-doctor fix --write</code>.
      </Strip>
    );
  return null;
}

function Strip({
  icon: Icon,
  className,
  children,
}: {
  icon: LucideIcon;
  className: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={clsx("flex gap-2 border-b px-4 py-1.5 text-xs lg:px-6", className)}>
      <Icon aria-hidden className="mt-0.5 size-3.5 shrink-0" />
      <p className="min-w-0 wrap-anywhere">{children}</p>
    </div>
  );
}
