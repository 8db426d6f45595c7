"use client";

import { useState } from "react";
import { usePages, useResource } from "@/lib/client/api";
import type { QueueFilter } from "@/lib/client/queue-filter";
import { resources } from "@/lib/client/resources";
import type { ReviewSummary } from "@/lib/contract/reviews";

const MAX_FOLLOWED = 200;

type Shown = { filter: string; source: ReviewSummary[]; pages: number; rows: ReviewSummary[] };

/**
 * The queue as a person sees it: no row moves unless they ask. Arrivals are counted and held back,
 * and a row that closes stays in its place.
 */
export function useSteadyRows(filter: QueueFilter) {
  const resource = resources.queue(filter);
  const { query, items } = usePages(resource);
  const [stored, setShown] = useState<Shown>();
  let shown = stored?.filter === resource.path ? stored : undefined;

  const latest = new Map(items?.map((review) => [review.id, review]));
  const gone = (shown?.rows ?? [])
    .filter(({ id }) => !latest.has(id))
    .map(({ id }) => id)
    .slice(0, MAX_FOLLOWED);
  const followed = useResource(resources.reviewsById(gone), { enabled: gone.length > 0, keepPrevious: true }).data
    ?.items;
  const closed = new Map(followed?.map((review) => [review.id, review]));
  const refresh = (rows: ReviewSummary[]) => rows.map((row) => latest.get(row.id) ?? closed.get(row.id) ?? row);
  const unseen = (rows: ReviewSummary[]) => {
    const seen = new Set(rows.map(({ id }) => id));
    return items?.filter(({ id }) => !seen.has(id)) ?? [];
  };

  if (items && shown?.source !== items) {
    const kept = refresh(shown?.rows ?? []);
    // With nothing left to work on there is nothing to disturb; and a further page was asked for, so it is no arrival.
    const idle = !kept.some(({ id }) => latest.has(id));
    const lastPage = new Set(
      query.data && query.data.pages.length > (shown?.pages ?? 1) ? query.data.pages.at(-1)?.items : [],
    );
    const added = unseen(kept).filter((review) => idle || lastPage.has(review));
    shown = { filter: resource.path, source: items, pages: query.data?.pages.length ?? 1, rows: [...kept, ...added] };
    setShown(shown);
  }

  const rows = shown && refresh(shown.rows);
  return {
    query,
    rows,
    arrivals: rows ? unseen(rows) : [],
    showArrivals: () => shown && items && setShown({ ...shown, rows: items }),
  };
}
