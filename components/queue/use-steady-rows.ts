"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { usePages, useResource } from "@/lib/client/api";
import { newestWaiting, type QueueFilter } from "@/lib/client/queue-filter";
import { keyOf, resources } from "@/lib/client/resources";
import { useViewer } from "@/lib/client/viewer";
import { advance, arrivalsOf, everythingIn, firstRows, type Steady, withArrivals } from "./steady-rows";

const MAX_FOLLOWED = 200;

/** A list that a person comes back to is read afresh. From the cache, all that happened meanwhile would be held back as new. */
function useForgetOnLeaving(path: string) {
  const client = useQueryClient();
  const project = useViewer().project.slug;
  useEffect(
    () => () => client.removeQueries({ queryKey: keyOf(project, { topic: "reviews", path }), exact: true }),
    [client, project, path],
  );
}

/**
 * The queue as a person sees it: no row moves unless they ask. Arrivals are counted and held back,
 * and a row that closes stays in its place.
 */
export function useSteadyRows(filter: QueueFilter) {
  const personName = useViewer().person.name;
  const waiting = filter.status === "pending";
  const resource = resources.queue(filter);
  const newestResource = resources.queue(newestWaiting(filter));
  const { query, items } = usePages(resource);
  const complete = !query.hasNextPage;
  const needsNewest = waiting && !complete;
  const recent = usePages(newestResource, { enabled: needsNewest });
  const newest = needsNewest ? recent.items : undefined;
  const groups = query.data?.pages[0]?.groups ?? [];
  const grouped = groups.length > 0;
  const reading = useMemo(() => items && { items, complete, newest, grouped }, [items, complete, newest, grouped]);
  useForgetOnLeaving(resource.path);
  useForgetOnLeaving(newestResource.path);

  const [stored, setStored] = useState<{ path: string; steady: Steady }>();
  let steady = stored?.path === resource.path ? stored.steady : undefined;

  const latest = new Map(reading && everythingIn(reading).map((review) => [review.id, review]));
  const gone = (steady?.rows ?? []).filter(({ id }) => !latest.has(id));
  const followedIds = [...gone.filter((row) => !row.closed_at), ...gone.filter((row) => row.closed_at)]
    .slice(0, MAX_FOLLOWED)
    .map(({ id }) => id)
    .sort();
  const followed = useResource(resources.reviewsById(followedIds), { enabled: gone.length > 0, keepPrevious: true });
  const current = new Map([...(followed.data?.items ?? []).map((review) => [review.id, review] as const), ...latest]);
  const refreshed = (of: Steady): Steady => ({ ...of, rows: of.rows.map((row) => current.get(row.id) ?? row) });

  if (reading && steady?.reading !== reading) {
    steady = steady ? advance(refreshed(steady), reading, { waiting, personName }) : firstRows(reading);
    setStored({ path: resource.path, steady });
  } else if (stored && !steady) setStored(undefined);

  const arrivals = steady ? arrivalsOf(steady) : [];
  const oldestRecent = newest?.at(-1);
  return {
    query,
    rows: steady && refreshed(steady).rows,
    groups,
    arrivals,
    /** More have arrived than one page can count. */
    moreArrivals: waiting
      ? recent.query.hasNextPage && oldestRecent !== undefined && arrivals.some(({ id }) => id === oldestRecent.id)
      : !complete && arrivals.length > 0 && arrivals.at(-1) === items?.at(-1),
    showArrivals: () => steady && setStored({ path: resource.path, steady: withArrivals(steady) }),
  };
}
