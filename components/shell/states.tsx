import { Boxes, KeyRound, RadioTower, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import type { SourceStatus } from "@/lib/sources/types";
import { KindsRead } from "./load-progress";

export function WholePage({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="grid h-dvh place-items-center">
      <h1 className="sr-only">Ingress Doctor</h1>
      <div className="w-full max-w-xl">{children}</div>
    </main>
  );
}

export function SignedOut({ href }: { href: string }): ReactNode {
  return (
    <WholePage>
      <Empty
        icon={KeyRound}
        title="You are signed out"
        action={
          <a href={href} className={buttonClass("primary")}>
            Sign in
          </a>
        }
      >
        The session has ended, or the server was restarted with a new token. After signing in you
        come back to this page.
      </Empty>
    </WholePage>
  );
}

export function UnknownCluster({ name, fallback }: { name: string; fallback?: string }): ReactNode {
  return (
    <WholePage>
      <Empty
        icon={Boxes}
        title="This context is not here"
        action={
          fallback && (
            <a
              href={`/?cluster=${encodeURIComponent(fallback)}`}
              className={buttonClass("primary")}
            >
              Open {fallback}
            </a>
          )
        }
      >
        The link is for the context <code className="code text-ink">{name}</code>, which this
        dashboard does not have. Your kubeconfig may give the same cluster another name.
      </Empty>
    </WholePage>
  );
}

/** In place of a page, until the cluster has been read once. */
export function FirstLoad({
  name,
  status: { problem, progress },
}: {
  name: string;
  status: SourceStatus;
}): ReactNode {
  return (
    <div
      className="grid h-full place-items-center"
      role={problem ? "alert" : "status"}
      aria-busy={!problem || undefined}
    >
      <h1 className="sr-only">{name}</h1>
      {problem ? (
        <Empty
          icon={Unplug}
          tone="error"
          title={
            problem.code === "unreachable" ? `${name} is unreachable` : `${name} cannot be read`
          }
        >
          <p className="text-ink">{problem.message}</p>
          <p>
            Nothing has been checked. This page keeps trying, and fills in once the cluster answers.
          </p>
        </Empty>
      ) : (
        <Empty icon={RadioTower} title={`Reading ${name}`}>
          <progress
            aria-label="Kinds read"
            className="w-64 accent-accent"
            value={progress?.kindsDone}
            max={progress?.kindsTotal}
          />
          <p className="min-h-5 tabular-nums">
            {progress &&
              `${progress.kindsDone} of ${progress.kindsTotal} kinds, ${progress.objects.toLocaleString("en")} objects`}
          </p>
          <KindsRead progress={progress} className="justify-center" />
        </Empty>
      )}
    </div>
  );
}
