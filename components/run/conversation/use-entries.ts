"use client";

import { useQueries } from "@tanstack/react-query";
import { useState } from "react";
import { fetchJson, useResource } from "@/lib/client/api";
import { apiUrl, keyOf, resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import { CONVERSATION_PAGE_SIZE, type ConversationPage } from "@/lib/contract/conversation";

export const pageOf = (index: number) => Math.floor(index / CONVERSATION_PAGE_SIZE);

/** Reads only the given pages of a conversation, and the one that holds `call`, so that a live update costs no more in a long run. */
export function useEntries(run: string, pages: number[], call: string | null) {
  const project = useProject();
  const located = useResource(resources.conversation(run, { call: call ?? "" }), { enabled: call !== null });
  const holder = call === null ? undefined : located.data;
  const wanted = call !== null && located.isPending ? [] : pages.filter((page) => page !== holder?.page);
  const queries = useQueries({
    queries: wanted.map((page) => {
      const resource = resources.conversation(run, { page });
      return {
        queryKey: keyOf(project, resource),
        queryFn: () => fetchJson<ConversationPage>(apiUrl(project, resource.path)),
      };
    }),
  });

  // The length outlasts its page, or the list would collapse while the next one loads.
  const [latest, setLatest] = useState<{ at: number; total: number; momentsHidden: boolean }>();
  const answered = [...queries, ...(holder ? [located] : [])];
  const [newest] = answered.toSorted((a, b) => b.dataUpdatedAt - a.dataUpdatedAt);
  if (newest?.data && newest.dataUpdatedAt > (latest?.at ?? 0))
    setLatest({ at: newest.dataUpdatedAt, total: newest.data.total, momentsHidden: newest.data.moments_hidden });

  const place = holder?.entries.findIndex(
    (entry) => entry.type === "calls" && entry.calls.some(({ call_id }) => call_id === call),
  );
  return {
    total: latest?.total,
    momentsHidden: latest?.momentsHidden,
    entryAt: (index: number) =>
      answered.find(({ data }) => data?.page === pageOf(index))?.data?.entries[index % CONVERSATION_PAGE_SIZE],
    indexOfCall: holder && place !== undefined && place >= 0 ? holder.page * CONVERSATION_PAGE_SIZE + place : undefined,
    failed: [...(call === null ? [] : [located]), ...queries].find(({ error, data }) => error && !data),
  };
}
