"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Actions } from "@/lib/client/action-types";
import { ActionsContext } from "@/lib/client/actions";
import { type Viewer, ViewerContext } from "@/lib/client/viewer";

// No retries and no pausing offline: a failure is shown at once, polling tries again, and a decision is never sent later by surprise.
const defaultOptions = {
  queries: { retry: false, networkMode: "always", refetchInterval: 60_000 },
  mutations: { networkMode: "always" },
} as const;

export function Providers({ viewer, actions, children }: { viewer: Viewer; actions: Actions; children: ReactNode }) {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return (
    <QueryClientProvider client={client}>
      <ViewerContext value={viewer}>
        <ActionsContext value={actions}>{children}</ActionsContext>
      </ViewerContext>
    </QueryClientProvider>
  );
}
