"use client";

import clsx from "clsx";
import { useSearchParams } from "next/navigation";
import { useCallback, useEffect, useRef, useState } from "react";
import { endTyping, useTypingWatch } from "@/components/review/attention";
import { ReviewPane } from "@/components/review/review-pane";
import { Pending, ShowMore } from "@/components/ui/states";
import { useResource } from "@/lib/client/api";
import { useHotkeys } from "@/lib/client/hotkeys";
import { readQueueFilter } from "@/lib/client/queue-filter";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import type { ReviewSummary } from "@/lib/contract/reviews";
import { describeEmptyList, EmptyQueue } from "./empty-queue";
import { QueueGroups } from "./queue-groups";
import { QueueRow } from "./queue-row";
import { QueueToolbar } from "./queue-toolbar";
import { isWide, usePlaceInList } from "./use-place-in-list";
import { useSteadyRows } from "./use-steady-rows";

/** The next page is read this many rows before it is needed. */
const READ_AHEAD = 10;

export function QueueScreen() {
  useTypingWatch();
  const params = useSearchParams();
  const filter = readQueueFilter((name) => params.get(name));
  const { query, rows, groups, arrivals, moreArrivals, showArrivals } = useSteadyRows(filter);

  // Without a review in the address, a wide screen opens the row that was first when the list appeared, and stays on it.
  const listKey = JSON.stringify(filter);
  const [first, setFirst] = useState<{ listKey: string; id: string }>();
  if (rows?.[0] && first?.listKey !== listKey) setFirst({ listKey, id: rows[0].id });
  const opened = params.get("review");
  const selected = opened ?? (first?.listKey === listKey ? first.id : undefined);

  const list = usePlaceInList(opened);

  const select = useCallback((review: string) => setParams({ review }, isWide() ? "replace" : "push"), []);
  const index = rows?.findIndex(({ id }) => id === selected) ?? -1;
  const others = rows ? [...rows.slice(index + 1), ...rows.slice(0, Math.max(index, 0)), ...arrivals] : [];
  // A row stays in its place after it has gone to someone else, but it is no longer next.
  const listed = new Set([...(query.data?.pages.flatMap(({ items }) => items) ?? []), ...arrivals].map(({ id }) => id));
  const hasLeft = ({ id, assignee }: ReviewSummary) => assignee !== null && !listed.has(id);
  const next = others.find((row) => row.status === "pending" && row.id !== selected && !hasLeft(row));
  useResource(resources.card(next?.id ?? ""), { enabled: next !== undefined });

  function openNext() {
    if (!next) return;
    if (arrivals.includes(next)) showArrivals();
    select(next.id);
  }

  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  const nearEnd = rows !== undefined && index >= 0 && index >= rows.length - READ_AHEAD;
  useEffect(() => {
    if (nearEnd && hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [nearEnd, hasNextPage, isFetching, isError, fetchNextPage]);

  // A `j` on the last row that is loaded takes effect when the next page comes, unless the person has gone on to the card.
  const [leaving, setLeaving] = useState<string>();
  const below = leaving && leaving === selected ? rows?.[index + 1]?.id : undefined;
  useEffect(() => {
    if (!leaving) return;
    const stay = new AbortController();
    for (const event of ["keydown", "pointerdown"])
      addEventListener(event, () => setLeaving(undefined), { capture: true, signal: stay.signal });
    if (below) {
      setLeaving(undefined);
      select(below);
    }
    return () => stay.abort();
  }, [leaving, below, select]);

  function move(by: number) {
    endTyping();
    const row = rows?.[Math.max(index + by, 0)];
    if (row) select(row.id);
    else if (hasNextPage) setLeaving(selected);
    else if (rows?.[index]?.status !== "pending") openNext();
  }
  useHotkeys({ j: () => move(1), k: () => move(-1) });

  // A send can finish after the person has moved on by themselves, and must not move them again.
  const afterDecision = useRef((_id: string) => {});
  afterDecision.current = (id) => id === selected && isWide() && openNext();
  useEffect(
    () => () => {
      afterDecision.current = () => {};
    },
    [],
  );

  return (
    <div className="flex min-h-0 flex-1 flex-col lg:flex-row" data-review-open={opened ? "" : undefined}>
      <h1 className="sr-only">Reviews</h1>
      <section
        aria-label="Queue"
        className={clsx(
          "min-h-0 min-w-0 flex-col lg:flex lg:w-88 lg:flex-none lg:border-r xl:w-96",
          opened ? "hidden" : "flex",
        )}
      >
        <QueueToolbar
          filter={filter}
          arrivals={arrivals.length}
          moreArrivals={moreArrivals}
          onShowArrivals={showArrivals}
        />
        <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
          {!rows && <Pending query={query} />}
          {rows?.length === 0 && selected && (
            <p className="p-4 text-muted text-sm">{describeEmptyList(filter, groups.length > 0)}</p>
          )}
          <ul ref={list} className="empty:hidden">
            {rows?.map((review) => (
              <QueueRow
                key={review.id}
                review={review}
                selected={review.id === selected}
                dimmed={filter.status === "pending" && (review.status !== "pending" || hasLeft(review))}
                onSelect={select}
              />
            ))}
          </ul>
          <ShowMore query={query} />
        </div>
        <QueueGroups groups={groups} />
      </section>
      <div className={clsx("min-h-0 min-w-0 flex-1 flex-col lg:flex", opened || !selected ? "flex" : "hidden")}>
        {selected ? (
          <ReviewPane
            key={selected}
            id={selected}
            onBack={() => setParams({ review: null })}
            onDecided={(id) => afterDecision.current(id)}
            onOpen={select}
            onNext={next && openNext}
          />
        ) : (
          rows && <EmptyQueue filter={filter} grouped={groups.length > 0} />
        )}
      </div>
    </div>
  );
}
