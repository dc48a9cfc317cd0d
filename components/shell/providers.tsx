"use client";

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { useState, type ReactNode } from "react";
import { ApiError, withParams } from "@/components/data/api";
import { SignedOut } from "./states";

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [signInAt, setSignInAt] = useState<string>();
  const [client] = useState(() => {
    const onError = (error: Error): void => {
      if (error instanceof ApiError && error.status === 401)
        setSignInAt(withParams("/sign-in", { next: location.pathname + location.search }));
    };
    return new QueryClient({
      queryCache: new QueryCache({ onError }),
      mutationCache: new MutationCache({ onError }),
      // The server is often on loopback, which works while the browser believes it is offline.
      defaultOptions: {
        queries: { retry: false, networkMode: "always", gcTime: 60_000 },
        mutations: { networkMode: "always" },
      },
    });
  });
  return (
    <NuqsAdapter>
      <QueryClientProvider client={client}>
        {signInAt ? <SignedOut href={signInAt} /> : children}
      </QueryClientProvider>
    </NuqsAdapter>
  );
}
