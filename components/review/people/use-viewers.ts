"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { fetchJson } from "@/lib/client/api";
import { apiUrl, resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { PersonRef } from "@/lib/contract/collaboration";
import type { Page } from "@/lib/contract/fields";

const EVERY_MS = 5_000;

/** Who else has a card open. Asking tells them that it is open here, and a hidden tab stops asking. */
export function useViewers(reviewId: string, enabled: boolean): PersonRef[] {
  const project = useProject();
  const query = useQuery({
    // Outside the project's keys, so that no action waits for it to be read again.
    queryKey: ["viewers", reviewId],
    queryFn: () => fetchJson<Page<PersonRef>>(apiUrl(project, resources.viewers(reviewId, true).path)),
    refetchInterval: EVERY_MS,
    gcTime: 0,
    enabled,
  });
  useEffect(() => {
    if (!enabled) return;
    const leaving = apiUrl(project, resources.viewers(reviewId, false).path);
    // If this is lost, the server forgets the card a few seconds later.
    return () => void fetch(leaving, { keepalive: true }).catch(() => {});
  }, [project, reviewId, enabled]);
  return enabled && !query.isError ? (query.data?.items ?? []) : [];
}
