"use client";

import { useQuery } from "@tanstack/react-query";
import { usePathname, useRouter } from "next/navigation";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { request, withParams } from "@/components/data/api";
import { useCluster } from "@/components/data/hooks";
import type { ClusterEntry } from "@/lib/server/cluster-access";
import { unique } from "@/lib/shared/collections";

export function Switcher({ clusters }: { clusters: readonly ClusterEntry[] }): ReactNode {
  const { name, base, namespace, session, status } = useCluster();
  const router = useRouter();
  const pathname = usePathname();
  const [, setScope] = useQueryStates(
    { namespace: parseAsString, page: parseAsString },
    { history: "push" },
  );
  const namespaces = useQuery({
    queryKey: ["namespaces", base],
    queryFn: () => request<string[]>(`${base}/views/namespaces`),
    enabled: status.connection !== "loading" || status.partial === true,
    refetchInterval: 15_000,
  });
  return (
    <>
      <Select
        label="Context"
        value={name}
        onChange={(cluster) => router.push(withParams(pathname, { cluster }))}
      >
        {clusters.map((cluster) => (
          <option key={cluster.name} value={cluster.name}>
            {cluster.name}
          </option>
        ))}
      </Select>
      <Select
        label="Namespace"
        value={namespace ?? ""}
        onChange={(chosen) => setScope({ namespace: chosen || null, page: null })}
      >
        {/* Under `-n` the server reads "no namespace" as that one. */}
        {!session.namespace && <option value="">All namespaces</option>}
        {unique([...(namespaces.data ?? []), ...(namespace ? [namespace] : [])]).map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </Select>
    </>
  );
}

interface SelectProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  children: ReactNode;
}

function Select({ label, value, onChange, children }: SelectProps): ReactNode {
  return (
    <div className="flex min-w-0 items-center gap-2 max-sm:flex-1 max-sm:basis-28">
      <span aria-hidden className="text-xs text-muted max-md:hidden">
        {label}
      </span>
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="field w-full truncate font-medium sm:max-w-52"
      >
        {children}
      </select>
    </div>
  );
}
