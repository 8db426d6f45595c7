"use client";

import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";

/** Names a key by its id. A revoked key, or a person who created a run, is shown by the id itself. */
export function useKeyWords(): (id: string) => string {
  const keys = useResource(resources.overview()).data?.keys;
  return (id) => `Key ${keys?.find((key) => key.id === id)?.name ?? id}`;
}
