"use client";

import { ArrowUp } from "lucide-react";
import { SearchBox } from "@/components/shell/search-box";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/fields";
import { Kbd } from "@/components/ui/kbd";
import { Tabs } from "@/components/ui/tabs";
import { useResource } from "@/lib/client/api";
import { useHotkeys } from "@/lib/client/hotkeys";
import type { QueueFilter } from "@/lib/client/queue-filter";
import { resources } from "@/lib/client/resources";
import { setParams } from "@/lib/client/url-state";
import { REVIEW_KINDS } from "@/lib/contract/reviews";
import { KIND_TEXT, RISK_TEXT } from "@/lib/wording/labels";
import { FigureFilter } from "./figure-filter";

type Props = { filter: QueueFilter; arrivals: number; moreArrivals: boolean; onShowArrivals(): void };

/** A new filter makes a new list, whose first row is then selected. */
const setFilter = (changes: Record<string, string | null>) => setParams({ ...changes, review: null });

export function QueueToolbar({ filter, arrivals, moreArrivals, onShowArrivals }: Props) {
  const overview = useResource(resources.overview()).data;
  useHotkeys({ ".": arrivals > 0 ? onShowArrivals : undefined });

  const agents = [...new Set([...(overview?.agents ?? []), ...(filter.agent ? [filter.agent] : [])])];
  const waiting = (
    <>
      Waiting
      {Boolean(overview?.waiting) && <span className="text-muted">{overview?.waiting}</span>}
    </>
  );
  return (
    <div className="shrink-0 border-b">
      <div className="flex h-12 items-center gap-1 border-b px-3">
        <Tabs
          options={[
            ["pending", waiting],
            ["decided", "Decided"],
            ["all", "All"],
          ]}
          value={filter.status === "closed" ? "decided" : (filter.status ?? "all")}
          onChange={(tab) => setFilter({ tab: tab === "pending" ? null : tab })}
        />
        <div aria-live="polite" className="ml-auto">
          {arrivals > 0 && (
            <Button onClick={onShowArrivals} className="border-[transparent]! bg-amber-tint! text-amber">
              <ArrowUp className="size-3.5" />
              {arrivals}
              {moreArrivals && "+"} new <Kbd>.</Kbd>
            </Button>
          )}
        </div>
      </div>
      <div className="grid grid-cols-3 gap-1.5 p-3">
        <SearchBox
          label="Search reviews"
          className="col-span-3"
          value={filter.q ?? ""}
          onSettle={(q) => setFilter({ q })}
        />
        <Select
          aria-label="Kind"
          none="Any kind"
          value={filter.kind}
          options={REVIEW_KINDS.map((kind) => [kind, KIND_TEXT[kind]])}
          onChange={(kind) => setFilter({ kind })}
        />
        <Select
          aria-label="Agent"
          none="Any agent"
          value={filter.agent}
          options={agents.map((agent) => [agent, agent])}
          onChange={(agent) => setFilter({ agent })}
        />
        <Select
          aria-label="Risk"
          none="Any risk"
          value={filter.risk}
          options={RISK_TEXT}
          onChange={(risk) => setFilter({ risk })}
        />
        <FigureFilter filter={filter} onChange={setFilter} />
      </div>
    </div>
  );
}
