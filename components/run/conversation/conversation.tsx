"use client";

import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, MessagesSquare } from "lucide-react";
import { useCallback, useLayoutEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Empty, Failure, Loading } from "@/components/ui/states";
import { hasCode } from "@/lib/client/api";
import type { Run } from "@/lib/contract/runs";
import { useIsSilent } from "../run-status";
import { Entry } from "./entry";
import { useAnchor } from "./use-anchor";
import { pageOf, useEntries } from "./use-entries";

const ESTIMATED_HEIGHT = 36;
const OVERSCAN = 12;

type Props = { run: Run; call: string | null; scroller: HTMLElement };

/** The run's story in order. Only the entries near the view are fetched and drawn. */
export function Conversation({ run, call, scroller }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const [listTop, setListTop] = useState(0);
  const [pages, setPages] = useState([0]);
  // Held here, since a row that scrolls out of view is unmounted.
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const onToggle = useCallback((id: string, open: boolean) => setToggled((all) => ({ ...all, [id]: open })), []);
  const { total, momentsHidden, entryAt, indexOfCall, failed } = useEntries(run.id, pages, call);

  const virtualizer = useVirtualizer({
    count: total ?? 0,
    getScrollElement: () => scroller,
    initialOffset: () => scroller.scrollTop,
    estimateSize: () => ESTIMATED_HEIGHT,
    overscan: OVERSCAN,
    scrollMargin: listTop,
    // The linked call is always drawn, so that the view can be brought to it.
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), indexOfCall ?? range.startIndex])]
          .filter((index) => index < range.count)
          .sort((a, b) => a - b),
      [indexOfCall],
    ),
  });
  const items = virtualizer.getVirtualItems();
  const inView = [...new Set(items.map(({ index }) => pageOf(index)))];
  if (inView.length > 0 && inView.join() !== pages.join()) setPages(inView);
  useLayoutEffect(() => setListTop(list.current?.offsetTop ?? 0));

  const live = run.status === "running";
  const silent = useIsSilent(run);
  const height = virtualizer.getTotalSize();
  const { following, follow } = useAnchor(scroller, {
    start: call !== null ? "call" : live && !silent ? "end" : null,
    live,
    height: items.length > 0 ? height + listTop : 0,
  });

  return (
    <div className="pt-2">
      {failed && (
        <div className="sticky top-14 z-10">
          <Failure error={failed.error} onRetry={hasCode(failed.error, "not_found") ? undefined : failed.refetch} />
        </div>
      )}
      {total === undefined && !failed && <Loading />}
      {total === 0 && (
        <Empty icon={MessagesSquare} title="Nothing yet">
          Prompts, calls and reports appear here as they arrive.
        </Empty>
      )}
      {momentsHidden && (
        <p className="py-2 text-muted text-xs">Only the latest questions, pauses and stops are shown.</p>
      )}
      <ol
        ref={list}
        aria-label="Conversation"
        className="@container relative [overflow-anchor:none]"
        style={{ height }}
      >
        {items.map(({ index, start, size }) => {
          const entry = entryAt(index);
          return (
            <li
              key={index}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={total}
              className="absolute inset-x-0"
              style={{ top: start - listTop }}
            >
              {entry ? (
                <Entry key={entry.id} run={run.id} entry={entry} linked={call} toggled={toggled} onToggle={onToggle} />
              ) : (
                <div role="status" aria-label="Loading" className="flex items-center px-1.5" style={{ height: size }}>
                  <div className="h-3 w-2/3 rounded bg-fill" />
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {live && Boolean(total) && (
        <div className="pointer-events-none sticky bottom-3 mt-3 flex h-9 items-center justify-center">
          {following ? (
            <p className="text-muted text-xs">Following this run</p>
          ) : (
            <Button className="pointer-events-auto shadow-sm" onClick={follow}>
              <ArrowDown className="size-3.5" />
              Follow the run
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
