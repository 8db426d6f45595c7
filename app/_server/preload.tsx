import { dehydrate, QueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Preloaded } from "@/components/shell/preloaded";
import { keyOf, type Resource } from "@/lib/client/resources";

type Entry = [key: readonly unknown[], data: unknown];

export function loaded<Data>(project: string, resource: Resource<Data>, data: Data): Entry {
  return [keyOf(project, resource), resource.paged ? { pages: [data], pageParams: [""] } : data];
}

/** Hands the browser what the server has read, so that the first paint has the data. */
export function Preload({ entries, children }: { entries: Entry[]; children: ReactNode }) {
  const client = new QueryClient();
  for (const [key, data] of entries) client.setQueryData(key, data);
  // As JSON text, which keeps half a surrogate pair; React's own wire format would replace it.
  return <Preloaded json={JSON.stringify(dehydrate(client))}>{children}</Preloaded>;
}
